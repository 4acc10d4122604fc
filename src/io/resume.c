// Reads a checkpoint, trusting none of it.
#include "engine/sim.h"
#include "engine/state.h"
#include "io/checkpoint.h"
#include "orrery/orrery.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <libdeflate.h>
#include <string.h>

enum { PIECE_BYTES = 4 << 20, MAX_LEADING_BYTES = 512 << 20 };

typedef struct Resume {
    orr_sim *sim;
    const char *path;
    FILE *file;
    json_t *origin, *saved, *own;
    Arena arena;
} Resume;

static bool refuse(Resume *resume, const char *format, ...) PRINTF_LIKE(2);

static bool refuse(Resume *resume, const char *format, ...) {
    Text text = {.arena = &resume->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    return diag_error(sim_diags(resume->sim), (Span){0}, "cannot resume from `%s`: %s", resume->path,
                      text_string(&text));
}

static bool read_bytes(Resume *resume, void *bytes, size_t size) {
    return fread(bytes, 1, size, resume->file) == size ||
           refuse(resume, "%s", ferror(resume->file) ? strerror(errno) : "it is truncated");
}

static bool check_sum(Resume *resume, uint32_t sum, const char *what) {
    uint32_t saved;
    return read_bytes(resume, &saved, sizeof saved) &&
           (saved == sum || refuse(resume, "it is damaged: the checksum of %s is wrong", what));
}

// Memory grows only as bytes prove to be there.
static bool read_section(Resume *resume, Text *text) {
    uint64_t size;
    if (!read_bytes(resume, &size, sizeof size)) {
        return false;
    }
    if (size > MAX_LEADING_BYTES) {
        return refuse(resume, "it is damaged: a section has an impossible size");
    }
    *text = (Text){.arena = &resume->arena};
    for (char piece[BUFSIZ]; text->length < size;) {
        size_t length = size - text->length < sizeof piece ? size - text->length : sizeof piece;
        if (!read_bytes(resume, piece, length)) {
            return false;
        }
        text_add_bytes(text, piece, length);
    }
    return check_sum(resume, libdeflate_crc32(0, text_string(text), size), "its description");
}

static bool read_start(Resume *resume) {
    char magic[sizeof CHECKPOINT_MAGIC] = {0};
    uint32_t version;
    if (fread(magic, 1, sizeof magic - 1, resume->file) < sizeof magic - 1 ||
        strcmp(magic, CHECKPOINT_MAGIC) != 0) {
        return refuse(resume, "%s",
                      ferror(resume->file) ? strerror(errno) : "it is not an Orrery checkpoint");
    }
    return read_bytes(resume, &version, sizeof version) &&
           (version == CHECKPOINT_VERSION ||
            refuse(resume, "its format has version %u, and this release reads version %d", version,
                   CHECKPOINT_VERSION));
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const char *spell_resource(Resume *resume, const json_t *resource) {
    return !resource ? "nothing"
                     : arena_format(&resume->arena, "`%s` (%s, %lld bytes, %lld states)",
                                    text_of(resource, "name"), text_of(resource, "type"),
                                    json_integer_value(json_object_get(resource, "bytes")),
                                    json_integer_value(json_object_get(resource, "states")));
}

static bool is_same_simulation(Resume *resume) {
    orr_sim *sim = resume->sim;
    const char *name = text_of(resume->origin, "simulation"),
               *constants = text_of(resume->origin, "constants");
    if (resume->origin && strcmp(name, orr_sim_name(sim)) != 0) {
        return refuse(resume, "it is of the simulation `%s`, not of `%s`", name, orr_sim_name(sim));
    }
    if (resume->origin && strcmp(constants, sim->set_constants) != 0) {
        refuse(resume, "it was saved with %s set, and this run has %s",
               *constants ? constants : "no constants", *sim->set_constants ? sim->set_constants : "none");
        diag_mend(sim_diags(sim), "set the same top-level numbers as the run that saved it");
        return false;
    }
    const json_t *saved = json_object_get(resume->saved, "resources"),
                 *own = json_object_get(resume->own, "resources");
    for (size_t i = 0; i < json_array_size(saved) || i < json_array_size(own); i++) {
        if (!json_equal(json_array_get(saved, i), json_array_get(own, i))) {
            refuse(resume, "it holds %s where the schema has %s",
                   spell_resource(resume, json_array_get(saved, i)),
                   spell_resource(resume, json_array_get(own, i)));
            diag_mend(sim_diags(sim), "resume with the schema that saved it");
            return false;
        }
    }
    return json_is_array(saved) || refuse(resume, "it is damaged: it lists no resources");
}

static bool is_unchanged(const Resume *resume, const char *file) {
    return json_equal(json_object_get(json_object_get(resume->saved, "files"), file),
                      json_object_get(json_object_get(resume->own, "files"), file));
}

static bool restore_state(Resume *resume, const Text *state) {
    const char *problem = state_restore(resume->sim, state->bytes, state->length);
    if (!problem) {
        return true;
    }
    if (is_unchanged(resume, "")) {
        refuse(resume, "this release cannot take up its script");
        diag_mend(sim_diags(resume->sim), "resume with Orrery %s, which saved it",
                  text_of(resume->origin, "version"));
    } else {
        refuse(resume, "the code of `%s` has changed since it was saved", resume->sim->source->path);
        diag_mend(sim_diags(resume->sim),
                  "undo the edit, and change parameters by setting them from outside");
    }
    return false;
}

static void warn_of_changes(Resume *resume) {
    orr_sim *sim = resume->sim;
    for (size_t i = 0; i < sim->sources.read.count; i++) {
        const SourceRead *file = &sim->sources.read.items[i];
        if (file->source != sim->source && !is_unchanged(resume, file->name)) {
            diag_warning(sim_diags(sim), (Span){0},
                         "`%s` has changed since `%s` was saved; the run goes on with the new code",
                         file->source->path, resume->path);
        }
    }
    const char *device = text_of(json_object_get(resume->origin, "device"), "name");
    if (*device && strcmp(device, orr_gpu_describe(sim->gpu)->name) != 0) {
        diag_warning(sim_diags(sim), (Span){0},
                     "`%s` was saved on %s, which may round differently from this device", resume->path,
                     device);
    }
}

static bool restore_resource(Resume *resume, const Resource *resource, uint32_t age) {
    orr_sim *sim = resume->sim;
    const SchemaResource *schema = resource->schema;
    uint64_t size;
    if (!read_bytes(resume, &size, sizeof size)) {
        return false;
    }
    if (size != schema->size) {
        return refuse(resume, "it is damaged: the size of `%s` is wrong", schema->name);
    }
    uint64_t most = PIECE_BYTES / upload_unit(schema) * (uint64_t)upload_unit(schema);
    arena_release(&resume->arena);
    uint8_t *piece = arena_alloc(&resume->arena, size < most ? size : most, 1);
    uint32_t sum = 0;
    for (uint64_t done = 0, length; done < size; done += length) {
        length = size - done < most ? size - done : most;
        while (upload_is_backed_up(sim)) {
            orr_gpu_wait(sim->gpu);
        }
        if (!read_bytes(resume, piece, length)) {
            return false;
        }
        sum = libdeflate_crc32(sum, piece, length);
        if (!upload_write(sim, resource, age, done, piece, length)) {
            return false;
        }
    }
    return check_sum(resume, sum, arena_format(&resume->arena, "`%s`", schema->name));
}

static bool restore_resources(Resume *resume) {
    for (size_t i = 0; i < resume->sim->schema->resources.count; i++) {
        const Resource *resource = &resume->sim->resources[i];
        for (uint32_t age = 0; resource_holds_data(resource->schema) && age <= resource->schema->history;
             age++) {
            if (!restore_resource(resume, resource, age)) {
                return false;
            }
        }
    }
    return fgetc(resume->file) == EOF || refuse(resume, "it is damaged: more bytes follow its end");
}

static bool read_checkpoint(Resume *resume) {
    Text sections[LEADING_SECTIONS] = {0};
    if (resume->sim->script.has_run) {
        return refuse(resume, "the simulation has run already");
    }
    bool ok = (resume->file = fopen(resume->path, "rbe")) ? read_start(resume)
                                                          : refuse(resume, "%s", strerror(errno));
    for (size_t i = 0; ok && i < LEADING_SECTIONS; i++) {
        ok = read_section(resume, &sections[i]);
    }
    if (!ok) {
        return false;
    }
    resume->origin = json_loads(sections[SECTION_ORIGIN].bytes, JSON_DECODE_INT_AS_REAL, NULL);
    resume->saved = json_loads(sections[SECTION_CONTENTS].bytes, 0, NULL);
    resume->own = json_loads(checkpoint_contents_json(resume->sim), 0, NULL);
    if (!resume->saved || !resume->own) {
        return refuse(resume, "its list of contents is damaged, or memory has run out");
    }
    if (!is_same_simulation(resume) || !restore_state(resume, &sections[SECTION_STATE]) ||
        !restore_resources(resume)) {
        return false;
    }
    warn_of_changes(resume);
    return true;
}

static orr_status run(orr_sim *sim, void *resume) {
    return read_checkpoint(resume) ? ORR_OK : sim_fail(sim);
}

orr_status orr_sim_resume(orr_sim *sim, const char *path) {
    Resume resume = {.sim = sim, .path = path, .arena = {.heap = &sim->heap}};
    orr_status status = sim_enter_running(sim, run, &resume);
    if (resume.file) {
        fclose(resume.file);
    }
    json_decref(resume.origin);
    json_decref(resume.saved);
    json_decref(resume.own);
    arena_release(&resume.arena);
    return status;
}
