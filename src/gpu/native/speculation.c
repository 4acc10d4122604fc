// A script that decides on a readback leaves the device idle while each round is encoded. Its rounds are
// mostly alike, so the next one is encoded during the wait for this one, and used if it comes as predicted.
#include "gpu/native/jobs.h"

#include <string.h>

enum { LONGEST_PERIOD = 8 };

static bool are_same(const Bytes *a, const Bytes *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static const Bytes *list_ago(const Queue *queue, uint64_t submits) {
    return &queue->jobs[(queue->submitted - submits) % MAX_JOBS].words;
}

void speculation_drop(Queue *queue) {
    if (queue->speculation.commands) {
        RELEASE(wgpuCommandBufferRelease, queue->speculation.commands);
    }
    queue->speculation.commands = NULL;
}

// The prediction is the list that followed the latest one when that was last seen.
void speculation_encode(Queue *queue) {
    if (queue->speculation.after == queue->submitted) {
        return;
    }
    queue->speculation.after = queue->submitted;
    for (uint64_t period = 1; period <= LONGEST_PERIOD && period < queue->submitted; period++) {
        if (are_same(list_ago(queue, 1), list_ago(queue, 1 + period))) {
            const Bytes *words = queue->speculation.words = list_ago(queue, period);
            queue->speculation.commands = encode(&queue->encoder, (const uint32_t *)words->bytes,
                                                 words->size / sizeof(uint32_t), 0, &(Failure){0});
            return;
        }
    }
}

WGPUCommandBuffer speculation_take(Queue *queue, const Bytes *words) {
    WGPUCommandBuffer commands = queue->speculation.commands;
    // It was encoded with no regard to which buffers are being read.
    if (commands && queue->open_reads == 0 && are_same(words, queue->speculation.words)) {
        queue->speculation.commands = NULL;
        return commands;
    }
    speculation_drop(queue);
    return NULL;
}
