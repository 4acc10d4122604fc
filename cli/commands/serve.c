#include "commands/commands.h"
#include "commands/live_options.h"

const Command command_serve = {
    .name = "serve",
    .operand = "SIM",
    .summary = "Run a simulation with no window, and show it in a browser",
    .details =
        "Prints the address of a page with the picture and the control panel. It can be reached only from\n"
        "this machine, or through an SSH tunnel. Saving one of the simulation's files reloads it.",
    .options = OPTIONS(LOAD_OPTIONS, &option_size, &option_port, DEVICE_OPTIONS),
    .examples = EXAMPLES({"my-sim", "On any free port"},
                         {"my-sim --port 8000", "For `ssh -L 8000:127.0.0.1:8000 SERVER`"}),
    .run = live_hand_over,
};
