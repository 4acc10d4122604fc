#include "sweep/runner.h"

#include "batch/batch.h"
#include "batch/progress.h"

#include <inttypes.h>

const Option option_vary = {"--vary", "NAME=VALUES", &type_assignment,
                            "A parameter, top-level number or `seed`, and its values", true};
const Option option_table = {"--out", "FILE", &type_text,
                             "The CSV table; an unfinished one is taken up again", false};

bool runner_usage_is_right(const Arguments *arguments) {
    const char *missing = NULL;
    if (!argument(arguments, &option_vary)) {
        missing = "--vary NAME=VALUES";
    } else if (!argument(arguments, &option_table)) {
        missing = "--out FILE.csv";
    } else if (!argument(arguments, &option_frames) && !argument(arguments, &option_until)) {
        missing = "--frames N or --until CONDITION";
    }
    if (missing) {
        usage_error(arguments->command, NULL, "`sweep` needs %s", missing);
        return false;
    }
    FOR_EACH_ARGUMENT(vary, arguments, &option_vary) {
        const char *problem = orr_sweep_check_values(vary->rest);
        if (problem) {
            usage_error(arguments->command, NULL, "in `%s`, %s", vary->text, problem);
            return false;
        }
    }
    return true;
}

// "frames 100; dt 0.5"
static char *spell_protocol(const Arguments *arguments) {
    char *protocol = format_text("%s", "");
    for (const Option *const *option = OPTIONS(&option_frames, &option_until, &option_dt, &option_find_nan);
         *option; option++) {
        const char *text = argument_text(arguments, *option);
        if (text) {
            extend_text(&protocol, "%s%s%s%s", *protocol ? "; " : "", (*option)->name + 2, *text ? " " : "",
                        text);
        }
    }
    return protocol;
}

// Every load would warn of the same places again.
static bool check_loaded(Runner *runner, Session *session) {
    for (const orr_message *message; (message = orr_sim_next_message(session->sim));) {
        char *place = format_text("%s:%u:%u", message->file ? message->file : message->text, message->line,
                                  message->column);
        if (message->severity == ORR_ERROR || !json_object_get(runner->warned, place)) {
            json_object_set_new_nocheck(runner->warned, place, json_null());
            session_pass_on(session, message);
        }
        free(place);
    }
    return !orr_sim_failed(session->sim);
}

static orr_sweep *create_sweep(orr_sim *model, const Arguments *arguments) {
    const char **vary = NULL;
    size_t count = 0;
    FOR_EACH_ARGUMENT(value, arguments, &option_vary) {
        APPEND(vary, count, value->text);
    }
    char *protocol = spell_protocol(arguments);
    orr_sweep *sweep = orr_sweep_create(model, &(orr_sweep_desc){vary, count, protocol});
    free(protocol);
    free(vary);
    return sweep;
}

bool runner_open(Runner *runner) {
    Session *model = &runner->model;
    runner->warned = must_have(json_object());
    if (!session_find(model, runner->arguments->operands[0])) {
        return false;
    }
    model->sim = session_open(model, runner->arguments, (orr_sim_desc){0});
    const char *until = argument_text(runner->arguments, &option_until);
    if (check_loaded(runner, model) &&
        orr_sim_check_output(model->sim, argument_text(runner->arguments, &option_table)) == ORR_OK &&
        (!until || orr_condition_create(model->sim, until, option_until.name))) {
        runner->sweep = create_sweep(model->sim, runner->arguments);
    }
    return session_check(model, runner->sweep ? ORR_OK : ORR_FAILED);
}

bool runner_ready(Runner *runner) {
    if (runner->gpu && orr_gpu_error(runner->gpu)) {
        orr_sim_destroy(runner->earlier);
        runner->earlier = NULL;
    }
    return session_ready_gpu(&runner->model, runner->arguments, &runner->gpu, true);
}

// With the file's name but not its folder, which may differ from node to node.
static char *first_error(const Session *session) {
    size_t index;
    json_t *message;
    json_array_foreach(session->messages, index, message) {
        const char *file = json_string_value(json_object_get(message, "file"));
        const char *text = json_string_value(json_object_get(message, "message"));
        if (strcmp(json_string_value(json_object_get(message, "severity")), "error") != 0) {
            continue;
        }
        if (!file || !strcmp(file, option_until.name)) {
            return format_text("%s", text);
        }
        return format_text("%s:%d:%d: %s", strrchr(file, '/') ? strrchr(file, '/') + 1 : file,
                           (int)json_integer_value(json_object_get(message, "line")),
                           (int)json_integer_value(json_object_get(message, "column")), text);
    }
    return format_text("the run failed");
}

const char *runner_run(Runner *runner, uint64_t run) {
    Session session = {.sim = must_have(orr_sweep_load(runner->sweep, run))};
    bool is_loaded = check_loaded(runner, &session);
    bool ok = is_loaded &&
              session_start(&session, runner->arguments, &runner->gpu,
                            (orr_start_desc){.reusing = runner->earlier}) &&
              batch_run(&session, runner->arguments) == BATCH_DONE;
    char *error = ok ? NULL : first_error(&session);
    if (!ok) {
        progress_erase();
        const char *values = must_have((void *)orr_sweep_describe(runner->sweep, run));
        fprintf(stderr, "note: run %" PRIu64 " failed, with %s\n", run, values);
    }
    const char *row =
        orr_sweep_row(runner->sweep, &(orr_sweep_result){run, session.sim, session.frames, error});
    free(error);
    if (is_loaded) {
        orr_sim *spent = runner->earlier;
        runner->earlier = session.sim;
        session.sim = spent;
    }
    session_end(&session);
    return must_have((void *)row);
}

void runner_close(Runner *runner) {
    orr_sim_destroy(runner->earlier);
    session_end(&runner->model);
    orr_gpu_destroy(runner->gpu);
    json_decref(runner->warned);
}
