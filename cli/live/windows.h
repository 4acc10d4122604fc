// A window for each canvas. What the user does in them becomes commands for the panel.
#pragma once

#include "common.h"

#include <SDL3/SDL.h>

typedef struct Window {
    SDL_Window *raw;
    SDL_MetalView metal_view;
    orr_surface *surface;
    uint32_t version; // of the picture that it shows; 0 if it needs another
} Window;

// Start one as (Windows){0}.
typedef struct Windows {
    Window *items; // by canvas
    size_t count;
    SDL_MouseButtonFlags buttons; // that are held
} Windows;

// Connects to the display. This and windows_follow return false with the reason in SDL_GetError.
bool windows_connect(void);
// Opens, closes and names windows to match the simulation's canvases.
bool windows_follow(Windows *windows, orr_gpu *gpu, const orr_sim *sim);

// Destroys the windows' surfaces, which must go before their device. windows_follow makes new ones.
void windows_drop_surfaces(Windows *windows);
void windows_close(Windows *windows);

// Draws each visible window that does not yet show this version of the pictures.
void windows_draw(Windows *windows, orr_gpu *gpu, orr_sim *sim, uint32_t version);
void windows_toggle_full_screen(Windows *windows);
// The refresh rate of the main window's display, in hertz; 0 if it does not say.
double windows_refresh_rate(const Windows *windows);

// Passes on the waiting events as commands. Returns false once the user has closed the main window.
bool windows_take_input(Windows *windows, orr_panel *panel);
