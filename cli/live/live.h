// A run that follows the real clock, with a control panel, and a window or else a stream of pictures.
#pragma once

#include "live/server.h"
#include "live/video.h"
#include "live/watch.h"
#include "live/windows.h"
#include "session.h"

typedef struct Live {
    const Arguments *arguments;
    Session session; // its simulations belong to the panel
    orr_gpu *gpu;
    orr_panel *panel;
    Watch watch;
    Hub *hub;
    Server *server;
    Video *video; // NULL where there are windows
    Windows windows;

    uint32_t described;             // the description's version, as last published
    double attended_at, next_frame; // by seconds_now
    unsigned losses;                // of the device, since the user last saved or restarted
    bool is_loss_counted;           // of the present device
    bool wants_reload, wants_screenshot, wants_to_end;
} Live;

// Loads the folder, and hands it to the panel. Returns false if there is no device to run it on.
bool live_load(Live *live);
void live_open_browser(Live *live);
// Writes a line in the terminal and in the panel's log.
void live_note(Live *live, const char *text);
// Writes such a line, and also shows it as a notice in the panel.
void live_announce(Live *live, const char *format, ...) PRINTF_LIKE(2);

// From now on, Ctrl-C ends the run in good order.
void live_catch_signals(void);
// Runs and shows one frame. Returns false after reporting what ends the run.
bool live_frame(Live *live);
// Runs frames until the user ends the run. Returns false after reporting whatever else ended it.
bool live_loop(Live *live);

// Saves each canvas in the working folder, under a name that no file has.
void screenshot_save(Live *live, orr_sim *sim);
