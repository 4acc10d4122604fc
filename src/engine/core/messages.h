// What a simulation has to tell its host: errors, warnings and printed lines, kept until they are taken.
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

// Adds a copy of a line from console.log or a shader, with its control characters made spaces.
void messages_print(Messages *messages, Span at, const char *text);
