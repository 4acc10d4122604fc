// Watches how long submits take, so that heavy work goes in small batches. A long submit would hold up
// progress and Ctrl-C, look like a shader that never ends, and on some systems make the driver reset.
#include "gpu/native/jobs.h"

enum { SLOW_MICROSECONDS = 200000, QUICK_MICROSECONDS = 50000, LARGEST_BATCH = 128 };

void pace_observe(Queue *queue) {
    uint32_t *batch = &queue->gpu->limits.batch_commands;
    uint64_t now = microseconds(), finished = queue->finished;
    if (finished > queue->pace.finished) {
        uint64_t each = (now - queue->pace.since) / (finished - queue->pace.finished);
        if (*batch < LARGEST_BATCH && each < QUICK_MICROSECONDS) {
            *batch *= 2;
        }
        for (; each > SLOW_MICROSECONDS && *batch > 1; each /= 2) {
            *batch /= 2;
        }
    }
    if (finished > queue->pace.finished || finished == queue->submitted) {
        queue->pace = (Pace){.finished = finished, .since = now};
    }
}
