#include "batch/interruption.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

// Programs such as `timeout` send one signal twice, to the process and to its group.
enum { ECHO_MILLISECONDS = 500 };

static atomic_llong came_at;

static void note(int number) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000 + 1;
    if (!came_at) {
        came_at = now;
    } else if (number == SIGINT && now - came_at > ECHO_MILLISECONDS) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

void interruption_catch(void) {
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // A closed terminal, unless under `nohup`; a limit on processor time; and schedulers' warnings.
    static const int others[] = {SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        struct sigaction before;
        if (!sigaction(others[i], NULL, &before) && before.sa_handler == SIG_DFL) {
            sigaction(others[i], &action, NULL);
        }
    }
}

bool interruption_has_come(void) {
    return came_at;
}
