// The commands of the panel's protocol: a verb, its numbers, and for some a name that runs to the end of the
// line.
#include "engine/live/panel.h"
#include "orrery/controls.h"
#include "orrery/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBERS = 8, MAX_SINGLE_STEPS = 1000 };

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

// Values can be changed after a run has failed, since one of them may be why it did. So these enter the
// simulation whatever its state.
static orr_status set_value(orr_sim *sim, void *setting) {
    return status_of(screen_set(sim, setting));
}

static orr_status apply(orr_sim *sim, void *screen) {
    return status_of(screen_apply(sim, screen));
}

static orr_status restore(orr_sim *sim, void *screen) {
    orr_sim_seed(sim, sim->first_screen.seed);
    return status_of(screen_restore(sim, screen));
}

static orr_status restore_cameras(orr_sim *sim, void *screen) {
    return status_of(screen_restore_cameras(sim, screen));
}

// Only a new copy of a simulation that has failed can start again. It takes over the values.
static void restart_if_failed(const Order *order) {
    if (orr_sim_failed(order->sim) && ask_host(order->panel, "reload")) {
        order->panel->restarts_next = true;
    }
}

static void restart_with(const Order *order, orr_status (*change)(orr_sim *sim, void *screen),
                         Screen screen) {
    if (sim_enter(order->sim, change, &screen) == ORR_OK) {
        restart_if_failed(order);
    }
}

static Screen home_screen(const Order *order) {
    return order->panel->host.resets_to_settings ? order->sim->first_screen : (Screen){0};
}

static void set(const Order *order) {
    sim_enter(order->sim, set_value, (void *)order->name);
}

static void act(const Order *order) {
    if (!strcmp(order->name, "reset")) {
        restart_with(order, restore, home_screen(order));
        return;
    }
    orr_sim_act(order->sim, order->name);
    if (!strcmp(order->name, "restart")) {
        restart_if_failed(order);
    }
}

static void preset(const Order *order) {
    restart_with(order, apply, (Screen){.preset = order->name});
}

static void defaults(const Order *order) {
    restart_with(order, restore, (Screen){0});
}

static void seed(const Order *order) {
    orr_sim_seed(order->sim, whole(order->numbers[0], UINT32_MAX));
    orr_sim_act(order->sim, "restart");
    restart_if_failed(order);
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
    Screen screen = home_screen(order);
    sim_enter(order->sim, restore_cameras, &screen);
}

static void density(const Order *order) {
    // A page may still show a canvas that the latest version has dropped.
    if (canvas(order) < orr_sim_canvas_count(order->sim)) {
        order->sim->views.items[canvas(order)].density = order->numbers[1];
    }
}

static void point(const Order *order) {
    orr_sim_point(order->sim, order->numbers[0], order->numbers[1], order->numbers[2] != 0);
}

static void press(const Order *order) {
    orr_sim_press(order->sim, canvas(order), order->numbers[1], order->numbers[2]);
}

static PointerEvent pointer_event(const Order *order) {
    const double *numbers = order->numbers;
    return (PointerEvent){.canvas = canvas(order),
                          .id = whole(numbers[1], UINT32_MAX),
                          .x = numbers[2],
                          .y = numbers[3],
                          .width = fmax(numbers[4], 1),
                          .height = fmax(numbers[5], 1),
                          .buttons = whole(numbers[6], UINT32_MAX),
                          .has_shift = numbers[7] != 0};
}

static void down(const Order *order) {
    PointerEvent event = pointer_event(order);
    gestures_down(&order->panel->gestures, order->sim, &event);
}

static void move(const Order *order) {
    PointerEvent event = pointer_event(order);
    gestures_move(&order->panel->gestures, order->sim, &event);
}

static void up(const Order *order) {
    PointerEvent event = pointer_event(order);
    gestures_up(&order->panel->gestures, order->sim, &event, false);
}

static void cancel(const Order *order) {
    PointerEvent event = pointer_event(order);
    gestures_up(&order->panel->gestures, order->sim, &event, true);
}

static void wheel(const Order *order) {
    gestures_wheel(order->sim, canvas(order), order->numbers[1]);
}

static void key(const Order *order) {
    if (!gestures_key(order->sim, canvas(order), order->name)) {
        panel_warn(order->panel, "the key `%s` does nothing", order->name);
    }
}

static void plot(const Order *order) {
    plots_add(&order->panel->plots, order->name);
}

static void unplot(const Order *order) {
    plots_remove(&order->panel->plots, order->name);
}

typedef struct Verb {
    const char *word;
    void (*carry_out)(const Order *order);
    int number_count;
    bool takes_name;
} Verb;

static const Verb VERBS[] = {
    {"set", set, 0, true},        {"act", act, 0, true},
    {"preset", preset, 0, true},  {"defaults", defaults, 0, false},
    {"seed", seed, 1, false},     {"pause", pause_run, 0, false},
    {"resume", resume, 0, false}, {"step", step, 0, false},
    {"pace", pace, 1, false},     {"orbit", orbit, 3, false},
    {"pan", pan, 3, false},       {"zoom", zoom, 2, false},
    {"home", home, 0, false},     {"point", point, 3, false},
    {"press", press, 3, false},   {"down", down, 8, false},
    {"move", move, 8, false},     {"up", up, 8, false},
    {"cancel", cancel, 8, false}, {"wheel", wheel, 2, false},
    {"key", key, 1, true},        {"density", density, 2, false},
    {"plot", plot, 0, true},      {"unplot", unplot, 0, true},
};

// Leaves the order's name at what follows the numbers.
static bool read_numbers(Order *order, const Verb *verb) {
    for (int i = 0; i < verb->number_count; i++) {
        char *end;
        order->numbers[i] = strtod(order->name, &end);
        if (end == order->name || !(fabs(order->numbers[i]) <= UINT32_MAX)) {
            return false;
        }
        order->name = end + (*end == ' ');
    }
    return verb->takes_name || !order->name[strspn(order->name, " ")];
}

static const Verb *find_verb(const char *word, size_t length) {
    for (const Verb *verb = VERBS; verb < VERBS + COUNT_OF(VERBS); verb++) {
        if (strlen(verb->word) == length && !strncmp(verb->word, word, length)) {
            return verb;
        }
    }
    return NULL;
}

static void run_command(orr_panel *panel, const char *line) {
    size_t length = strcspn(line, " ");
    const Verb *verb = find_verb(line, length);
    if (!verb) {
        if (!ask_host(panel, line)) {
            panel_warn(panel, "there is no command `%.*s`", (int)length, line);
        }
        return;
    }
    Order order = {.panel = panel, .sim = panel->sim, .name = line + length + (line[length] == ' ')};
    panel->verb = verb->word;
    if (!read_numbers(&order, verb)) {
        panel_warn(panel, "the command `%s` takes %d number%s", verb->word, verb->number_count,
                   verb->number_count == 1 ? "" : "s");
    } else if (order.sim) {
        verb->carry_out(&order);
        panel_take_messages(panel, order.sim);
        panel->picture_version++;
    }
    panel->verb = NULL;
}

void panel_run_commands(orr_panel *panel) {
    // They wait for the first simulation, so that a page can restore its values before the first step.
    if (!panel->sim && panel->next) {
        return;
    }
    for (size_t at = 0; at < panel->command_bytes; at += strlen(panel->commands + at) + 1) {
        if (panel->commands[at]) {
            run_command(panel, panel->commands + at);
        }
    }
    panel->command_bytes = 0;
}

typedef struct Restoring {
    const Plots *plots;
    const char *commands;
} Restoring;

static orr_status write_restoring(orr_sim *sim, void *context) {
    Restoring *restoring = context;
    Screen screen = screen_describe(sim);
    Text text = {.arena = &sim->core.scratch};
    text_addf(&text, "defaults\nseed %u\n%s%s\n", screen.seed, screen.preset ? "preset " : "",
              screen.preset ? screen.preset : "");
    for (size_t i = 0; i < screen.settings.count; i++) {
        text_addf(&text, "set %s\n", screen.settings.items[i]);
    }
    for (size_t i = 0; i < restoring->plots->count; i++) {
        text_addf(&text, "plot %s\n", restoring->plots->items[i].name);
    }
    restoring->commands = text_string(&text);
    return ORR_OK;
}

const char *orr_panel_restoring_commands(orr_panel *panel) {
    Restoring restoring = {&panel->plots, ""};
    if (panel->sim) {
        sim_enter(panel->sim, write_restoring, &restoring);
    }
    return restoring.commands;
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
