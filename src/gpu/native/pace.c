// Watches how long submits take, so that heavy work goes in small batches. A long submit would hold up
// progress and Ctrl-C, look like a shader that never ends, and on some systems make the driver reset.
#include "gpu/native/jobs.h"

enum { SLOW_MICROSECONDS = 200000, QUICK_MICROSECONDS = 50000 };

void pace_observe(Queue *queue) {
    uint32_t *slowness = &queue->gpu->limits.slowness;
    uint64_t now = microseconds(), finished = queue->finished;
    if (finished > queue->pace.finished) {
        uint64_t each = (now - queue->pace.since) / (finished - queue->pace.finished);
        if (each<QUICK_MICROSECONDS && * slowness> 0) {
            --*slowness;
        }
        for (; each > SLOW_MICROSECONDS && *slowness < GPU_SLOWEST; each /= 2) {
            ++*slowness;
        }
    }
    if (finished > queue->pace.finished || finished == queue->submitted) {
        queue->pace = (Pace){.finished = finished, .since = now};
    }
}
