#include "batch/batch.h"
#include "commands/commands.h"

#include <inttypes.h>
#include <sys/stat.h>

static const Option option_age = {"--age", "N", &type_seed, "Dump the state of N swaps ago (default 0)",
                                  false};

// Whole numbers stay whole, unless one is too large for that.
static json_t *origin_of(const orr_checkpoint *checkpoint) {
    const char *text = orr_checkpoint_origin_json(checkpoint);
    json_t *origin = json_loads(text, 0, NULL);
    return must_have(origin ? origin : json_loads(text, JSON_DECODE_INT_AS_REAL, NULL));
}

static void print_summary(const orr_checkpoint *checkpoint) {
    json_t *origin = origin_of(checkpoint);
    const char *name = json_string_value(json_object_get(origin, "simulation"));
    print_plain(stdout, name ? name : "");
    printf(": frame %.0f, time %g, seed %.0f; format %" PRIu32 "\n",
           json_number_value(json_object_get(origin, "frame")),
           json_number_value(json_object_get(origin, "time")),
           json_number_value(json_object_get(origin, "seed")), orr_checkpoint_format(checkpoint));
    json_decref(origin);
    const orr_array *array;
    for (size_t i = 0; (array = orr_checkpoint_array(checkpoint, i)); i++) {
        char *line = format_text("  %-16s %-24s %s", array->name, array->type, array->shape);
        if (array->states > 1) {
            extend_text(&line, ", %" PRIu32 " states", array->states);
        }
        print_plain(stdout, line);
        putchar('\n');
        free(line);
    }
}

static json_t *describe(const orr_checkpoint *checkpoint) {
    json_t *arrays = json_array();
    const orr_array *array;
    for (size_t i = 0; (array = orr_checkpoint_array(checkpoint, i)); i++) {
        json_array_append_new(arrays,
                              json_pack("{so so so so sI sI}", "name", json_text(array->name), "type",
                                        json_text(array->type), "descr", json_text(array->descr), "shape",
                                        json_text(array->shape), "bytes", (json_int_t)array->size, "states",
                                        (json_int_t)array->states));
    }
    return json_pack("{sI so so}", "format", (json_int_t)orr_checkpoint_format(checkpoint), "origin",
                     origin_of(checkpoint), "arrays", arrays);
}

// Once the earlier ones have been written, so that they can be told by what they are.
static bool repeats_a_file(const Arguments *arguments, const Value *dump) {
    struct stat own, other;
    bool repeats = false;
    FOR_EACH_ARGUMENT(earlier, arguments, &option_dump) {
        repeats |= earlier < dump && !stat(dump->rest, &own) && S_ISREG(own.st_mode) &&
                   !stat(earlier->rest, &other) && own.st_dev == other.st_dev && own.st_ino == other.st_ino;
    }
    return repeats;
}

static bool read_arrays(Session *session, orr_checkpoint *checkpoint, const Arguments *arguments) {
    const Value *age = argument(arguments, &option_age);
    FOR_EACH_ARGUMENT(dump, arguments, &option_dump) {
        if (repeats_a_file(arguments, dump)) {
            return session_fail(session, NULL, "two outputs would both be written to `%s`", dump->rest);
        }
        if (!orr_checkpoint_save_npy(checkpoint, dump->name, age ? (uint32_t)age->whole : 0, dump->rest)) {
            break;
        }
    }
    const char *error = orr_checkpoint_error(checkpoint);
    return !error || session_fail(session, NULL, "`%s`: %s", arguments->operands[0], error);
}

static Exit run(const Arguments *arguments) {
    Session session = {0};
    orr_checkpoint *checkpoint = must_have(orr_checkpoint_open(arguments->operands[0]));
    bool ok = read_arrays(&session, checkpoint, arguments);
    if (argument(arguments, &option_json)) {
        json_t *result = session_json(&session, ok);
        json_object_update_new(result, ok ? describe(checkpoint) : json_object());
        print_json(result);
    } else if (ok && !argument(arguments, &option_dump)) {
        print_summary(checkpoint);
    }
    orr_checkpoint_close(checkpoint);
    session_end(&session);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command command_checkpoint = {
    .name = "checkpoint",
    .operand = "FILE",
    .summary = "List a checkpoint's arrays, or save them for NumPy",
    .details = "It reads checkpoints of every release, and needs neither a GPU nor the simulation's folder.",
    .options = OPTIONS(&option_dump, &option_age, &option_json),
    .examples = EXAMPLES({"run.ckpt", "Which run it is of, and what it holds"},
                         {"run.ckpt --dump Heat=heat.npy", "Save one of its buffers"}),
    .run = run,
};
