// When a driver resets, or runs out of memory, during a poll or a submit, wgpu-native has no way to say so
// but to abort. It does that only after wgpu has returned and let go of its locks, so it is safe to leave by
// the signal, as POSIX allows, and treat the device as lost. Any other abort goes on as it would have.
//
// Rust then believes for good that the thread is panicking, and on such a thread wgpu-native frees nothing,
// of any device. So that thread hands each release to a new one.
#include "gpu/native/native.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned devices;
static bool is_installed;
static struct sigaction previous;
// Under the usual model a thread's first use may allocate, which a handler must not.
static _Thread_local sigjmp_buf *volatile escape __attribute__((tls_model("initial-exec")));
static _Thread_local bool has_aborted;

// One sent from outside can come while wgpu or the driver holds a lock, and is meant to end the process.
static bool is_own_abort(const siginfo_t *info) {
#ifdef SI_TKILL
    return info->si_code == SI_TKILL && info->si_pid == getpid();
#else
    return info->si_pid == getpid();
#endif
}

static void on_abort(int number, siginfo_t *info, void *context) {
    if (escape && is_own_abort(info)) {
        siglongjmp(*escape, 1);
    }
    struct sigaction next = previous;
    if (next.sa_flags & SA_RESETHAND) {
        previous = (struct sigaction){.sa_handler = SIG_DFL};
    }
    if (next.sa_handler == SIG_DFL) {
        sigaction(number, &next, NULL);
        raise(number);
    } else if (next.sa_handler != SIG_IGN) {
        (next.sa_flags & SA_SIGINFO) ? next.sa_sigaction(number, info, context) : next.sa_handler(number);
    }
}

void abort_guard_begin(void) {
    // Unblocked while it runs, so that no jump needs the system call that restores a signal mask.
    struct sigaction action = {.sa_sigaction = on_abort, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    pthread_mutex_lock(&lock);
    devices++;
    is_installed = is_installed || !sigaction(SIGABRT, &action, &previous);
    pthread_mutex_unlock(&lock);
}

// A handler that came later may pass aborts on to this one, which must then stay as it is.
void abort_guard_end(void) {
    struct sigaction current;
    pthread_mutex_lock(&lock);
    if (!--devices && !sigaction(SIGABRT, NULL, &current) && current.sa_sigaction == on_abort) {
        is_installed = sigaction(SIGABRT, &previous, NULL) != 0;
    }
    pthread_mutex_unlock(&lock);
}

typedef struct Call {
    void (*function)(void *context);
    void *context;
} Call;

// False if it aborted.
static bool returns(const Call *call) {
    sigjmp_buf here, *outer = escape;
    if (sigsetjmp(here, 0) != 0) {
        escape = outer;
        has_aborted = true;
        return false;
    }
    escape = &here;
    call->function(call->context);
    escape = outer;
    return true;
}

bool abort_guard_call(Gpu *gpu, void (*call)(void *context), void *context) {
    bool has_returned = returns(&(Call){call, context});
    if (!has_returned) {
        gpu->lost = true;
    }
    return has_returned;
}

static void *run_call(void *call) {
    returns(call);
    return NULL;
}

void abort_guard_call_on_new_thread(void (*call)(void *context), void *context) {
    Call wanted = {call, context};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_call, &wanted) == 0) {
        pthread_join(thread, NULL);
    } else {
        returns(&wanted);
    }
}

void abort_guard_release(void (*function)(void *raw), void *raw) {
    if (has_aborted) {
        abort_guard_call_on_new_thread(function, raw);
    } else {
        function(raw);
    }
}

typedef struct Poll {
    WGPUDevice device;
    const WGPUSubmissionIndex *until;
} Poll;

static void call_poll(void *context) {
    const Poll *poll = context;
    wgpuDevicePoll(poll->device, poll->until != NULL, poll->until);
}

void device_poll(Gpu *gpu, const WGPUSubmissionIndex *until) {
    if (!gpu->lost) {
        abort_guard_call(gpu, call_poll, &(Poll){gpu->device, until});
    }
}
