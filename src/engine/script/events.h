// What the outside has asked for, waiting for the gap before the next step.
#pragma once

#include "engine/core/core.h"
#include "lang/lang.h"

enum { MAX_EVENTS = 4096 };

typedef enum EventKind {
    EVENT_RESTART,
    EVENT_RESET,
    EVENT_RESEED, // and restart
    EVENT_REWIND,
    EVENT_CALL,
    EVENT_CHANGE,
    EVENT_PRESS
} EventKind;

typedef struct Event {
    EventKind kind;
    LangPin function;   // to call
    uint32_t parameter; // that changed
    uint32_t canvas;    // that was pressed
    double x, y;        // from 0 to 1 across and down it
    bool has_seed;      // else the next is taken
    uint32_t seed;
} Event;

typedef struct Events {
    Core *core;
    Span at; // where too many are reported
    LIST(Event) list;
    size_t next;
    bool restart_is_due;
} Events;

// Returns false after reporting that too many are waiting.
bool events_add(Events *events, Event event);
// Adds one ahead of those that wait.
void events_add_first(Events *events, Event event);
// The next one, or NULL when none is left. Valid until the next is added.
const Event *events_peek(const Events *events);
// Removes the next one, which must exist.
Event events_take(Events *events);
void events_clear(Events *events);
