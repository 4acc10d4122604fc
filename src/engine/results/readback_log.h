// Logs a few bytes of every copy to a readback, for plots. The readback itself keeps only its latest copy.
//
// The bytes gather in staging buffers, which are fetched together once a frame, so nothing waits for them.
#pragma once

#include "engine/script/script.h"

// The part of a readback that is logged. Its offset and size are in bytes, and multiples of 4.
typedef struct LoggedRange {
    const SchemaResource *readback;
    uint64_t offset, size;
    uint32_t id; // of the listener's choosing
} LoggedRange;

// Called in order of copying. `time` is in simulated seconds, at the end of the copy's step. `bytes` last for
// the call.
typedef void LogListener(void *context, uint32_t range_id, double time, const unsigned char *bytes);

typedef struct ReadbackLog {
    Core *core;
    Compute *compute;
    const Script *script;
    LogListener *listener;
    void *context;
    LIST(LoggedRange) ranges; // the listener may change them between frames
    struct LogBlock *oldest, *newest, *spare;
} ReadbackLog;

// Starts watching copies, with no ranges yet. It lasts as long as the simulation.
ReadbackLog *readback_log_create(const Script *script, LogListener *listener, void *context);
// Asks for all that has been logged. Call it just after a submit.
void readback_log_fetch(ReadbackLog *log);
// Hands the listener what has arrived, except from before a restart. Returns whether nothing is left.
bool readback_log_deliver(ReadbackLog *log);
