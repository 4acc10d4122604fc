#include "commands/live_options.h"

#include "program.h"

#include <errno.h>

const Option option_port = {"--port", "N", &type_port, "The control panel's port (default: any free one)",
                            false};
const Option option_no_browser = {"--no-browser", NULL, NULL, "Print the panel's address without opening it",
                                  false};

static bool is_among(const Option *option, const Option *const *options) {
    while (*options && *options != option) {
        options++;
    }
    return *options;
}

bool live_options_suit(const Arguments *arguments, bool is_live) {
    for (size_t i = 0; i < arguments->value_count; i++) {
        const Option *option = arguments->values[i].option;
        if (!is_among(option, OPTIONS(LOAD_OPTIONS, DEVICE_OPTIONS, &option_size)) &&
            is_among(option, OPTIONS(&option_port, &option_no_browser)) != is_live) {
            usage_error(arguments->command, NULL,
                        is_live ? "%s belongs to a batch run, which needs --frames N"
                                : "%s belongs to a run in a window, which has no --frames",
                        option->name);
            return false;
        }
    }
    return true;
}

Exit live_hand_over(const Arguments *arguments) {
    if (!live_options_suit(arguments, true)) {
        return EXIT_USAGE;
    }
    program_hand_over("orrery-live", arguments);
    fprintf(
        stderr,
        "error: cannot start orrery-live, which belongs beside this program: %s\n"
        "mend: build it with `make`, or run in batch, as in `orrery run %s --frames 120 --png picture.png`\n",
        strerror(errno), arguments->operands[0]);
    return EXIT_FAILED;
}
