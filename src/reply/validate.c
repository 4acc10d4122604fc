#include "reply/validate.h"

#include "reply/code.h"

#include <string.h>

enum { MOST_NAMES_LISTED = 12 };

#define NOT_TAKEN ", so it was not taken; the whole file is needed"

const char *validate_block(Reading *reading, const char *name, const char *info, const char *code) {
    const char *present = reading_present_text(reading, name);
    const char *language = arena_copy(reading->arena, info, strcspn(info, " :"));
    if (!strcmp(language, "diff") || !strcmp(language, "patch")) {
        return "is a list of changes" NOT_TAKEN;
    }
    // A comment of a kind that the user has written is no sign.
    if ((code_has_ellipsis(code) && !code_has_ellipsis(present)) ||
        (code_says_unchanged(code) && !code_says_unchanged(present) && strlen(code) < strlen(present))) {
        return "has `...` or a comment in place of some of its code" NOT_TAKEN;
    }
    if (!strcmp(name, SCHEMA_FILE)) {
        return code_declares_schema(code) ? NULL : "is a fragment with no `const schema`" NOT_TAKEN;
    }
    if (code_has_entry_point(code)) {
        return NULL;
    }
    if (!code_starts_with_declaration(code)) {
        return "is a fragment from inside a function" NOT_TAKEN;
    }
    // A shader that includes a file may get its entry point from there.
    bool needs_entry_point = reading_is_shader(reading, name) || code_has_entry_point(present);
    return needs_entry_point && !code_includes(reading->arena, code).count
               ? "is a fragment with no entry point" NOT_TAKEN
               : NULL;
}

// The functions and constants of the present file that its replacement lacks.
static Map dropped_names(Reading *reading, const orr_reply_file *file) {
    Map dropped = {.arena = reading->arena};
    Names before = code_definitions(reading->arena, reading_present_text(reading, file->name));
    Names after = code_definitions(reading->arena, file->text);
    for (size_t i = 0; i < before.count; i++) {
        map_put(&dropped, before.items[i], strlen(before.items[i]), (void *)before.items[i]);
    }
    for (size_t i = 0; i < after.count; i++) {
        map_put(&dropped, after.items[i], strlen(after.items[i]), NULL);
    }
    return dropped;
}

// The name that an error of the simulation is about: the first that it quotes.
typedef struct Fault {
    const char *file, *name;
} Fault;

typedef LIST(Fault) Faults;

static Faults load_faults(Reading *reading, bool schema_only) {
    Faults faults = {0};
    reading_load(reading, schema_only);
    for (const orr_message *message; (message = orr_sim_next_message(reading->sim));) {
        const char *quote = strchr(message->text, '`');
        if (message->severity == ORR_ERROR && message->file && quote) {
            LIST_ADD(reading->arena, faults,
                     (Fault){arena_string(reading->arena, message->file),
                             arena_copy(reading->arena, quote + 1, strcspn(quote + 1, "`"))});
        }
    }
    return faults;
}

// A file that lacks what the code still needs was meant as a change to the present one.
static void leave_out_if_incomplete(Reading *reading, orr_reply_file *file, Faults faults) {
    Map dropped = dropped_names(reading, file);
    bool is_shared = !reading_is_shader(reading, file->name);
    for (size_t i = 0; i < faults.count; i++) {
        const Fault *fault = &faults.items[i];
        if ((is_shared || !strcmp(fault->file, file->name)) &&
            map_get(&dropped, fault->name, strlen(fault->name))) {
            reading_leave_out(reading, file,
                              arena_format(reading->arena, "lacks `%.*s`, which is still needed" NOT_TAKEN,
                                           MAX_NAME, fault->name));
            return;
        }
    }
}

void validate_schema(Reading *reading) {
    Faults faults = load_faults(reading, true);
    orr_reply_file *schema = reading_find(reading, SCHEMA_FILE);
    if (schema && faults.count) {
        leave_out_if_incomplete(reading, schema, faults);
    }
    if (schema && !reading_find(reading, SCHEMA_FILE)) {
        reading_load(reading, true);
    }
}

// Adds the file and all that it includes.
static void mark_used(Reading *reading, Map *used, const char *first) {
    Names pending = {0};
    LIST_ADD(reading->arena, pending, first);
    while (pending.count) {
        const char *name = pending.items[--pending.count];
        // The host's `read` is never asked for a file outside the folder.
        if (map_get(used, name, strlen(name)) || *name == '/' || strstr(name, "..") || strpbrk(name, "\\:")) {
            continue;
        }
        map_put(used, name, strlen(name), used);
        const orr_reply_file *taken = reading_find(reading, name);
        Names included =
            code_includes(reading->arena, taken ? taken->text : reading_present_text(reading, name));
        for (size_t i = 0; i < included.count; i++) {
            LIST_ADD(reading->arena, pending, included.items[i]);
        }
    }
}

static const char *explain_unused(Reading *reading, const char *name, Names shaders) {
    Text text = {.arena = reading->arena};
    text_add(&text,
             "is not one of the schema's shaders, and none of them includes it, so it was not taken; ");
    const char *nearest = orr_nearest_name(name, shaders.items, shaders.count);
    if (nearest) {
        text_addf(&text, "did you mean %s?", nearest);
        return text_string(&text);
    }
    text_add(&text, "add it to `shaders`");
    for (size_t i = 0; i < shaders.count && i < MOST_NAMES_LISTED; i++) {
        text_addf(&text, "%s%s", i ? ", " : ", or name it as one of these: ", shaders.items[i]);
    }
    return text_string(&text);
}

static void leave_out_unused(Reading *reading) {
    Names shaders = {0};
    Map used = {.arena = reading->arena};
    mark_used(reading, &used, COMMON_FILE);
    for (size_t i = 0; i < orr_sim_shader_count(reading->sim); i++) {
        const char *name = reading_shader_file(reading, i);
        LIST_ADD(reading->arena, shaders, name);
        mark_used(reading, &used, name);
    }
    for (size_t i = reading->files.count; i--;) {
        orr_reply_file *file = &reading->files.items[i];
        if (strcmp(file->name, SCHEMA_FILE) != 0 && !map_get(&used, file->name, strlen(file->name))) {
            reading_leave_out(reading, file, explain_unused(reading, file->name, shaders));
        }
    }
}

void validate_shaders(Reading *reading) {
    // Without a sound schema, nothing is known of what the shaders are.
    if (orr_sim_failed(reading->sim)) {
        return;
    }
    leave_out_unused(reading);
    Faults faults = load_faults(reading, false);
    for (size_t i = reading->files.count; faults.count && i--;) {
        if (strcmp(reading->files.items[i].name, SCHEMA_FILE) != 0) {
            leave_out_if_incomplete(reading, &reading->files.items[i], faults);
        }
    }
}
