#include "reply/reading.h"

#include <string.h>

enum { MAX_PROBLEM_BYTES = 4000 };

void reading_complain(Reading *reading, const char *name, const char *problem) {
    if (reading->problems.length < MAX_PROBLEM_BYTES) {
        text_addf(&reading->problems, "%.*s %s\n", MAX_NAME, name, problem);
    }
}

orr_reply_file *reading_find(const Reading *reading, const char *name) {
    for (size_t i = 0; i < reading->files.count; i++) {
        if (!strcmp(reading->files.items[i].name, name)) {
            return &reading->files.items[i];
        }
    }
    return NULL;
}

void reading_take(Reading *reading, const char *name, const char *text) {
    orr_reply_file *earlier = reading_find(reading, name);
    if (earlier) {
        earlier->text = text;
    } else if (reading->files.count < MAX_FILES) {
        LIST_ADD(reading->arena, reading->files, (orr_reply_file){name, text});
    } else {
        reading_complain(reading, name, "is past the limit of 256 files");
    }
}

void reading_leave_out(Reading *reading, orr_reply_file *file, const char *problem) {
    reading_complain(reading, file->name, problem);
    const orr_reply_file *last = &reading->files.items[--reading->files.count];
    memmove(file, file + 1, (size_t)(last - file) * sizeof *file);
}

const char *reading_present_text(Reading *reading, const char *name) {
    char *text = map_get(&reading->present_texts, name, strlen(name));
    if (text) {
        return text;
    }
    size_t size = 0;
    const char *problem = NULL;
    const void *bytes = reading->present.read(reading->present.context, name, &size, &problem);
    text = arena_copy(reading->arena, bytes ? bytes : "", bytes ? size : 0);
    map_put(&reading->present_texts, name, strlen(name), text);
    return text;
}

static const void *read_file(void *context, const char *name, size_t *size, const char **problem) {
    const Reading *reading = context;
    const orr_reply_file *file = reading_find(reading, name);
    if (!file) {
        return reading->present.read(reading->present.context, name, size, problem);
    }
    *size = strlen(file->text);
    return file->text;
}

const char *reading_shader_file(const Reading *reading, size_t index) {
    return arena_format(reading->arena, "%s.wgsl", orr_sim_shader_id(reading->sim, index));
}

void reading_load(Reading *reading, bool schema_only) {
    orr_files files = {.read = read_file,
                       .context = reading,
                       .schema = reading_find(reading, SCHEMA_FILE) ? NULL : reading->present.schema,
                       .open = reading->present.open,
                       .open_context = reading->present.open_context};
    orr_sim_destroy(reading->sim);
    reading->sim = orr_sim_load(&(orr_sim_desc){.files = files, .schema_only = schema_only});
    if (!reading->sim) {
        heap_exhausted(reading->arena->heap);
    }
    reading->shader_files = (Map){.arena = reading->arena};
    for (size_t i = 0; i < orr_sim_shader_count(reading->sim); i++) {
        const char *id = orr_sim_shader_id(reading->sim, i);
        map_put(&reading->shader_files, id, strlen(id), (void *)reading_shader_file(reading, i));
    }
}

bool reading_is_shader(const Reading *reading, const char *name) {
    const char *ending = strrchr(name, '.');
    return ending && !strcmp(ending, ".wgsl") &&
           map_get(&reading->shader_files, name, (size_t)(ending - name));
}
