// When a driver resets, or runs out of memory, during a poll or a submit, wgpu-native has no way to say so
// but to abort. It does that only after wgpu has returned and let go of its locks, so it is safe to leave by
// the signal, as POSIX allows, and treat the device as lost. Any other abort goes on as it would have.
#include "gpu/native/native.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static struct sigaction previous;
static _Thread_local sigjmp_buf *escape;

static void on_abort(int number) {
    if (escape) {
        siglongjmp(*escape, 1);
    }
    sigaction(number, &previous, NULL);
    raise(number);
}

static void install(void) {
    // Unblocked while it runs, so that no jump needs the system call that restores a signal mask.
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_NODEFER}, &previous);
}

void survive(Gpu *gpu, void (*call)(void *context), void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    sigjmp_buf here;
    if (sigsetjmp(here, 0) == 0) {
        escape = &here;
        call(context);
    } else {
        gpu->lost = true;
    }
    escape = NULL;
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
        survive(gpu, call_poll, &(Poll){gpu->device, until});
    }
}
