#include "engine/sim/sim.h"

#include <string.h>

void readback_describe(orr_sim *sim, Resource *resource) {
    resource->readback.bytes = heap_alloc(&sim->heap, (size_t)resource->schema->size);
}

static ReadbackSlot *find_slot(Readback *readback, SlotState state) {
    for (size_t i = 0; i < READBACK_SLOTS; i++) {
        if (readback->slots[i].state == state) {
            return &readback->slots[i];
        }
    }
    return NULL;
}

GpuHandle readback_fill(orr_sim *sim, Resource *resource) {
    Readback *readback = &resource->readback;
    ReadbackSlot *slot = find_slot(readback, SLOT_FILLING);
    slot = slot ? slot : find_slot(readback, SLOT_FREE);
    if (!slot->staging) {
        slot->staging =
            gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, resource->schema->size, GPU_BUFFER_STAGING));
    }
    slot->state = SLOT_FILLING;
    return slot->staging;
}

void readback_clear(Resource *resource) {
    Readback *readback = &resource->readback;
    for (size_t i = 0; i < READBACK_SLOTS; i++) {
        ReadbackSlot *slot = &readback->slots[i];
        slot->state = slot->state == SLOT_FETCHING ? SLOT_FETCHING : SLOT_FREE;
    }
    memset(readback->bytes, 0, (size_t)resource->schema->size);
    readback->arrived = readback->sealed;
    readback->has_value = readback->is_in_series = false;
}

static bool fetch_sealed(orr_sim *sim, Resource *resource) {
    size_t fetching = 0;
    for (size_t i = 0; i < READBACK_SLOTS; i++) {
        fetching += resource->readback.slots[i].state == SLOT_FETCHING;
    }
    ReadbackSlot *slot = find_slot(&resource->readback, SLOT_SEALED);
    if (!slot || fetching >= READBACK_SLOTS - 2) {
        return true;
    }
    if (!batch_end_round(sim)) {
        return false;
    }
    gpu_read_begin(sim->gpu, slot->staging, (size_t)resource->schema->size);
    slot->state = SLOT_FETCHING;
    return true;
}

static bool take_arrivals(orr_sim *sim, Resource *resource) {
    Readback *readback = &resource->readback;
    for (size_t i = 0; i < READBACK_SLOTS; i++) {
        ReadbackSlot *slot = &readback->slots[i];
        if (slot->state != SLOT_FETCHING || gpu_status(sim->gpu, slot->staging, NULL) == GPU_PENDING) {
            continue;
        }
        const void *bytes = batch_fetched(sim, slot->staging);
        if (!bytes) {
            return false;
        }
        if (slot->number > readback->arrived) {
            memcpy(readback->bytes, bytes, (size_t)resource->schema->size);
            readback->arrived = slot->number;
            readback->time = slot->time;
            readback->has_value = true;
        }
        gpu_read_end(sim->gpu, slot->staging);
        slot->state = SLOT_FREE;
    }
    return true;
}

bool readbacks_seal(orr_sim *sim) {
    for (size_t i = 0; i < sim->readbacks.count; i++) {
        Resource *resource = sim->readbacks.items[i];
        Readback *readback = &resource->readback;
        ReadbackSlot *filled = find_slot(readback, SLOT_FILLING);
        if (!filled) {
            continue;
        }
        ReadbackSlot *outdated = find_slot(readback, SLOT_SEALED);
        if (outdated) {
            outdated->state = SLOT_FREE;
        }
        filled->state = SLOT_SEALED;
        filled->time = clock_time(&sim->clock);
        filled->number = ++readback->sealed;
        if (readback->is_awaited && !fetch_sealed(sim, resource)) {
            return false;
        }
        readback->is_awaited = false;
    }
    return true;
}

orr_status readback_await(orr_sim *sim, Resource *resource) {
    const Readback *readback = &resource->readback;
    if (readback->arrived == readback->sealed) {
        return ORR_OK;
    }
    if (!take_arrivals(sim, resource) || !fetch_sealed(sim, resource)) {
        return ORR_FAILED;
    }
    return readback->arrived == readback->sealed ? ORR_OK : ORR_WAITING;
}

orr_status readbacks_await(orr_sim *sim) {
    orr_status overall = ORR_OK;
    for (size_t i = 0; i < sim->readbacks.count && overall != ORR_FAILED; i++) {
        orr_status status = readback_await(sim, sim->readbacks.items[i]);
        overall = status == ORR_OK ? overall : status;
    }
    return overall;
}
