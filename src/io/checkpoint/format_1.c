// Migrates the state of format 1, which holds things by their order in the schema and its script as places in
// bytecode. Release 0.1.0 wrote it, so this layout never changes.
#include "io/checkpoint/state.h"

#include "engine/sim/sim.h"

#include <string.h>

typedef struct Migration {
    const char *at;
    uint64_t left;
    bool is_short;
    JsonWriter json;
} Migration;

// NULL past the end.
static const void *take_bytes(Migration *migration, uint64_t size) {
    migration->is_short |= size > migration->left;
    if (migration->is_short) {
        return NULL;
    }
    migration->at += size;
    migration->left -= size;
    return migration->at - size;
}

static void take(Migration *migration, void *memory, size_t size) {
    const void *bytes = take_bytes(migration, size);
    if (bytes) {
        memcpy(memory, bytes, size);
    }
}

static uint64_t take_whole(Migration *migration, size_t size) {
    uint64_t number = 0;
    take(migration, &number, size);
    return number;
}

// `type` is a letter of Python's `struct`: d, f, Q, I or B.
static double take_number(Migration *migration, char type) {
    double wide = 0;
    float narrow = 0;
    switch (type) {
    case 'd':
        take(migration, &wide, sizeof wide);
        return wide;
    case 'f':
        take(migration, &narrow, sizeof narrow);
        return narrow;
    case 'Q':
        return (double)take_whole(migration, 8);
    default:
        return (double)take_whole(migration, type == 'I' ? 4 : 1);
    }
}

static void migrate_clock(Migration *migration) {
    // Each is a type and a name. Those with no name are set afresh for each dispatch.
    static const char *const fields[] = {
        "dbase",     "dtick",  "dstepLength", "dowed",         "delapsed",        "Qticks",
        "Qframes",   "Qsteps", "QallFrames",  "Qdispatches",   "dframeSeconds",   "I",
        "I",         "I",      "Iseed",       "IshaderStep",   "IshaderDispatch", "fshaderTime",
        "fshaderDt", "f",      "f",           "fpointerX",     "fpointerY",       "IpointerDown",
        "I",         "I",      "I",           "BrestsAtYield", "BhasRun"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        double number = take_number(migration, fields[i][0]);
        if (fields[i][1]) {
            json_write_number(&migration->json, fields[i] + 1, number);
        }
    }
}

static void migrate_resource(Migration *migration, Resource *resource) {
    if (resource->schema->kind == RESOURCE_UNIFORM) {
        json_write_number(&migration->json, resource->schema->name, take_number(migration, 'd'));
    } else if (resource->schema->kind == RESOURCE_READBACK) {
        resource->readback.has_value = take_whole(migration, 1);
        take(migration, resource->readback.bytes, (size_t)resource->schema->size);
    }
}

static void migrate_view(Migration *migration, const SchemaCanvas *canvas) {
    JsonWriter *json = &migration->json;
    double written[6] = {0}, camera[6] = {0};
    json_begin_object(json, canvas->id);
    json_write_number(json, "width", take_number(migration, 'I'));
    json_write_number(json, "height", take_number(migration, 'I'));
    bool has_camera = take_whole(migration, 1);
    json_write_number(json, "turnedAt", take_number(migration, 'd'));
    take(migration, written, sizeof written);
    take(migration, camera, sizeof camera);
    if (has_camera) {
        json_write_numbers(json, "written", written, COUNT_OF(written));
        json_write_numbers(json, "camera", camera, COUNT_OF(camera));
    }
    json_end_object(json);
}

static void migrate_setting(Migration *migration, const SchemaParameter *parameter) {
    Arena *arena = migration->json.text.arena;
    uint64_t size = take_whole(migration, 8);
    const void *bytes = take_bytes(migration, size);
    if (bytes && size) {
        json_write_numbers(&migration->json, arena_format(arena, "%s.%s", parameter->owner, parameter->key),
                           (const double *)arena_copy(arena, bytes, size), size / sizeof(double));
    }
}

bool checkpoint_migrate_1(orr_sim *sim, orr_checkpoint *checkpoint, const char *section) {
    const Schema *schema = sim->schema;
    Migration migration = {.at = section,
                           .left = checkpoint->sections.items[SECTION_STATE].size,
                           .json.text.arena = &sim->core.scratch};
    JsonWriter *json = &migration.json;
    take_bytes(&migration, take_whole(&migration, 8)); // the constants, which the origin has too
    uint64_t machine_size = take_whole(&migration, 8);
    const void *machine = take_bytes(&migration, machine_size);
    if (!machine || !lang_restore(sim->script.vm, machine, machine_size)) {
        return false;
    }
    json_begin_object(json, NULL);
    json_write_number(json, "givenSeed", (double)json_whole_at(checkpoint->origin, "seed"));
    migrate_clock(&migration);
    json_begin_object(json, "shownTimes");
    for (size_t i = 0; i < schema->resources.count; i++) {
        migrate_resource(&migration, &sim->compute.resources[i]);
    }
    json_end_object(json);
    json_begin_object(json, "canvases");
    for (size_t i = 0; i < schema->canvases.count; i++) {
        migrate_view(&migration, &schema->canvases.items[i]);
    }
    json_end_object(json);
    json_begin_object(json, "settings");
    for (size_t i = 0; i < schema->parameters.count; i++) {
        migrate_setting(&migration, &schema->parameters.items[i]);
    }
    json_end_object(json);
    json_end_object(json);
    checkpoint->state = json_loads(text_string(&json->text), JSON_DECODE_INT_AS_REAL, NULL);
    return checkpoint->state && !migration.is_short && !migration.left;
}
