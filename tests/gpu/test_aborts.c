// The handler that outlives wgpu's aborts, in a process that has aborts and handlers of its own.
#include "support/check.h"

#include "gpu/native/native.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t heard, sender;

static void hear(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    heard++;
    sender = info->si_pid;
}

static void *raise_here(void *unused) {
    raise(SIGABRT);
    return unused;
}

static void raise_in_another_thread(void *unused) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, raise_here, unused), 0);
    pthread_join(thread, NULL);
}

static void send_to_the_process(void *unused) {
    (void)unused;
    kill(getpid(), SIGABRT);
}

static void give_up(void *unused) {
    (void)unused;
    abort();
}

static void give_up_after_an_inner_call(void *gpu) {
    abort_guard_call(gpu, raise_in_another_thread, NULL);
    abort();
}

static void an_embedder_s_handler_hears_every_other_abort_and_comes_back(void **state) {
    (void)state;
    struct sigaction original, last;
    sigaction(SIGABRT, &(struct sigaction){.sa_sigaction = hear, .sa_flags = SA_SIGINFO}, &original);
    Gpu gpu = {0};
    abort_guard_begin();
    raise(SIGABRT);
    abort_guard_call(&gpu, raise_in_another_thread, NULL);
    abort_guard_call(&gpu, send_to_the_process, NULL);
    assert_int_equal(heard, 3);
    assert_int_equal(sender, getpid());
    assert_false(gpu.lost);

    abort_guard_call(&gpu, give_up_after_an_inner_call, &gpu);
    assert_true(gpu.lost);
    assert_int_equal(heard, 4);
    abort_guard_end();
    sigaction(SIGABRT, &original, &last);
    assert_true(last.sa_sigaction == hear);
}

static void with_no_handler_another_abort_ends_the_process(void **state) {
    (void)state;
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGABRT, SIG_DFL);
        abort_guard_begin();
        abort_guard_call(&(Gpu){0}, give_up, NULL);
        abort_guard_call(&(Gpu){0}, send_to_the_process, NULL);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

static void a_host_may_keep_the_signal_to_itself(void **state) {
    (void)state;
    for (int keeps = 0; keeps < 2; keeps++) {
        struct sigaction before, during, after;
        sigaction(SIGABRT, NULL, &before);
        Gpu *gpu = orr_gpu_create(&(orr_gpu_desc){.no_abort_handler = keeps});
        sigaction(SIGABRT, NULL, &during);
        orr_gpu_destroy(gpu);
        sigaction(SIGABRT, NULL, &after);
        assert_int_equal(during.sa_handler == before.sa_handler, keeps);
        assert_true(after.sa_handler == before.sa_handler);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_embedder_s_handler_hears_every_other_abort_and_comes_back),
        cmocka_unit_test(with_no_handler_another_abort_ends_the_process),
        cmocka_unit_test(a_host_may_keep_the_signal_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
