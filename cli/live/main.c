// orrery-live, to which `orrery` hands over its live runs, so that batch runs need no display or web
// libraries.
#include "commands/commands.h"
#include "commands/live_options.h"
#include "live/live.h"
#include "program.h"

#include <errno.h>

static Exit explain_no_display(Live *live) {
    const char *name = live->arguments->operands[0];
    char *mend = format_text("watch it in a browser with `orrery serve %s`, or run it in batch with "
                             "`orrery run %s --frames 120 --png picture.png`",
                             name, name);
    session_report(&live->session,
                   &(orr_message){.text = "there is no display to open a window on", .mend = mend});
    free(mend);
    return EXIT_USAGE;
}

static bool start_server(Live *live) {
    const Value *given = argument(live->arguments, &option_port);
    uint16_t port = given ? (uint16_t)given->whole : 0;
    live->server = server_start(live->hub, port, live->video);
    return live->server ||
           session_fail(&live->session, NULL, "cannot serve the panel on port %u: %s", port, strerror(errno));
}

static void announce(Live *live) {
    char *url = server_url(live->server);
    puts(url);
    fflush(stdout);
    free(url);
    if (live->video) {
        unsigned port = server_port(live->server);
        fprintf(stderr,
                "Open that address to see the simulation. Ctrl-C ends it.\n"
                "From another machine, first run there: ssh -N -L %u:127.0.0.1:%u THIS-MACHINE\n",
                port, port);
        return;
    }
    fputs(
        "That address is the control panel. Keys in the window: Space pause, . step, R restart, H reset the "
        "view,\nS screenshot, F full screen, P panel, Q quit.\n",
        stderr);
    if (!argument(live->arguments, &option_no_browser)) {
        live_open_browser(live);
    }
}

// A first version that cannot start ends the run. Whatever goes wrong after that can be mended while it
// waits.
static bool start(Live *live) {
    if (!start_server(live) || !live_load(live) || !live_frame(live)) {
        return false;
    }
    return orr_panel_description_version(live->panel) > 0;
}

static Exit run_live(const Arguments *arguments, bool has_windows) {
    Live live = {.arguments = arguments, .hub = hub_create()};
    live.video = has_windows ? NULL : video_start(live.hub);
    live_catch_signals();
    Exit status = EXIT_FAILED;
    bool found = session_find(&live.session, arguments->operands[0]);
    if (found && has_windows && !windows_connect()) {
        status = explain_no_display(&live);
    } else if (found && start(&live)) {
        announce(&live);
        status = live_loop(&live) ? EXIT_DONE : EXIT_FAILED;
    }
    orr_panel_destroy(live.panel);
    if (live.video) {
        video_stop(live.video);
    }
    if (live.server) {
        server_stop(live.server);
    }
    hub_destroy(live.hub);
    session_end(&live.session);
    watch_release(&live.watch);
    // The driver may still speak to the display as it closes.
    windows_drop_surfaces(&live.windows);
    orr_gpu_destroy(live.gpu);
    windows_close(&live.windows);
    return status;
}

static Exit run(const Arguments *arguments) {
    return run_live(arguments, true);
}

static Exit serve(const Arguments *arguments) {
    return run_live(arguments, false);
}

int main(int count, char **words) {
    (void)count;
    Command live_run = command_run, live_serve = command_serve;
    live_run.run = run;
    live_serve.run = serve;
    return program_main((const Command *const[]){&live_run, &live_serve, NULL}, words);
}
