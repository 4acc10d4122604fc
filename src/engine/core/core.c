#include "engine/core/core.h"

void core_init(Core *core, size_t memory_limit) {
    core->heap.limit = memory_limit;
    core->arena = core->scratch = core->older_scratch = core->messages.arena = (Arena){.heap = &core->heap};
    core->messages.diags.arena = &core->messages.arena;
}

typedef struct Entry {
    Core *core;
    Lifecycle needs;
    orr_status (*body)(void *context);
    void *context;
    orr_status status;
} Entry;

static void run_entry(void *context) {
    Entry *entry = context;
    Core *core = entry->core;
    if (entry->needs == LIFECYCLE_LOADING || (core->lifecycle >= entry->needs && !core->failed)) {
        entry->status = entry->body(entry->context);
    } else if (!core->failed) {
        diag_error(core_diags(core), (Span){0}, "the simulation has not been started");
        diag_mend(core_diags(core), "call orr_sim_start until it answers ORR_OK");
    }
}

orr_status core_enter(Core *core, Lifecycle needs, orr_status (*body)(void *context), void *context) {
    if (!core->entry_depth) {
        Arena emptied = core->older_scratch;
        arena_release(&emptied);
        core->older_scratch = core->scratch;
        core->scratch = emptied;
    }
    Entry entry = {core, needs, body, context, ORR_FAILED};
    core->entry_depth++;
    if (!heap_guard(&core->heap, run_entry, &entry)) {
        core->messages.out_of_memory = true;
        entry.status = core_fail(core);
    }
    core->entry_depth--;
    return entry.status;
}

orr_status core_fail(Core *core) {
    core->failed = true;
    return ORR_FAILED;
}
