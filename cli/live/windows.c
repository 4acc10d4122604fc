#include "live/windows.h"

#include <math.h>

bool windows_connect(void) {
    SDL_SetAppMetadata("Orrery", orr_version(), NULL);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // Left to itself, SDL would settle for a driver that shows nothing.
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "cocoa,windows,x11,wayland");
    return SDL_Init(SDL_INIT_VIDEO);
}

static orr_surface_desc describe_surface(Window *window) {
    SDL_PropertiesID known = SDL_GetWindowProperties(window->raw);
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!strcmp(driver, "cocoa")) {
        window->metal_view = window->metal_view ? window->metal_view : SDL_Metal_CreateView(window->raw);
        return (orr_surface_desc){.system = ORR_WINDOW_METAL,
                                  .window = SDL_Metal_GetLayer(window->metal_view)};
    }
    if (!strcmp(driver, "windows")) {
        return (orr_surface_desc){
            .system = ORR_WINDOW_WIN32,
            .display = SDL_GetPointerProperty(known, SDL_PROP_WINDOW_WIN32_INSTANCE_POINTER, NULL),
            .window = SDL_GetPointerProperty(known, SDL_PROP_WINDOW_WIN32_HWND_POINTER, NULL)};
    }
    if (!strcmp(driver, "wayland")) {
        return (orr_surface_desc){
            .system = ORR_WINDOW_WAYLAND,
            .display = SDL_GetPointerProperty(known, SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER, NULL),
            .window = SDL_GetPointerProperty(known, SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER, NULL)};
    }
    return (orr_surface_desc){
        .system = ORR_WINDOW_X11,
        .display = SDL_GetPointerProperty(known, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, NULL),
        .x11_window = (uint64_t)SDL_GetNumberProperty(known, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0)};
}

// As large as the canvas would be in a web page, unless that would not fit the display.
static SDL_Window *create_raw(orr_canvas canvas) {
    SDL_DisplayID display = SDL_GetPrimaryDisplay();
    double scale = fmax(1, SDL_GetDisplayContentScale(display));
    SDL_Rect room;
    if (SDL_GetDisplayUsableBounds(display, &room)) {
        scale = fmin(scale, fmin((double)room.w / canvas.width, (double)room.h / canvas.height));
    }
    return SDL_CreateWindow("Orrery", (int)fmax(1, canvas.width * scale), (int)fmax(1, canvas.height * scale),
                            SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
}

static bool follow_canvas(Window *window, orr_gpu *gpu, const orr_sim *sim, size_t index) {
    orr_canvas canvas = orr_sim_canvas(sim, index);
    window->raw = window->raw ? window->raw : create_raw(canvas);
    if (!window->raw) {
        return false;
    }
    const char *name = *orr_sim_name(sim) ? orr_sim_name(sim) : "Simulation";
    char *title = format_text("%s - %s", name, index ? canvas.id : "Orrery");
    SDL_SetWindowTitle(window->raw, title);
    free(title);
    if (!window->surface) {
        orr_surface_desc desc = describe_surface(window);
        window->surface = orr_surface_create(gpu, &desc);
    }
    window->version = 0;
    return window->surface || SDL_SetError("%s cannot draw on this display", orr_gpu_describe(gpu)->name);
}

static void close_from(Windows *windows, size_t first) {
    for (; windows->count > first; windows->count--) {
        Window *window = &windows->items[windows->count - 1];
        orr_surface_destroy(window->surface);
        if (window->metal_view) {
            SDL_Metal_DestroyView(window->metal_view);
        }
        SDL_DestroyWindow(window->raw);
    }
}

bool windows_follow(Windows *windows, orr_gpu *gpu, const orr_sim *sim) {
    size_t count = orr_sim_canvas_count(sim);
    close_from(windows, count);
    while (windows->count < count) {
        APPEND(windows->items, windows->count, (Window){0});
    }
    bool opened = true;
    for (size_t i = 0; opened && i < count; i++) {
        opened = follow_canvas(&windows->items[i], gpu, sim, i);
    }
    return opened;
}

void windows_drop_surfaces(Windows *windows) {
    for (size_t i = 0; i < windows->count; i++) {
        orr_surface_destroy(windows->items[i].surface);
        windows->items[i].surface = NULL;
    }
}

void windows_close(Windows *windows) {
    close_from(windows, 0);
    free(windows->items);
    SDL_Quit();
}

void windows_draw(Windows *windows, orr_gpu *gpu, orr_sim *sim, uint32_t version) {
    // Some systems never hand an unseen window its next picture, which would stop the simulation.
    const SDL_WindowFlags unseen = SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED | SDL_WINDOW_OCCLUDED;
    for (size_t i = 0; i < windows->count; i++) {
        Window *window = &windows->items[i];
        int width, height;
        if (window->version == version || !window->surface || (SDL_GetWindowFlags(window->raw) & unseen) ||
            !SDL_GetWindowSizeInPixels(window->raw, &width, &height) || width < 1 || height < 1) {
            continue;
        }
        window->version = version;
        if (orr_sim_resize(sim, i, (uint32_t)width, (uint32_t)height) == ORR_OK) {
            while (orr_sim_present(sim, i, window->surface) == ORR_WAITING) {
                orr_gpu_wait(gpu);
            }
        }
    }
}

void windows_toggle_full_screen(Windows *windows) {
    if (windows->count) {
        SDL_Window *main_window = windows->items[0].raw;
        SDL_SetWindowFullscreen(main_window, !(SDL_GetWindowFlags(main_window) & SDL_WINDOW_FULLSCREEN));
    }
}

double windows_refresh_rate(const Windows *windows) {
    const SDL_DisplayMode *mode =
        windows->count ? SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(windows->items[0].raw)) : NULL;
    return mode ? mode->refresh_rate : 0;
}
