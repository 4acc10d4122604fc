// A simulation's lifetime, and the way into the library.
#include "engine/sim/sim.h"
#include "engine/inspect/profiler.h"
#include "engine/results/download.h"

#include <stdlib.h>

typedef struct Entry {
    orr_sim *sim;
    orr_status (*body)(orr_sim *sim, void *context);
    void *context;
    Stage needs;
    orr_status status;
} Entry;

static void run_entry(void *context) {
    Entry *entry = context;
    orr_sim *sim = entry->sim;
    if (entry->needs == STAGE_LOADING || (sim->stage >= entry->needs && !sim->failed)) {
        entry->status = entry->body(sim, entry->context);
    } else if (!sim->failed) {
        diag_error(sim_diags(sim), (Span){0}, "the simulation has not been started");
        diag_mend(sim_diags(sim), "call orr_sim_start until it answers ORR_OK");
    }
}

static orr_status enter(Entry entry) {
    orr_sim *sim = entry.sim;
    if (!sim->entry_depth) {
        Arena emptied = sim->older_scratch;
        arena_release(&emptied);
        sim->older_scratch = sim->scratch;
        sim->scratch = emptied;
    }
    entry.status = ORR_FAILED;
    sim->entry_depth++;
    if (!heap_guard(&sim->heap, run_entry, &entry)) {
        sim->messages.out_of_memory = true;
        entry.status = sim_fail(sim);
    }
    sim->entry_depth--;
    return entry.status;
}

orr_status sim_enter(orr_sim *sim, orr_status (*body)(orr_sim *sim, void *context), void *context) {
    return enter((Entry){.sim = sim, .body = body, .context = context, .needs = STAGE_LOADING});
}

orr_status sim_enter_loaded(orr_sim *sim, orr_status (*body)(orr_sim *sim, void *context), void *context) {
    return enter((Entry){.sim = sim, .body = body, .context = context, .needs = STAGE_LOADED});
}

orr_status sim_enter_running(orr_sim *sim, orr_status (*body)(orr_sim *sim, void *context), void *context) {
    return enter((Entry){.sim = sim, .body = body, .context = context, .needs = STAGE_RUNNING});
}

orr_status sim_fail(orr_sim *sim) {
    sim->failed = true;
    return ORR_FAILED;
}

Heap *sim_heap(orr_sim *sim) {
    return &sim->heap;
}

Arena *sim_scratch(orr_sim *sim) {
    return &sim->scratch;
}

Diags *sim_diags(orr_sim *sim) {
    return &sim->messages.diags;
}

const Schema *sim_schema(const orr_sim *sim) {
    return sim->schema;
}

orr_gpu *sim_gpu(const orr_sim *sim) {
    return sim->gpu;
}

void sim_leave_device(orr_sim *sim) {
    if (sim->gpu) {
        downloads_release(sim);
        views_release(sim);
        profiler_release(sim);
        gpu_owner_release(&sim->group_owner);
        gpu_owner_release(&sim->owner);
    }
    sim->gpu = NULL;
    sim->failed = true;
}

void orr_sim_destroy(orr_sim *sim) {
    if (!sim) {
        return;
    }
    sim_leave_device(sim);
    inputs_close(sim);
    if (sim->sources.files.close) {
        sim->sources.files.close(sim->sources.files.context);
    }
    heap_release(&sim->heap);
    free(sim);
}

bool orr_sim_failed(const orr_sim *sim) {
    return sim->failed;
}

const char *orr_sim_name(const orr_sim *sim) {
    return sim->schema && sim->schema->name ? sim->schema->name : "";
}

const char *orr_sim_description(const orr_sim *sim) {
    return sim->schema && sim->schema->description ? sim->schema->description : "";
}

orr_stats orr_sim_stats(const orr_sim *sim) {
    orr_stats stats = {.frames = sim->clock.frames,
                       .steps = sim->clock.steps,
                       .time = clock_time(&sim->clock),
                       .all_frames = sim->frames_in_all,
                       .frame_seconds = sim->frame_seconds,
                       .seed = sim->builtins.seed,
                       .dispatches = sim->dispatches,
                       .submits = sim->batch.submits,
                       .host_bytes = sim->heap.used};
    for (size_t i = 0; sim->schema && i < sim->schema->resources.count; i++) {
        const SchemaResource *resource = &sim->schema->resources.items[i];
        stats.gpu_bytes += resource_holds_data(resource) ? resource->size * (resource->history + 1) : 0;
    }
    return stats;
}

const char *orr_version(void) {
    return ORRERY_VERSION;
}
