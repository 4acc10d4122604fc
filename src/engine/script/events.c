#include "engine/script/events.h"

#include <string.h>

static bool is_waiting(const Events *events, Event event) {
    for (size_t i = events->next; i < events->list.count; i++) {
        const Event *waiting = &events->list.items[i];
        if (waiting->kind == event.kind && waiting->function == event.function &&
            waiting->parameter == event.parameter) {
            return true;
        }
    }
    return false;
}

bool events_add(Events *events, Event event) {
    // A dragged slider is announced once for each step, not once for each pixel.
    if ((event.kind == EVENT_CHANGE || event.kind == EVENT_REWIND) && is_waiting(events, event)) {
        return true;
    }
    if (events->list.count >= MAX_EVENTS) {
        return diag_error(core_diags(events->core), events->at,
                          "more than %d actions and presses came between two steps", MAX_EVENTS);
    }
    events->restart_is_due |=
        event.kind == EVENT_RESTART || event.kind == EVENT_RESET || event.kind == EVENT_RESEED;
    LIST_ADD(&events->core->arena, events->list, event);
    return true;
}

void events_add_first(Events *events, Event event) {
    LIST_ADD(&events->core->arena, events->list, event);
    Event *first = events->list.items + events->next;
    memmove(first + 1, first, (events->list.count - 1 - events->next) * sizeof event);
    *first = event;
}

const Event *events_peek(const Events *events) {
    return events->next < events->list.count ? &events->list.items[events->next] : NULL;
}

Event events_take(Events *events) {
    Event event = events->list.items[events->next++];
    if (events->next == events->list.count) {
        events_clear(events);
    }
    return event;
}

void events_clear(Events *events) {
    events->next = events->list.count = 0;
}
