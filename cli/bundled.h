// Finds the example simulations that are installed with the program.
#pragma once

#include "common.h"

typedef struct Examples {
    char *folder; // NULL if this installation has none
    char **names; // in alphabetical order
    size_t count;
} Examples;

Examples examples_list(void);
void examples_release(Examples *examples);
