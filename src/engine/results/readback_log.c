#include "engine/results/readback_log.h"

#include "engine/sim/sim.h"

enum { BLOCK_BYTES = 64 << 10 };

typedef struct Entry {
    uint32_t tap_id;
    uint32_t rewinds; // of the clock, at the copy
    uint64_t offset;  // in the block
    double time;
} Entry;

typedef struct TapeBlock {
    struct TapeBlock *next;
    GpuHandle staging;
    uint64_t size, used;
    LIST(Entry) entries;
    bool is_fetching;
} TapeBlock;

static TapeBlock *create_block(orr_sim *sim, uint64_t least_size) {
    TapeBlock *block = ARENA_NEW(&sim->arena, TapeBlock);
    block->size = least_size > BLOCK_BYTES ? least_size : BLOCK_BYTES;
    block->staging = gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, block->size, GPU_BUFFER_STAGING));
    return block;
}

static TapeBlock *block_with_room(orr_sim *sim, uint64_t size) {
    Tape *tape = sim->tape;
    TapeBlock *block = tape->newest;
    if (block && !block->is_fetching && size <= block->size - block->used) {
        return block;
    }
    if (tape->spare && size <= tape->spare->size) {
        block = tape->spare;
        tape->spare = block->next;
    } else {
        block = create_block(sim, size);
    }
    block->next = NULL;
    *(tape->newest ? &tape->newest->next : &tape->oldest) = block;
    return tape->newest = block;
}

static double time_when_done(const orr_sim *sim) {
    Clock clock = sim->clock;
    if (sim->script.running == RUNNING_STEP) {
        clock_finish_step(&clock);
    }
    return clock_time(&clock);
}

void tape_note_copy(orr_sim *sim, GpuHandle from, const SchemaResource *readback) {
    for (size_t i = 0; i < sim->tape->taps.count; i++) {
        const Tap *tap = &sim->tape->taps.items[i];
        if (tap->readback == readback) {
            TapeBlock *block = block_with_room(sim, tap->size);
            gpu_cmd_copy_buffer(&sim->batch.commands, from, tap->offset, block->staging, block->used,
                                tap->size);
            LIST_ADD(&sim->arena, block->entries,
                     (Entry){tap->id, sim->clock.rewinds, block->used, time_when_done(sim)});
            block->used += tap->size;
        }
    }
}

void tape_fetch(orr_sim *sim) {
    for (TapeBlock *block = sim->tape->oldest; block; block = block->next) {
        if (!block->is_fetching) {
            gpu_read_begin(sim->gpu, block->staging, (size_t)block->used);
            block->is_fetching = true;
        }
    }
}

// A read that failed is passed over: the fault of the device is reported where the readbacks are fetched.
static void deliver_block(orr_sim *sim, TapeBlock *block) {
    bool is_ready = gpu_status(sim->gpu, block->staging, NULL) == GPU_READY;
    const unsigned char *bytes = is_ready ? gpu_read_bytes(sim->gpu, block->staging) : NULL;
    for (size_t i = 0; bytes && i < block->entries.count; i++) {
        const Entry *entry = &block->entries.items[i];
        if (entry->rewinds == sim->clock.rewinds) {
            sim->tape->listener(sim->tape->context, entry->tap_id, entry->time, bytes + entry->offset);
        }
    }
    gpu_read_end(sim->gpu, block->staging);
    block->is_fetching = false;
    block->used = block->entries.count = 0;
}

bool tape_deliver(orr_sim *sim) {
    Tape *tape = sim->tape;
    while (tape->oldest && tape->oldest->is_fetching &&
           gpu_status(sim->gpu, tape->oldest->staging, NULL) != GPU_PENDING) {
        TapeBlock *block = tape->oldest;
        deliver_block(sim, block);
        tape->oldest = block->next;
        tape->newest = tape->oldest ? tape->newest : NULL;
        block->next = tape->spare;
        tape->spare = block;
    }
    return !tape->oldest;
}
