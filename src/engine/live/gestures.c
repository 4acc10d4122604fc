#include "engine/live/gestures.h"

#include "base/arena.h"
#include "orrery/view.h"

#include <math.h>
#include <string.h>

// A pointer that strays no farther than this is a press, not a drag.
#define PRESS_PIXELS 5.0
#define KEY_PIXELS 12.0
#define ZOOM_PER_NOTCH 0.9
// A flick on a touchpad can report dozens at once.
#define MOST_NOTCHES 5.0
enum { LEFT_BUTTON = 1 };

static double distance(const PointerEvent *a, const PointerEvent *b) {
    return hypot(a->x - b->x, a->y - b->y);
}

static PointerEvent *find_held(Gestures *gestures, const PointerEvent *event) {
    for (PointerEvent *held = gestures->held; held < gestures->held + gestures->held_count; held++) {
        if (held->id == event->id && held->canvas == event->canvas) {
            return held;
        }
    }
    return NULL;
}

static void point(orr_sim *sim, const PointerEvent *event) {
    orr_sim_point(sim, event->x / event->width, event->y / event->height, event->buttons & LEFT_BUTTON);
}

void gestures_down(Gestures *gestures, orr_sim *sim, const PointerEvent *event) {
    point(sim, event);
    // The first pointer begins a gesture, even if the end of the last one never came.
    if (!event->id || gestures->held[0].canvas != event->canvas) {
        gestures->held_count = 0;
    }
    gestures->may_be_press = !gestures->held_count && event->buttons == LEFT_BUTTON;
    if (gestures->held_count < GESTURE_MAX_POINTERS && !find_held(gestures, event)) {
        gestures->held[gestures->held_count++] = *event;
    }
}

void gestures_move(Gestures *gestures, orr_sim *sim, const PointerEvent *event) {
    point(sim, event);
    PointerEvent *last = event->buttons ? find_held(gestures, event) : NULL;
    if (!last || (gestures->may_be_press && distance(last, event) <= PRESS_PIXELS)) {
        return;
    }
    gestures->may_be_press = false;
    double dx = event->x - last->x, dy = event->y - last->y;
    if (gestures->held_count == 2) {
        const PointerEvent *other = &gestures->held[last == gestures->held];
        orr_sim_pan(sim, event->canvas, dx / 2, dy / 2);
        orr_sim_zoom(sim, event->canvas, fmax(distance(last, other), 1) / fmax(distance(event, other), 1));
    } else if (event->buttons == LEFT_BUTTON && !event->has_shift) {
        orr_sim_orbit(sim, event->canvas, dx, dy);
    } else {
        orr_sim_pan(sim, event->canvas, dx, dy);
    }
    *last = *event;
}

void gestures_up(Gestures *gestures, orr_sim *sim, const PointerEvent *event, bool is_cancelled) {
    point(sim, event);
    PointerEvent *held = find_held(gestures, event);
    if (!held) {
        return;
    }
    double x = event->x / event->width, y = event->y / event->height;
    if (gestures->may_be_press && !is_cancelled && x >= 0 && x <= 1 && y >= 0 && y <= 1) {
        orr_sim_press(sim, event->canvas, x, y);
    }
    gestures->may_be_press = false;
    *held = gestures->held[--gestures->held_count];
}

void gestures_wheel(orr_sim *sim, size_t canvas, double notches) {
    orr_sim_zoom(sim, canvas, pow(ZOOM_PER_NOTCH, fmin(fmax(notches, -MOST_NOTCHES), MOST_NOTCHES)));
}

bool gestures_key(orr_sim *sim, size_t canvas, const char *key) {
    static const char shift[] = "Shift+";
    static const struct {
        const char *name;
        double across, down;
    } arrows[] = {{"Left", -1, 0}, {"Right", 1, 0}, {"Up", 0, -1}, {"Down", 0, 1}};
    bool has_shift = !strncmp(key, shift, strlen(shift));
    key += has_shift ? strlen(shift) : 0;
    for (size_t i = 0; i < COUNT_OF(arrows); i++) {
        if (!strcmp(key, arrows[i].name)) {
            (has_shift ? orr_sim_pan : orr_sim_orbit)(sim, canvas, arrows[i].across * KEY_PIXELS,
                                                      arrows[i].down * KEY_PIXELS);
            return true;
        }
    }
    if (!strcmp(key, "+") || !strcmp(key, "-")) {
        gestures_wheel(sim, canvas, *key == '+' ? 1 : -1);
        return true;
    }
    if (!strcmp(key, "Enter")) {
        orr_sim_press(sim, canvas, 0.5, 0.5);
        return true;
    }
    return false;
}
