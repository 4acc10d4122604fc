// Hands a simulation's messages to the host, one at a time.
#include "engine/sim/sim.h"

static orr_status take_diag(orr_sim *sim, void *context) {
    (void)context;
    Messages *messages = &sim->core.messages;
    const Diag *diag = &messages->diags.list.items[messages->diags_taken++];
    Text formatted = {.arena = &sim->core.scratch};
    diag_format(diag, &formatted);
    messages->latest = (orr_message){.severity = diag->is_error ? ORR_ERROR : ORR_WARNING,
                                     .file = diag->path,
                                     .line = diag->line,
                                     .column = diag->column,
                                     .text = diag->message,
                                     .mend = diag->mend,
                                     .formatted = text_string(&formatted)};
    return ORR_OK;
}

static void forget_taken(Messages *messages) {
    arena_release(&messages->arena);
    *messages = (Messages){.arena = messages->arena,
                           .diags = {.arena = &messages->arena},
                           .prints_so_far = messages->prints_so_far};
}

#define OUT_OF_MEMORY "out of memory on the host"
#define OUT_OF_MEMORY_MEND "keep large data in storage resources, not in the schema or a readback"

const orr_message *orr_sim_next_message(orr_sim *sim) {
    static const orr_message out_of_memory = {.severity = ORR_ERROR,
                                              .text = OUT_OF_MEMORY,
                                              .mend = OUT_OF_MEMORY_MEND,
                                              .formatted =
                                                  "error: " OUT_OF_MEMORY "\nmend: " OUT_OF_MEMORY_MEND "\n"};
    Messages *messages = &sim->core.messages;
    if (messages->prints_taken < messages->prints.count) {
        return &messages->prints.items[messages->prints_taken++];
    }
    if (messages->diags_taken < messages->diags.list.count && sim_enter(sim, take_diag, NULL) == ORR_OK) {
        return &messages->latest;
    }
    if (messages->out_of_memory) {
        messages->out_of_memory = false;
        return &out_of_memory;
    }
    forget_taken(messages);
    return NULL;
}
