// What the outside has asked for, waiting for the gap before the next step.
#pragma once

#include "lang/lang.h"
#include "orrery/common.h"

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
    double x, y;
    bool has_seed; // else the next is taken
    uint32_t seed;
} Event;

typedef struct Events {
    LIST(Event) list;
    size_t next;
    bool restart_is_due;
} Events;

// Returns false after reporting that too many are waiting.
bool events_add(orr_sim *sim, Event event);
// Ahead of those that wait.
void events_add_first(orr_sim *sim, Event event);
// NULL when none is left. Valid until the next is added.
const Event *events_peek(const Events *events);
// Carries out the next one, or starts the function that will. Returns false after an error.
bool events_take(orr_sim *sim);
