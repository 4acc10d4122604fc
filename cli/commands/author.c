#include "commands/author.h"

#include "commands/commands.h"
#include "program.h"
#include "session.h"

static bool parse_switch(Value *value) {
    value->whole = !strcmp(value->text, "on");
    return value->whole || !strcmp(value->text, "off");
}

static const ValueType type_switch = {"on or off", parse_switch};

const Option option_author_out = {"--out", "DIR", &type_text, "The new folder (required)", false};
const Option option_endpoint = {"--endpoint", "URL", &type_text,
                                "The service's base, ending in /v1 or the like (required)", false};
const Option option_model = {"--model", "NAME", &type_text, "The model to ask (required)", false};
const Option option_key_variable = {"--key-env", "NAME", &type_text,
                                    "The variable that holds the key (default ORRERY_API_KEY)", false};
const Option option_rounds = {"--rounds", "N", &type_count, "Give up after N replies (default 10)", false};
const Option option_auto_review = {"--auto-review", "on|off", &type_switch,
                                   "Have the model judge a clean run, and write its article (default on)",
                                   false};
const Option option_images = {"--images", "on|off", &type_switch,
                              "Show it the picture, if it takes images (default on)", false};
const Option option_trial_frames = {"--frames", "N", &type_count,
                                    "The length of each trial run (default 180)", false};
const Option option_timeout = {"--timeout", "SECONDS", &type_duration,
                               "How long to wait for each reply (default 600)", false};

static Exit run(const Arguments *arguments) {
    program_hand_over("orrery-author", arguments);
    fputs("error: this build of Orrery was made without libcurl, and cannot reach a model\n", stderr);
    return EXIT_FAILED;
}

const Command command_author = {
    .name = "author",
    .operand = "DESCRIPTION",
    .summary = "Have a language model write and repair a simulation",
    .details = "Any OpenAI-compatible chat service will do. The model is handed its errors until the "
               "simulation runs.",
    .options =
        OPTIONS(&option_author_out, &option_endpoint, &option_model, &option_key_variable, &option_rounds,
                &option_auto_review, &option_images, &option_trial_frames, &option_timeout, DEVICE_OPTIONS),
    .examples = EXAMPLES(
        {"\"A double pendulum with a trail\" --out double --endpoint http://localhost:11434/v1 --model NAME",
         "Ask a model that Ollama serves on this computer"}),
    .run = run,
};
