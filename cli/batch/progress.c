#include "batch/progress.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };
static const double first_delay = 0.3, interval = 0.1;

static bool on_screen;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

Progress progress_begin(uint64_t total, const char *unit) {
    double started = now();
    return (Progress){total, unit, isatty(STDERR_FILENO), started, started + first_delay};
}

void progress_show(Progress *progress, uint64_t done) {
    double time = progress->on_terminal && done ? now() : 0;
    if (time < progress->next_shown) {
        return;
    }
    progress->next_shown = time + interval;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', done * BAR_WIDTH / progress->total);
    uint64_t left =
        (uint64_t)((time - progress->started) / (double)done * (double)(progress->total - done) + 0.5);
    fprintf(stderr, "\r[%-*s] %" PRIu64 "/%" PRIu64 " %s, %" PRIu64 ":%02" PRIu64 " left\033[K", BAR_WIDTH,
            bar, done, progress->total, progress->unit, left / 60, left % 60);
    on_screen = true;
}

void progress_erase(void) {
    if (on_screen) {
        fputs("\r\033[K", stderr);
    }
    on_screen = false;
}
