#include "io/checkpoint/load.h"

#include "orrery/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct Reading {
    orr_checkpoint *checkpoint;
    const StoredSource *source;
    const char *text;
} Reading;

static void load_source(void *context) {
    Reading *reading = context;
    reading->text = section_load(reading->checkpoint, &reading->checkpoint->arena, reading->source->section,
                                 reading->source->name);
}

static const void *read_source(void *context, const char *name, size_t *size, const char **problem) {
    orr_checkpoint *checkpoint = context;
    for (size_t i = 0; !checkpoint->error && i < checkpoint->sources.count; i++) {
        Reading reading = {checkpoint, &checkpoint->sources.items[i], NULL};
        if (!strcmp(reading.source->name, name) && checkpoint_guard(checkpoint, load_source, &reading)) {
            *size = checkpoint->sections.items[reading.source->section].size;
            return reading.text;
        }
    }
    *problem = checkpoint->error;
    return NULL;
}

// A file that the run had replaced, or that could not be kept, opens with no `read`. Resuming puts that
// right.
static bool open_data(void *context, const char *name, orr_data *data, const char **problem) {
    const orr_checkpoint *checkpoint = context;
    *data = (orr_data){0};
    for (size_t i = 0; i < checkpoint->inputs.count; i++) {
        const StoredInput *input = &checkpoint->inputs.items[i];
        if (!input->is_given && input->section != NO_SECTION && !strcmp(input->name, name)) {
            return !(*problem = checkpoint_open_input(checkpoint, input, data));
        }
    }
    return true;
}

static orr_files own_files(orr_checkpoint *checkpoint) {
    orr_files files = {
        .read = read_source, .context = checkpoint, .open = open_data, .open_context = checkpoint};
    // The error of a file that cannot be read is then reported under its own name.
    files.folder = checkpoint->error ? "" : checkpoint->path;
    files.schema = checkpoint->error ? checkpoint->path : checkpoint->sources.items[0].name;
    return files;
}

uint32_t checkpoint_first_seed(const orr_checkpoint *checkpoint) {
    return (uint32_t)(checkpoint->format == 1 ? json_whole_at(checkpoint->origin, "seed")
                                              : json_whole_at(checkpoint->state, "firstSeed"));
}

typedef struct Settings {
    orr_checkpoint *checkpoint;
    orr_sim_desc *desc;
} Settings;

// The origin has them as "A=1, B=2". They go first, so that the run's own settings win.
static void add_constants(void *context) {
    const Settings *settings = context;
    Arena *arena = &settings->checkpoint->arena;
    LIST(const char *) all = {0};
    const char *text = json_text_at(settings->checkpoint->origin, "constants");
    for (size_t length; *text; text += length + strspn(text + length, ", ")) {
        length = strcspn(text, ",");
        LIST_ADD(arena, all, arena_copy(arena, text, length));
    }
    for (size_t i = 0; i < settings->desc->setting_count; i++) {
        LIST_ADD(arena, all, settings->desc->settings[i]);
    }
    settings->desc->settings = all.items;
    settings->desc->setting_count = all.count;
}

orr_sim *checkpoint_load_schema(orr_checkpoint *checkpoint, const orr_files *files) {
    orr_sim_desc desc = {.files = files ? *files : own_files(checkpoint),
                         .seed = checkpoint_first_seed(checkpoint),
                         .schema_only = true};
    return checkpoint_guard(checkpoint, add_constants, &(Settings){checkpoint, &desc}) ? orr_sim_load(&desc)
                                                                                       : NULL;
}

static void close_checkpoint(void *checkpoint) {
    orr_checkpoint_close(checkpoint);
}

orr_sim *orr_sim_open_for_resume(const char *checkpoint, const char *folder, const orr_sim_desc *desc) {
    orr_sim_desc filled = desc ? *desc : (orr_sim_desc){0};
    filled.will_resume = true;
    // orr_sim_resume says what is wrong with any other file, and must be the first to read from a pipe.
    if (folder && !orr_is_checkpoint(checkpoint)) {
        return orr_sim_open(folder, &filled);
    }
    orr_checkpoint *opened = checkpoint_open(checkpoint);
    if (!opened) {
        return NULL;
    }
    if (!opened->error && checkpoint_guard(opened, add_constants, &(Settings){opened, &filled}) &&
        !filled.seed) {
        filled.seed = opened->state ? (uint32_t)json_whole_at(opened->state, "givenSeed")
                                    : checkpoint_first_seed(opened);
    }
    if (folder) {
        orr_sim *sim = orr_sim_open(folder, &filled);
        orr_checkpoint_close(opened);
        return sim;
    }
    if (!opened->error && opened->format == 1) {
        opened->error =
            "a checkpoint of format 1 holds no sources; run its simulation's folder, with --resume";
    }
    filled.files = own_files(opened);
    filled.files.close = close_checkpoint;
    return orr_sim_load(&filled);
}
