#include "engine/inspect/stopwatch.h"

enum { MAX_MARKS = 32 };

void stopwatch_release(Stopwatch *watch) {
    timer_release(&watch->timer);
}

void stopwatch_start(Stopwatch *watch) {
    if (!gpu_limits(watch->gpu)->has_timestamps || watch->timer.is_reading) {
        return;
    }
    if (!watch->timer.gpu) {
        watch->timer = timer_make(watch->gpu, MAX_MARKS);
    }
    watch->timer.passes = 0;
    watch->is_running = true;
}

void stopwatch_mark(Stopwatch *watch, GpuCommands *commands) {
    if (watch->is_running && watch->timer.passes < MAX_MARKS) {
        timer_mark(&watch->timer, commands);
    }
}

void stopwatch_stop(Stopwatch *watch, GpuCommands *commands) {
    if (watch->is_running && watch->timer.passes) {
        timer_fetch(&watch->timer, commands);
    }
    watch->is_running = false;
}

bool stopwatch_read(Stopwatch *watch, double *seconds) {
    Timer *timer = &watch->timer;
    if (!timer->is_reading || gpu_status(watch->gpu, timer->staging, NULL) == GPU_PENDING) {
        return false;
    }
    const PassTicks *marks = gpu_read_bytes(watch->gpu, timer->staging);
    if (marks) {
        *seconds = 0;
        for (uint32_t i = 0; i + 1 < timer->passes; i += 2) {
            *seconds += timer_seconds(timer, marks[i].end, marks[i + 1].begin);
        }
    }
    timer_rewind(timer);
    return marks != NULL;
}
