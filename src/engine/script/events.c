#include "engine/sim/restart.h"
#include "engine/sim/sim.h"
#include "engine/view/picture.h"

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

bool events_add(orr_sim *sim, Event event) {
    Events *events = &sim->events;
    // A dragged slider is announced once for each step, not once for each pixel.
    if ((event.kind == EVENT_CHANGE || event.kind == EVENT_REWIND) && is_waiting(events, event)) {
        return true;
    }
    if (events->list.count >= MAX_EVENTS) {
        return diag_error(sim_diags(sim), sim->schema->at,
                          "more than %d actions and presses came between two steps", MAX_EVENTS);
    }
    events->restart_is_due |=
        event.kind == EVENT_RESTART || event.kind == EVENT_RESET || event.kind == EVENT_RESEED;
    LIST_ADD(&sim->arena, events->list, event);
    return true;
}

void events_add_first(orr_sim *sim, Event event) {
    Events *events = &sim->events;
    LIST_ADD(&sim->arena, events->list, event);
    Event *first = events->list.items + events->next;
    memmove(first + 1, first, (events->list.count - 1 - events->next) * sizeof event);
    *first = event;
}

const Event *events_peek(const Events *events) {
    return events->next < events->list.count ? &events->list.items[events->next] : NULL;
}

bool events_take(orr_sim *sim) {
    Events *events = &sim->events;
    Event event = events->list.items[events->next++];
    if (events->next == events->list.count) {
        events->next = events->list.count = 0;
    }
    LangValue argument = {0};
    if (event.kind == EVENT_RESEED) {
        restart_take_seed(sim, &event);
    }
    switch (event.kind) {
    case EVENT_RESEED:
    case EVENT_RESTART:
    case EVENT_RESET:
        events->restart_is_due = false;
        restart_whole(sim, event.kind != EVENT_RESET);
        return true;
    case EVENT_REWIND:
        restart_rewind(sim);
        return true;
    case EVENT_CHANGE:
        argument = parameter_entry(sim, &sim->schema->parameters.items[event.parameter]).value;
        break;
    case EVENT_PRESS:
        if (!picture_pointer_object(sim, &sim->views[event.canvas], event.x, event.y, &argument)) {
            return false;
        }
        break;
    case EVENT_CALL:
        break;
    }
    sim->script.has_run |= event.kind != EVENT_CHANGE;
    script_start_action(sim, event.function, argument);
    return true;
}
