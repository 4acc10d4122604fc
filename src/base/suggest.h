// Finds the known name that a misspelt one was meant to be.
#pragma once

#include "base/diag.h"

enum { SUGGEST_MAX_LISTED = 12 };

// Start one as (Suggest){.wanted = name}, offer it every known name, then call suggest_mend.
typedef struct Suggest {
    const char *wanted;
    const char *nearest; // NULL while nothing is near
    size_t distance;
    const char *listed[SUGGEST_MAX_LISTED];
    size_t offered;
} Suggest;

// Considers one known name. It is not copied, so it must last until suggest_mend.
void suggest_offer(Suggest *suggest, const char *known);
// Mends the latest diagnostic with the near name or, failing that, the choices if they are few.
void suggest_mend(const Suggest *suggest, Diags *diags);
