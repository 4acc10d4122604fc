// A run of so many frames with no window. Each of its features is a stage, in a file of its own.
#pragma once

#include "batch/watchdog.h"
#include "session.h"

extern const Option option_frames, option_dt, option_action, option_press, option_size, option_png,
    option_dump;
extern const Option option_until, option_find_nan;

typedef struct Batch {
    Session *session;
    const Arguments *arguments;
    uint64_t frame, frames; // how many have run, and how many are to
    char **claimed;         // the paths of its outputs
    size_t claimed_count;
    orr_condition *until; // or NULL
    bool is_reached;
} Batch;

// Any of these may be NULL. Each returns false after reporting why.
typedef struct Stage {
    // Refuses whatever would otherwise fail only after the long run.
    bool (*prepare)(Batch *batch);
    bool (*before_frame)(Batch *batch);
    // Once the last frame's results have arrived.
    bool (*finish)(Batch *batch);
} Stage;

extern const Stage stage_cues, stage_pictures, stage_dumps;
extern const Stage stage_checks;

// Its results are good unless it is BATCH_FAILED.
typedef enum BatchOutcome { BATCH_FAILED, BATCH_OUTPUT_FAILED, BATCH_DONE } BatchOutcome;

// Runs a started simulation as the arguments say. They must include --frames or --until.
BatchOutcome batch_run(Session *session, const Arguments *arguments);
// Checks that the file can be written, and that no other output of this run has its name.
bool batch_claim(Batch *batch, const char *path);
// After each frame. Makes it the last if the condition of --until holds.
bool batch_test_until(Batch *batch);
