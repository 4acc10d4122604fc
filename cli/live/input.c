// Keys and the mouse in the windows. The core makes gestures of them.
#include "live/windows.h"

typedef struct Input {
    Windows *windows;
    orr_panel *panel;
    size_t canvas;
    SDL_Window *window;
} Input;

PRINTF_LIKE(2) static void send(const Input *input, const char *format, ...) {
    char command[256];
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

// As the command `key` knows it, or NULL.
static const char *name_of_key(SDL_Keycode key) {
    switch (key) {
    case SDLK_LEFT:
    case SDLK_RIGHT:
    case SDLK_UP:
    case SDLK_DOWN:
        return SDL_GetKeyName(key);
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS:
        return "+";
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
        return "-";
    default:
        return NULL;
    }
}

static void key_down(const Input *input, const SDL_KeyboardEvent *event) {
    bool shifted = event->mod & SDL_KMOD_SHIFT;
    const char *name = name_of_key(event->key);
    if (name) {
        send(input, "key %zu %s%s", input->canvas, shifted ? "Shift+" : "", name);
    } else if (event->key == SDLK_PERIOD) {
        send(input, "step");
    } else if (!event->repeat) {
        send(input, "%s", command_of_key(input, event->key, shifted));
    }
}

static void send_pointer(const Input *input, const char *verb, float x, float y) {
    int width = 1, height = 1;
    SDL_GetWindowSize(input->window, &width, &height);
    // Where the system does not scale the pointer's units on a dense display, a drag would go twice as far.
    double scale = SDL_GetWindowPixelDensity(input->window) / SDL_GetWindowDisplayScale(input->window);
    send(input, "%s %zu 0 %g %g %g %g %u %d", verb, input->canvas, scale * x, scale * y, scale * width,
         scale * height, (unsigned)input->windows->buttons, (SDL_GetModState() & SDL_KMOD_SHIFT) != 0);
}

// The mouse is down from its first button's press to its last one's release.
static void button(const Input *input, const SDL_MouseButtonEvent *event) {
    Windows *windows = input->windows;
    SDL_MouseButtonFlags own = SDL_BUTTON_MASK(event->button), others = windows->buttons & ~own;
    windows->buttons = event->down ? others | own : others;
    const char *verb = event->down ? "down" : "up";
    send_pointer(input, others ? "move" : verb, event->x, event->y);
}

static void handle(const Input *input, const SDL_Event *event) {
    switch (event->type) {
    case SDL_EVENT_KEY_DOWN:
        key_down(input, &event->key);
        break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        button(input, &event->button);
        break;
    case SDL_EVENT_MOUSE_MOTION:
        input->windows->buttons = event->motion.state;
        send_pointer(input, "move", event->motion.x, event->motion.y);
        break;
    case SDL_EVENT_MOUSE_WHEEL:
        send(input, "wheel %zu %g", input->canvas, event->wheel.y);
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
