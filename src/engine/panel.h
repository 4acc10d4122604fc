// A live run. It outlasts its simulations, so what it keeps has a fixed size and lies in the panel itself.
#pragma once

#include "engine/sim.h"
#include "engine/stopwatch.h"
#include "orrery/panel.h"

enum {
    PANEL_COMMAND_BYTES = 64 << 10,
    PANEL_ERROR_BYTES = 8 << 10,
    PANEL_LOG_LINES = 12,
    PANEL_LINE_BYTES = 320,
    PANEL_MAX_PLOTS = 8,
    PLOT_MAX_LINES = 4,
    PLOT_MAX_SAMPLES = 32,
    // Steps in a frame: as the schema's clock has them due, or as many as there is time for.
    PACE_CLOCK = 0,
    PACE_FASTEST = 1 << 20,
};

typedef struct Sample {
    double time, values[PLOT_MAX_LINES];
} Sample;

// An array is plotted along its length, anything else over time.
typedef struct Plot {
    char name[PANEL_LINE_BYTES];
    SchemaField field;
    uint64_t arrived; // the readback's copy that was last sampled
    Sample samples[PLOT_MAX_SAMPLES];
    size_t sample_count, line_count;
} Plot;

typedef enum Phase { PHASE_BETWEEN, PHASE_STEPPING, PHASE_FINISHING } Phase;

typedef struct Loop {
    Phase phase;
    uint32_t pace;
    uint32_t single_steps; // that were asked for and are not yet done
    double affordable;     // how many steps fit in a frame, judging by the last ones
    double began, unspent; // the frame's start; time that no frame has covered yet
    double ended;          // the steps of the frame before
    double seconds;        // that this frame covers
    bool follows_clock, is_mid_step;
    uint32_t steps_wanted, steps_done;
    orr_stats before; // this frame
} Loop;

typedef struct Tally {
    double began, frames, steps, dispatches;
} Tally;

typedef struct Telemetry {
    Tally counting, counted;
    double seconds;     // that `counted` took
    double gpu_seconds; // of one frame; negative while unknown
} Telemetry;

struct orr_panel {
    orr_panel_desc host;
    Heap heap;
    Arena arena; // for the latest JSON
    orr_sim *sim, *next;
    const char *action_after_load;
    uint32_t description_version, picture_version;

    char commands[PANEL_COMMAND_BYTES];
    size_t command_bytes;
    char errors[PANEL_ERROR_BYTES]; // of the latest load, or of the run that failed
    char log[PANEL_LOG_LINES][PANEL_LINE_BYTES];
    size_t lines_logged;

    Plot plots[PANEL_MAX_PLOTS];
    size_t plot_count;
    Loop loop;
    Telemetry telemetry;
    Stopwatch stopwatch;
};

// Starts the simulation that waits in `next`, as far as it can be just now.
void panel_take_next(orr_panel *panel);
void panel_take_messages(orr_panel *panel, orr_sim *sim);
void panel_warn(orr_panel *panel, const char *format, ...) PRINTF_LIKE(2);
void panel_run_commands(orr_panel *panel);

void plots_add(orr_panel *panel, const char *name);
void plots_remove(orr_panel *panel, const char *name);
// Keeps those that a new simulation still has.
void plots_relink(orr_panel *panel);
void plots_sample(orr_panel *panel);
// As JSON arrays. These two run inside sim_enter.
void plots_write_names(orr_sim *sim, Text *out);
void plots_write_samples(orr_panel *panel, Text *out);
