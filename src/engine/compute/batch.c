#include "engine/inspect/nan_search.h"
#include "engine/inspect/profiler.h"
#include "engine/sim/sim.h"

#include <string.h>

enum {
    // Enough to keep the device busy, and few enough that memory stays flat and controls answer at once.
    MAX_SUBMITS_IN_FLIGHT = 8,
    SMALLEST_RING = 256 << 10,
};

uint32_t batch_ring_bytes(const Batch *batch, uint64_t size) {
    return (uint32_t)((size + batch->ring_alignment - 1) & ~(uint64_t)(batch->ring_alignment - 1));
}

void batch_create(orr_sim *sim) {
    Batch *batch = &sim->batch;
    batch->commands = (GpuCommands){.gpu = sim->gpu, .arena = &sim->arena};
    batch->ring_alignment = gpu_limits(sim->gpu)->uniform_alignment;
    batch->ring_size = SMALLEST_RING + 2 * uniforms_ring_bytes(sim);
    batch->ring_bytes = heap_alloc(&sim->heap, batch->ring_size);
    batch->ring = gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, batch->ring_size, GPU_BUFFER_UNIFORM));
    batch->lap = 1;
    batch->last_at = sim->schema->at;
}

bool batch_check_device(orr_sim *sim) {
    const char *fault = gpu_take_fault(sim->gpu);
    if (fault) {
        diag_error(sim_diags(sim), sim->batch.last_at, "the GPU failed at or before this point: %s", fault);
        sim_fail(sim);
    }
    return !fault;
}

bool batch_submit(orr_sim *sim) {
    Batch *batch = &sim->batch;
    if (batch->ring_head > batch->ring_sent) {
        gpu_write_buffer(sim->gpu, batch->ring, batch->ring_sent, batch->ring_bytes + batch->ring_sent,
                         batch->ring_head - batch->ring_sent);
        batch->ring_sent = batch->ring_head;
    }
    batch->submits += batch->commands.words.count != 0;
    batch->gathered = 0;
    gpu_cmd_submit(&batch->commands);
    return batch_check_device(sim);
}

static bool is_far_ahead(Gpu *gpu) {
    if (gpu_in_flight(gpu) < MAX_SUBMITS_IN_FLIGHT) {
        return false;
    }
    gpu_poll(gpu);
    return gpu_in_flight(gpu) >= MAX_SUBMITS_IN_FLIGHT;
}

orr_status batch_admit(orr_sim *sim, Span at) {
    Batch *batch = &sim->batch;
    orr_status status = sim->scanner ? scanner_admit(sim) : ORR_OK;
    status = status == ORR_OK ? profiler_admit(sim) : status;
    if (status != ORR_OK) {
        return status;
    }
    if (batch->gathered >= gpu_limits(sim->gpu)->batch_commands && !batch_submit(sim)) {
        return ORR_FAILED;
    }
    if (!batch->gathered && is_far_ahead(sim->gpu)) {
        return batch_check_device(sim) ? ORR_WAITING : ORR_FAILED;
    }
    batch->gathered++;
    batch->last_at = at;
    return ORR_OK;
}

// The queue orders the next lap's writes after the work that reads this one's.
static bool submit_and_rewind(orr_sim *sim) {
    Batch *batch = &sim->batch;
    bool submitted = batch_submit(sim);
    batch->ring_head = batch->ring_sent = 0;
    batch->has_new_values = false;
    batch->lap++;
    return submitted;
}

bool batch_end_round(orr_sim *sim) {
    return sim->batch.has_new_values ? submit_and_rewind(sim) : batch_submit(sim);
}

bool batch_reserve(orr_sim *sim, uint32_t bytes) {
    return bytes <= sim->batch.ring_size - sim->batch.ring_head || submit_and_rewind(sim);
}

uint32_t batch_place(Batch *batch, RingPlace *place, const void *bytes, size_t size) {
    if (place->lap != batch->lap) {
        batch->has_new_values |= place->lap == 0;
        *place = (RingPlace){.lap = batch->lap, .offset = batch->ring_head};
        memcpy(batch->ring_bytes + batch->ring_head, bytes, size);
        batch->ring_head += batch_ring_bytes(batch, size);
    }
    return place->offset;
}

uint32_t batch_place_builtins(Batch *batch, const WgslBuiltins *builtins, uint32_t words_read) {
    const char *wanted = (const char *)builtins;
    const char *placed = (const char *)&batch->builtins;
    for (size_t word = 0; word < sizeof *builtins / 4; word++) {
        if ((words_read >> word & 1) && memcmp(wanted + 4 * word, placed + 4 * word, 4) != 0) {
            batch->builtins = *builtins;
            batch->builtins_place.lap = 0;
            break;
        }
    }
    return batch_place(batch, &batch->builtins_place, &batch->builtins, sizeof *builtins);
}

const void *batch_fetched(orr_sim *sim, GpuHandle staging) {
    if (!batch_check_device(sim)) {
        return NULL;
    }
    GpuProblem problem = {.message = "no reason was given"};
    const void *bytes =
        gpu_status(sim->gpu, staging, &problem) == GPU_READY ? gpu_read_bytes(sim->gpu, staging) : NULL;
    if (!bytes && batch_check_device(sim)) {
        diag_error(sim_diags(sim), sim->batch.last_at, "cannot read results back from the GPU: %s",
                   problem.message);
        sim_fail(sim);
    }
    return bytes;
}
