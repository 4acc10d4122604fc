// Values that are set from outside.
#pragma once

#include "orrery/common.h"
#include "schema/schema.h"

typedef LIST(double) Numbers;

// What a parameter was last set to, which a restart keeps.
typedef struct Choice {
    bool is_made;
    Numbers numbers;
    Numbers written;      // in the schema
    Numbers before_frame; // in a live run
    bool is_driven;       // there, the script's steps have been changing it
} Choice;

// "name=value", understood.
typedef struct Setting {
    const char *name;
    const SchemaParameter *parameter; // NULL for one of the schema's top-level numbers
    const double *numbers;
    size_t count;
} Setting;

bool numbers_equal(Numbers a, Numbers b);
// Adds finite numbers that stand between commas. Returns false if the text is anything else.
bool setting_parse_numbers(Arena *arena, const char *text, Numbers *numbers);

void parameters_describe(orr_sim *sim);

// Each returns false after reporting an error, with nothing changed.
bool setting_parse(orr_sim *sim, const char *text, Setting *setting);
bool parameters_set(orr_sim *sim, const SchemaParameter *parameter, const double *numbers, size_t count);
bool parameters_set_text(orr_sim *sim, const char *text);
bool parameters_apply_preset(orr_sim *sim, const char *name);

// Its value is undefined if a script has made it too deep or too large to go through.
LangEntry parameter_entry(const orr_sim *sim, const SchemaParameter *parameter);
// Its components in order.
Numbers parameter_numbers(Arena *arena, const orr_sim *sim, const SchemaParameter *parameter);
// The two halves of parameters_set, with no checks or events: the value now, and the one that restarts keep.
void parameters_store(orr_sim *sim, const SchemaParameter *parameter, Numbers numbers);
void parameters_choose(orr_sim *sim, const SchemaParameter *parameter, Numbers numbers);

// Writes the choices into a machine that has gone back to its first state.
void parameters_reapply(orr_sim *sim);
// Runs the `onChange` of each choice ahead of all other events.
void parameters_announce(orr_sim *sim);
void parameters_forget(orr_sim *sim);
