// What a simulation has to tell its host.
#pragma once

#include "base/diag.h"
#include "orrery/sim.h"

// Between restarts.
enum { MESSAGES_MAX_PRINTS = 10000 };

typedef struct Messages {
    Arena arena;
    Diags diags;
    LIST(orr_message) prints;
    size_t diags_taken, prints_taken;
    size_t prints_so_far;
    bool out_of_memory;
    orr_message latest;
} Messages;

void messages_print(Messages *messages, Span at, const char *text);
