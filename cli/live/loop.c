// The frames of a live run, and what is seen to between them.
#include "live/live.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

#define USUAL_RATE 60.0
// How often the pages are told the state and the files are looked at.
#define ATTEND_SECONDS 0.04
// An editor's save is several steps, such as a rename and a write, which come closer together than this.
enum { SAVE_GAP_MILLISECONDS = 15, MAX_SAVE_GAPS = 20 };
#define COLLECT_SECONDS 0.0005
enum { ENDING_SECONDS = 10 };

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    (void)number;
    if (!interrupted) {
        alarm(ENDING_SECONDS);
    }
    interrupted = 1;
}

// A shader that never ends cannot be cancelled, so waiting for it would keep Ctrl-C from working.
static void give_up(int number) {
    static const char message[] = "error: the device did not finish its work; a shader may never end\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILED);
}

void live_catch_signals(void) {
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
}

static bool is_ending(const Live *live) {
    return interrupted || live->wants_to_end;
}

static void publish(Live *live, size_t channel, const char *json) {
    if (json) {
        hub_publish(live->hub, channel, json, strlen(json));
    }
}

static void take_input(Live *live) {
    live->wants_to_end |= !live->video && !windows_take_input(&live->windows, live->panel);
    hub_deliver_commands(live->hub, live->panel);
    hub_answer_questions(live->hub, live->panel);
}

// Also while one long step is running.
static void attend(Live *live) {
    if (seconds_now() - live->attended_at < ATTEND_SECONDS) {
        return;
    }
    live->attended_at = seconds_now();
    take_input(live);
    bool has_new_data = false;
    for (int gaps = 0; gaps < MAX_SAVE_GAPS && watch_look(&live->watch, &has_new_data); gaps++) {
        live->wants_reload = true;
        SDL_Delay(SAVE_GAP_MILLISECONDS);
    }
    if (has_new_data) {
        orr_panel_note_new_data(live->panel);
        live_announce(live, "a data file has changed, so the run starts again");
    }
    if (hub_has_pages(live->hub)) {
        publish(live, CHANNEL_STATE, orr_panel_state(live->panel));
    }
}

static bool follow_new_version(Live *live, const orr_sim *sim) {
    if (live->described) {
        live_note(live, "reloaded");
    }
    live->described = orr_panel_description_version(live->panel);
    publish(live, CHANNEL_DESCRIPTION, orr_panel_description(live->panel));
    if (live->video || !sim || windows_follow(&live->windows, live->gpu, sim)) {
        return true;
    }
    char *text = format_text("cannot open a window: %s", SDL_GetError());
    session_report(&live->session,
                   &(orr_message){.text = text,
                                  .mend =
                                      "choose another device with --gpu, or use `orrery serve`, which needs "
                                      "no window"});
    free(text);
    return false;
}

static void draw(Live *live, orr_sim *sim) {
    uint32_t version = orr_panel_picture_version(live->panel);
    if (live->video) {
        video_collect(live->video);
        video_capture(live->video, sim, version);
    } else {
        windows_draw(&live->windows, live->gpu, sim, version);
    }
    if (live->wants_screenshot) {
        screenshot_save(live, sim);
    }
}

bool live_frame(Live *live) {
    take_input(live);
    while (orr_panel_advance(live->panel) == ORR_WAITING) {
        if (is_ending(live)) {
            return true;
        }
        orr_gpu_wait(live->gpu);
        if (live->video) {
            video_collect(live->video);
        }
        attend(live);
    }
    orr_sim *sim = orr_panel_sim(live->panel);
    if (live->described != orr_panel_description_version(live->panel) && !follow_new_version(live, sim)) {
        return false;
    }
    if (sim) {
        draw(live, sim);
    } else if (live->wants_screenshot) {
        live_announce(live, "a run that has stopped has no picture to save; restart it first");
    }
    live->wants_screenshot = false;
    return true;
}

// Keeps to the display's rate also where nothing is being shown, or the driver does not wait for it.
static void rest(Live *live) {
    double rate = windows_refresh_rate(&live->windows);
    double period;
    if (orr_panel_is_hurrying(live->panel)) {
        period = 0;
    } else {
        period = 1 / (rate > 0 ? rate : USUAL_RATE);
    }
    live->next_frame = fmax(live->next_frame + period, seconds_now());
    while (seconds_now() < live->next_frame) {
        bool is_collecting = live->video && video_collect(live->video);
        double left = live->next_frame - seconds_now();
        SDL_DelayNS((uint64_t)(fmax(0, is_collecting ? fmin(left, COLLECT_SECONDS) : left) * 1e9));
    }
}

// A driver's reset may have nothing to do with this run, which then starts again on a new device. A second
// loss is likely to be its own doing, and each reset disturbs every program on that GPU.
static bool recover(Live *live) {
    if (!orr_gpu_error(live->gpu) || live->is_loss_counted) {
        return true;
    }
    if (live->losses++) {
        live->is_loss_counted = true;
        live_announce(live, "the device was lost again; save or restart to open another");
        return true;
    }
    if (!live_load(live)) {
        return false;
    }
    live_announce(live, "the device was lost; started again on a new one");
    return true;
}

bool live_loop(Live *live) {
    bool is_sound = true;
    while (is_sound && !is_ending(live)) {
        attend(live);
        if (live->wants_reload) {
            live->wants_reload = live->is_loss_counted = false;
            live->losses = 0;
            is_sound = live_load(live);
        } else {
            rest(live);
        }
        is_sound = is_sound && live_frame(live) && recover(live);
    }
    return is_sound;
}
