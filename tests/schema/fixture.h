// Reads schemas from text, for the tests of this area.
#pragma once

#include "schema/schema.h"
#include "support/check.h"

typedef struct Fixture {
    Heap heap;
    Arena arena;
    Diags diags;
    LangVm *vm;
} Fixture;

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_create, fixture_release)

int fixture_create(void **state);
int fixture_release(void **state);

// Frees the schema before it. The text must load; NULL if it is not a valid schema.
const Schema *fixture_try(Fixture *fixture, const char *text);
// Fails the test on any error or warning.
const Schema *fixture_read(Fixture *fixture, const char *text);
// All the diagnostics so far, as the user sees them.
const char *fixture_report(Fixture *fixture);
