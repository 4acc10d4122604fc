// The commands of the panel's protocol: a verb, then either numbers or a name that runs to the end of the
// line.
#include "engine/panel.h"

#include "orrery/controls.h"
#include "orrery/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBERS = 3, TAKES_NAME = -1, MAX_SINGLE_STEPS = 1000 };

typedef struct Order {
    orr_panel *panel;
    orr_sim *sim;
    const char *name;
    double numbers[MAX_NUMBERS];
} Order;

static uint32_t whole(double number, uint32_t most) {
    return (uint32_t)fmin(fmax(number, 0), most);
}

static size_t canvas(const Order *order) {
    return whole(order->numbers[0], UINT32_MAX);
}

static bool ask_host(const orr_panel *panel, const char *command) {
    return panel->host.command && panel->host.command(panel->host.context, command);
}

static void set(const Order *order) {
    orr_sim_set_text(order->sim, order->name);
}

// Only a new copy of a simulation that has failed can start again.
static void act(const Order *order) {
    const char *again = !strcmp(order->name, "restart") ? "restart"
                        : !strcmp(order->name, "reset") ? "reset"
                                                        : NULL;
    if (!orr_sim_failed(order->sim)) {
        orr_sim_act(order->sim, order->name);
    } else if (again && ask_host(order->panel, "reload")) {
        order->panel->action_after_load = again;
    }
}

static void preset(const Order *order) {
    orr_sim_apply_preset(order->sim, order->name);
}

static void pause_run(const Order *order) {
    orr_sim_pause(order->sim, true);
}

static void resume(const Order *order) {
    orr_sim_pause(order->sim, false);
    order->panel->loop.single_steps = 0;
}

static void step(const Order *order) {
    pause_run(order);
    order->panel->loop.single_steps += order->panel->loop.single_steps < MAX_SINGLE_STEPS;
}

static void pace(const Order *order) {
    order->panel->loop.pace = whole(order->numbers[0], PACE_FASTEST);
}

static void orbit(const Order *order) {
    orr_sim_orbit(order->sim, canvas(order), order->numbers[1], order->numbers[2]);
}

static void pan(const Order *order) {
    orr_sim_pan(order->sim, canvas(order), order->numbers[1], order->numbers[2]);
}

static void zoom(const Order *order) {
    orr_sim_zoom(order->sim, canvas(order), order->numbers[1]);
}

static void home(const Order *order) {
    views_forget_cameras(order->sim);
}

static void point(const Order *order) {
    orr_sim_point(order->sim, order->numbers[0], order->numbers[1], order->numbers[2] != 0);
}

static void press(const Order *order) {
    orr_sim_press(order->sim, canvas(order), order->numbers[1], order->numbers[2]);
}

static void plot(const Order *order) {
    plots_add(order->panel, order->name);
}

static void unplot(const Order *order) {
    plots_remove(order->panel, order->name);
}

static const struct {
    const char *verb;
    int number_count;
    void (*carry_out)(const Order *order);
} VERBS[] = {
    {"set", TAKES_NAME, set}, {"act", TAKES_NAME, act},   {"preset", TAKES_NAME, preset},
    {"pause", 0, pause_run},  {"resume", 0, resume},      {"step", 0, step},
    {"pace", 1, pace},        {"orbit", 3, orbit},        {"pan", 3, pan},
    {"zoom", 2, zoom},        {"home", 0, home},          {"point", 3, point},
    {"press", 3, press},      {"plot", TAKES_NAME, plot}, {"unplot", TAKES_NAME, unplot},
};

static bool read_numbers(Order *order, int count) {
    const char *at = order->name;
    for (int i = 0; i < count; i++) {
        char *end;
        order->numbers[i] = strtod(at, &end);
        if (end == at || !(fabs(order->numbers[i]) <= 1e9)) {
            return false;
        }
        at = end;
    }
    return !at[strspn(at, " ")];
}

static void run_command(orr_panel *panel, const char *line) {
    size_t length = strcspn(line, " ");
    Order order = {.panel = panel, .sim = panel->sim, .name = line + length + (line[length] == ' ')};
    for (size_t i = 0; i < COUNT_OF(VERBS); i++) {
        int count = VERBS[i].number_count;
        if (strlen(VERBS[i].verb) != length || strncmp(VERBS[i].verb, line, length) != 0) {
            continue;
        }
        if (count != TAKES_NAME && !read_numbers(&order, count)) {
            panel_warn(panel, "the command `%s` takes %d number%s", VERBS[i].verb, count,
                       count == 1 ? "" : "s");
        } else if (order.sim) {
            VERBS[i].carry_out(&order);
            panel->picture_version++;
        }
        return;
    }
    if (!ask_host(panel, line)) {
        panel_warn(panel, "there is no command `%.*s`", (int)length, line);
    }
}

void panel_run_commands(orr_panel *panel) {
    for (size_t at = 0; at < panel->command_bytes; at += strlen(panel->commands + at) + 1) {
        if (panel->commands[at]) {
            run_command(panel, panel->commands + at);
        }
    }
    panel->command_bytes = 0;
    panel_take_messages(panel, panel->sim);
}

bool orr_panel_command(orr_panel *panel, const char *commands) {
    size_t size = strlen(commands) + 1;
    if (size > sizeof panel->commands - panel->command_bytes) {
        return false;
    }
    // Any control character ends a command, so that none can come back out in a message to a terminal.
    for (size_t i = 0; i < size; i++) {
        panel->commands[panel->command_bytes++] =
            (char)((unsigned char)commands[i] < ' ' ? '\0' : commands[i]);
    }
    return true;
}
