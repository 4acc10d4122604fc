// What the parts of schema_read share. Each part reports what it can and carries on.
#pragma once

#include "schema/keys.h"
#include "schema/schema.h"
#include "wgsl/layout.h"

enum {
    MAX_RESOURCES = 4096,
    MAX_SHADERS = 4096,
    MAX_CONTROLS = 4096,
    MAX_NAMED = 1024, // actions, presets
    MAX_CANVASES = 64,
    MAX_NESTING = 8, // of a parameter's value
    MAX_VALUES = 1 << 20,
};

// What the reader alone needs to know of a resource.
typedef struct ResourceNotes {
    bool broken;              // it has been reported, so whatever uses it stays quiet
    const WgslType *declared; // as a shader declares it
    LayerKind mesh;
    uint32_t division;
    bool has_division;
} ResourceNotes;

typedef struct Reader {
    Arena *arena;
    LangVm *vm;
    Diags *diags;
    const Source *source;
    Schema *schema;
    ResourceNotes *notes; // by resource index
    Map top_level_names;  // of objects, by address
    Map unstorable_parts; // of struct types
    Map owners;           // of parameters, by pin
    bool chose_antialias[MAX_CANVASES + 1];
    size_t values_visited; // one object can be reached many times, so the file's size does not bound this
    // A part that could not be read at all: a name that it might have held is not reported as unknown.
    bool lost_structs, lost_resources, lost_canvases, lost_parameters, lost_actions;
} Reader;

// ---- reader.c

// A copy that outlives the machine's, or `otherwise`.
const char *reader_string(Reader *reader, const Given *given, const char *otherwise);
LangPin reader_pin(Reader *reader, const Given *given);
// The entries of an object or array that was given, with their places filled in.
size_t given_count(const Given *given);
LangEntry given_entry(const Given *given, size_t index);
// Reports a name that the map already holds.
bool reader_add_name(Reader *reader, Map *names, const char *noun, const char *name, Span at, void *thing);
// False, with one error in all, once the schema has too many values.
bool reader_spend(Reader *reader, size_t count, Span at);
// Whether the name stays inside the simulation's folder on every system.
bool reader_check_file(Reader *reader, const Given *name, const char *key, bool may_have_folders);
// NULL for one that is unknown, broken or not given.
const SchemaResource *reader_resource(Reader *reader, const Given *name);
const SchemaResource *reader_resource_of_kind(Reader *reader, const Given *name, const char *key,
                                              ResourceKind kind);
uint32_t reader_canvas(Reader *reader, const Given *id);
bool reader_top_level_number(const Reader *reader, const char *name, double *number);

// ---- types.c

void read_structs(Reader *reader, const Given *structs);
// A type that a buffer can hold, or an array of them with no length. NULL after an error.
const WgslType *read_buffer_type(Reader *reader, const Given *spelling);
const WgslType *builtin_type(Reader *reader, const char *spelling);

// ---- constants.c

// The top-level numbers that are finite.
const WgslConstant *read_constants(Reader *reader, size_t *count);

// ---- uniform.c

const WgslType *read_uniform_type(Reader *reader, const char *name, const Given *object, const Given *types);
const WgslType *camera_type(Reader *reader);
// Reports a value that the type cannot hold.
bool check_value(Reader *reader, const char *key, LangValue value, const WgslType *type, Span at);

// ---- layer.c

typedef struct LayerKeys {
    Given mesh, topology, shading, canvas, color_map, color_bar;
} LayerKeys;

bool read_layer(Reader *reader, SchemaResource *resource, const LayerKeys *keys);

// ---- canvases.c

// The schema itself takes these for the main canvas, so they open its table too.
enum {
    CANVAS_WIDTH,
    CANVAS_HEIGHT,
    CANVAS_BACKGROUND,
    CANVAS_AXES,
    CANVAS_ANTIALIAS,
    CANVAS_CAMERA,
    CANVAS_POST,
    CANVAS_KEYS
};
#define CANVAS_RULES                                                                                         \
    [CANVAS_WIDTH] = {"width", KEY_WHOLE, .min = 1, .max = MAX_CANVAS_SIDE},                                 \
    [CANVAS_HEIGHT] = {"height", KEY_WHOLE, .min = 1, .max = MAX_CANVAS_SIDE},                               \
    [CANVAS_BACKGROUND] = {.key = "background"}, [CANVAS_AXES] = {.key = "axes"},                            \
    [CANVAS_ANTIALIAS] = {.key = "antialias", .kind = KEY_FLAG},                                             \
    [CANVAS_CAMERA] = {"camera", KEY_OBJECT, .example = "{ pitch: 20, distance: 5 }"},                       \
    [CANVAS_POST] = {"post", KEY_OBJECT, .example = "{ bloom: 0.5 }"}

// ---- The parts, in the order in which they are read

void read_canvases(Reader *reader, const Given *main_keys, const Given *canvases);
void read_resources(Reader *reader, const Given *resources);
void read_shaders(Reader *reader, const Given *shaders, bool has_script);
void read_bindings(Reader *reader, SchemaShader *shader, const Given *bindings);
void settle_antialiasing(Reader *reader);
void gather_parameters(Reader *reader, const Given *controls);
// NULL if the object has no such parameter.
SchemaParameter *parameter_of(Reader *reader, LangPin object, const char *key);
void read_actions(Reader *reader, const Given *actions, size_t control_count);
const SchemaAction *add_action(Reader *reader, const char *name, LangPin function, Span at);
void read_controls(Reader *reader, const Given *controls);
void name_bare_parameters(Reader *reader);
void read_presets(Reader *reader, const Given *presets);

// Follows ".member" and "[index]" steps from `field`; the first dot may be left out.
bool field_follow(SchemaField *field, const char *steps, Span at, Diags *diags);
