// What the panel asks of its host: time, files, a device, and the commands that reach outside the simulation.
#include "live/live.h"

#include "batch/batch.h"

static void print_line(const char *text) {
    print_plain(stderr, text);
    fputc('\n', stderr);
}

void live_note(Live *live, const char *text) {
    print_line(text);
    orr_panel_log(live->panel, text);
}

void live_announce(Live *live, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    print_line(text);
    orr_panel_notify(live->panel, text);
    free(text);
}

void live_open_browser(Live *live) {
    char *url = server_ticket_url(live->server);
    if (!SDL_OpenURL(url)) {
        fprintf(stderr, "note: cannot start a browser (%s); open the address above yourself\n",
                SDL_GetError());
    }
    free(url);
}

static void print_message(void *context, const orr_message *message) {
    (void)context;
    fputs(message->formatted, stderr);
}

static bool obey(void *context, const char *command) {
    Live *live = context;
    if (!strcmp(command, "reload")) {
        live->wants_reload = true;
    } else if (!strcmp(command, "screenshot")) {
        live->wants_screenshot = true;
    } else if (!strcmp(command, "quit")) {
        live->wants_to_end = true;
    } else if (!strcmp(command, "fullscreen") && !live->video) {
        windows_toggle_full_screen(&live->windows);
    } else if (!strcmp(command, "panel") && !live->video) {
        live_open_browser(live);
    } else {
        return false;
    }
    return true;
}

static void retire(void *context) {
    Live *live = context;
    if (live->video) {
        video_abandon(live->video);
    }
}

// A lost device takes its panel and surfaces with it.
static bool ready_panel(Live *live) {
    if (live->panel && !orr_gpu_error(live->gpu)) {
        return true;
    }
    char *restoring = format_text("%s", live->panel ? orr_panel_restoring_commands(live->panel) : "");
    orr_panel_destroy(live->panel);
    live->panel = NULL;
    live->described = 0;
    windows_drop_surfaces(&live->windows);
    if (session_ready_gpu(&live->session, live->arguments, &live->gpu, true)) {
        live->panel = must_have(orr_panel_create(&(orr_panel_desc){.gpu = live->gpu,
                                                                   .now = seconds_now_for,
                                                                   .message = print_message,
                                                                   .command = obey,
                                                                   .retire = retire,
                                                                   .context = live}));
        orr_panel_command(live->panel, restoring);
    }
    free(restoring);
    return live->panel;
}

bool live_load(Live *live) {
    if (!ready_panel(live)) {
        return false;
    }
    FOR_EACH_ARGUMENT(load, live->arguments, &option_load) {
        watch_add_data(&live->watch, load->rest);
    }
    orr_sim *sim = session_open(&live->session, live->arguments,
                                (orr_sim_desc){.files = watch_files(&live->watch, live->session.path)});
    const Value *size = argument(live->arguments, &option_size);
    if (size && orr_sim_resize(sim, 0, (uint32_t)size->x, (uint32_t)size->y) != ORR_OK &&
        !orr_sim_failed(sim)) {
        live->session.sim = sim;
        return session_check(&live->session, ORR_FAILED);
    }
    orr_panel_load(live->panel, sim);
    return true;
}
