/* Many runs of one simulation, as the lines of one CSV table. The host runs the frames and keeps the file.
 * docs/sweeps.md gives the syntax of values and the columns. */
#ifndef ORRERY_SWEEP_H
#define ORRERY_SWEEP_H

#include "common.h"

typedef struct orr_sweep orr_sweep;

typedef struct orr_sweep_desc {
    const char *const *vary; /* each "name=values"; every combination is a run */
    size_t vary_count;
    /* Whatever else decides the results, such as "--frames 100". It is recorded, and tells sweeps apart. */
    const char *protocol;
} orr_sweep_desc;

/* What is wrong with the text after a `=`, whatever the simulation; or NULL. */
ORR_API const char *orr_sweep_check_values(const char *values);

/* `model` is loaded but not started. Each run has its files as they were read, its preset, settings, seed and
 * data. The sweep lasts as long as the model, and a call with the one counts as a call with the other.
 * Returns NULL after reporting a mistake. */
ORR_API orr_sweep *orr_sweep_create(orr_sim *model, const orr_sweep_desc *desc);
/* Runs are numbered from 0, with the last of `vary` changing fastest. */
ORR_API uint64_t orr_sweep_count(const orr_sweep *sweep);
/* The run to take at each turn, so that shaders are compiled as seldom as possible. */
ORR_API uint64_t orr_sweep_run_at(const orr_sweep *sweep, uint64_t turn);

/* As orr_sim_load with that run's values. Start it `reusing` the run before, and destroy it before the model.
 */
ORR_API orr_sim *orr_sweep_load(orr_sweep *sweep, uint64_t run);
/* A run's values, such as "rate=2 seed=7". This string and those below are NULL when out of memory. */
ORR_API const char *orr_sweep_describe(orr_sweep *sweep, uint64_t run);

typedef struct orr_sweep_result {
    uint64_t run;
    const orr_sim *sim; /* as the run left it */
    uint64_t frames;
    const char *error; /* NULL if it succeeded */
} orr_sweep_result;

/* The table's heading and a run's row. Each is one line, without its end. */
ORR_API const char *orr_sweep_header(const orr_sweep *sweep);
ORR_API const char *orr_sweep_row(orr_sweep *sweep, const orr_sweep_result *result);

typedef enum orr_row_kind { ORR_ROW_NONE, ORR_ROW_OF_ANOTHER, ORR_ROW_OK, ORR_ROW_FAILED } orr_row_kind;

/* What a line of an earlier file is. Sets `*run` for a row of this sweep. */
ORR_API orr_row_kind orr_sweep_recognise(const orr_sweep *sweep, const char *line, uint64_t *run);
/* Whether a last line could be a row of this sweep that was cut short. */
ORR_API bool orr_sweep_could_begin_row(orr_sweep *sweep, const char *line);

#endif
