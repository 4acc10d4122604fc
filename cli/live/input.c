// Keys and the mouse in the windows. web/panel/pointer.ts gives a page the same gestures.
#include "live/windows.h"

#include <math.h>

// A pointer that strays no farther than this is a press, not a drag.
#define PRESS_PIXELS 5.0
#define KEY_PIXELS 12
#define ZOOM_STEP 0.9

typedef struct Input {
    Windows *windows;
    orr_panel *panel;
    size_t canvas;
    SDL_Window *window;
} Input;

PRINTF_LIKE(2) static void send(const Input *input, const char *format, ...) {
    char command[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    orr_panel_command(input->panel, command);
}

static const char *command_of_key(const Input *input, SDL_Keycode key, bool shifted) {
    const orr_sim *sim = orr_panel_sim(input->panel);
    switch (key) {
    case SDLK_SPACE:
        return sim && orr_sim_paused(sim) ? "resume" : "pause";
    case SDLK_R:
        return shifted ? "act reset" : "act restart";
    case SDLK_H:
        return "home";
    case SDLK_S:
        return "screenshot";
    case SDLK_F:
    case SDLK_F11:
        return "fullscreen";
    case SDLK_ESCAPE:
        return SDL_GetWindowFlags(input->window) & SDL_WINDOW_FULLSCREEN ? "fullscreen" : "";
    case SDLK_P:
        return "panel";
    case SDLK_Q:
        return "quit";
    default:
        return "";
    }
}

static void key_down(const Input *input, const SDL_KeyboardEvent *event) {
    SDL_Keycode key = event->key;
    bool shifted = event->mod & SDL_KMOD_SHIFT;
    int across = (key == SDLK_RIGHT) - (key == SDLK_LEFT), down = (key == SDLK_DOWN) - (key == SDLK_UP);
    int closer = (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS) -
                 (key == SDLK_MINUS || key == SDLK_KP_MINUS);
    if (across || down) {
        send(input, "%s %zu %d %d", shifted ? "pan" : "orbit", input->canvas, across * KEY_PIXELS,
             down * KEY_PIXELS);
    } else if (closer) {
        send(input, "zoom %zu %g", input->canvas, pow(ZOOM_STEP, closer));
    } else if (key == SDLK_PERIOD) {
        send(input, "step");
    } else if (!event->repeat) {
        send(input, "%s", command_of_key(input, key, shifted));
    }
}

// Tells the simulation where the pointer is, and returns that place, from 0 to 1.
static SDL_FPoint point(const Input *input, float x, float y, bool is_down) {
    int width = 1, height = 1;
    SDL_GetWindowSize(input->window, &width, &height);
    SDL_FPoint place = {SDL_clamp(x / (float)width, 0, 1), SDL_clamp(y / (float)height, 0, 1)};
    send(input, "point %g %g %d", place.x, place.y, is_down);
    return place;
}

static void left_button(const Input *input, const SDL_MouseButtonEvent *event) {
    Windows *windows = input->windows;
    SDL_FPoint place = point(input, event->x, event->y, event->down);
    if (!event->down && windows->is_press) {
        send(input, "press %zu %g %g", input->canvas, place.x, place.y);
    }
    windows->is_press = event->down;
    windows->pressed_at = (SDL_FPoint){event->x, event->y};
}

static void move(const Input *input, const SDL_MouseMotionEvent *event) {
    Windows *windows = input->windows;
    // Where the system does not scale the pointer's units on a dense display, a drag would go twice as far.
    double scale = SDL_GetWindowPixelDensity(input->window) / SDL_GetWindowDisplayScale(input->window);
    point(input, event->x, event->y, event->state & SDL_BUTTON_LMASK);
    windows->is_press &=
        scale * hypotf(event->x - windows->pressed_at.x, event->y - windows->pressed_at.y) <= PRESS_PIXELS;
    if (event->state && !windows->is_press) {
        bool orbits = event->state == SDL_BUTTON_LMASK && !(SDL_GetModState() & SDL_KMOD_SHIFT);
        send(input, "%s %zu %g %g", orbits ? "orbit" : "pan", input->canvas, scale * event->xrel,
             scale * event->yrel);
    }
}

static void handle(const Input *input, const SDL_Event *event) {
    switch (event->type) {
    case SDL_EVENT_KEY_DOWN:
        key_down(input, &event->key);
        break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        if (event->button.button == SDL_BUTTON_LEFT) {
            left_button(input, &event->button);
        }
        break;
    case SDL_EVENT_MOUSE_MOTION:
        move(input, &event->motion);
        break;
    case SDL_EVENT_MOUSE_WHEEL:
        send(input, "zoom %zu %g", input->canvas, pow(ZOOM_STEP, event->wheel.y));
        break;
    case SDL_EVENT_WINDOW_CLOSE_REQUESTED:
        if (input->canvas) {
            SDL_HideWindow(input->window);
        } else {
            SDL_PushEvent(&(SDL_Event){.type = SDL_EVENT_QUIT});
        }
        break;
    case SDL_EVENT_WINDOW_EXPOSED:
    case SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED:
        input->windows->items[input->canvas].version = 0;
        break;
    default:
        break;
    }
}

bool windows_take_input(Windows *windows, orr_panel *panel) {
    bool stays_open = true;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        Input input = {windows, panel, 0, SDL_GetWindowFromEvent(&event)};
        while (input.canvas < windows->count && windows->items[input.canvas].raw != input.window) {
            input.canvas++;
        }
        if (input.canvas < windows->count) {
            handle(&input, &event);
        }
        stays_open &= event.type != SDL_EVENT_QUIT;
    }
    return stays_open;
}
