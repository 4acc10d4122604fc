#include "commands/commands.h"
#include "session.h"

static const Option option_browser = {"--browser", NULL, NULL, "Also refuse what a browser would", false};
static const Option option_no_device = {"--no-device", NULL, NULL,
                                        "Skip compiling the shaders, for a machine with no driver", false};

static Exit run(const Arguments *arguments) {
    Session session = {0};
    orr_gpu *gpu = NULL;
    bool on_device = !argument(arguments, &option_no_device);
    bool ok =
        session_find(&session, arguments->operands[0]) &&
        session_load(&session, arguments,
                     (orr_sim_desc){.for_browser = argument(arguments, &option_browser)}) &&
        (!on_device || session_start(&session, arguments, &gpu, (orr_start_desc){.compile_only = true}));
    if (argument(arguments, &option_json)) {
        print_json(session_json(&session, ok));
    } else if (ok) {
        printf("%s: no errors%s\n", arguments->operands[0], on_device ? "" : " (shaders not compiled)");
    }
    session_end(&session);
    orr_gpu_destroy(gpu);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command command_check = {
    .name = "check",
    .operand = "SIM",
    .summary = "Report every error, without running",
    .details =
        "Checks the schema and the shaders, then has the device compile them. Warnings do not fail it.",
    .options = OPTIONS(&option_set, &option_preset, &option_load, &option_browser, &option_no_device,
                       &option_json, DEVICE_OPTIONS),
    .examples =
        EXAMPLES({"my-sim", "Check a folder"}, {"my-sim --json", "The same, for an editor or a program"}),
    .run = run,
};
