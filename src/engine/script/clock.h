// Simulated time, and how many steps a frame owes.
#pragma once

#include "orrery/common.h"
#include "schema/schema.h"
#include "schema/settings.h"

enum { MAX_STEPS_IN_FRAME = 1000000 };

typedef struct Clock {
    // The time is `base` and so many equal ticks, so that it does not drift as a running sum would.
    double base, tick;
    uint64_t ticks;
    double step_length; // of the steps now due
    double owed;        // the part of a fixed step that earlier frames left over
    uint64_t steps_due;
    uint64_t frames, steps;
    double elapsed;   // the frames' own seconds, paused or not
    uint32_t rewinds; // how often the time has gone back to 0
    bool is_live;
    bool has_stepped;      // in this process, before a restart or since
    bool frame_is_counted; // its steps are due, and it has answered ORR_WAITING
    LangPin time_object;   // whose `time` the script sees, or 0
} Clock;

// That the next step will see.
double clock_time(const Clock *clock);
// The length of a frame or step for which the host gave none.
double clock_default_seconds(const ClockSettings *settings);
// Sets the steps due for a frame of this length. False if they would pass MAX_STEPS_IN_FRAME, or never end.
bool clock_count_frame(Clock *clock, const ClockSettings *settings, double seconds);
void clock_finish_step(Clock *clock);
void clock_rewind(Clock *clock);

bool clock_is_pause_parameter(const orr_sim *sim, const SchemaParameter *parameter);
bool clock_is_paused(const orr_sim *sim);
void clock_set_paused(orr_sim *sim, bool paused);
