// Simulated time, and how many steps a frame owes. All times are in seconds.
#pragma once

#include "schema/schema.h"
#include "schema/settings.h"

enum { MAX_STEPS_IN_FRAME = 1000000 };

typedef struct Clock {
    // The time is `base` and so many equal ticks, so that it does not drift as a running sum would.
    double base, tick;
    uint64_t ticks;
    double step_length; // of the steps now due
    double owed;        // the fraction of a fixed step that earlier frames left over
    uint64_t steps_due;
    uint64_t frames, steps; // since the last restart
    uint64_t all_frames;    // across restarts
    double frame_seconds;   // that the host gave for the latest frame; 0 for the default
    double elapsed;         // the sum of the frames' own lengths, paused or not
    uint32_t rewinds;       // how often the time has gone back to 0
    bool is_live;           // frames follow a screen, so steps past `max_steps` are dropped
    bool has_stepped;       // in this process, before a restart or since
    bool frame_is_counted;  // a frame's steps are due, and it has answered ORR_WAITING
} Clock;

// The simulated time that the next step will see.
double clock_time(const Clock *clock);
// The length of a frame or step for which the host gave none.
double clock_default_seconds(const ClockSettings *settings);
// Sets the steps due for a frame of this length. False if they would pass MAX_STEPS_IN_FRAME, or never end.
bool clock_count_frame(Clock *clock, const ClockSettings *settings, double seconds);
// Moves the time on by one of the steps that are due.
void clock_finish_step(Clock *clock);
// Sets the time and the count of steps back to 0.
void clock_rewind(Clock *clock);

// Whether this parameter is the `paused` of the schema's clock.
bool clock_is_pause_parameter(const Schema *schema, const SchemaParameter *parameter);
