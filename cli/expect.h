// A simulation's expect.json: how to run it, and the values that it should reach.
#pragma once

#include "session.h"

typedef struct Expectation {
    const char *name;
    double *values, *tolerances;
    size_t count;
} Expectation;

typedef struct Expect {
    Arguments arguments; // as if they had been given to `run`
    Expectation *items;
    size_t count;
    json_t *document; // owns the names
} Expect;

// Reads the one in the session's folder into a zeroed `expect`, which must be released even after a failure.
bool expect_read(Session *session, Expect *expect);
void expect_release(Expect *expect);
