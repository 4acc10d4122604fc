// A checkpoint's file, as docs/formats.md describes it: checksummed sections, and a list of what each holds.
// Opening one of an older format brings that list up to date, so that readers see one shape.
#pragma once

#include "base/json_writer.h"
#include "base/text.h"
#include "orrery/checkpoint.h"
#include "schema/schema.h"

#include <jansson.h>

#define CHECKPOINT_MAGIC "\x89ORRERY\n"
enum { CHECKPOINT_FORMAT = 2 };

// The first sections. Format 1 has no SECTION_SCRIPT, and its state is not JSON.
enum { SECTION_ORIGIN, SECTION_CONTENTS, SECTION_STATE, SECTION_SCRIPT, LEADING_SECTIONS };
#define NO_SECTION SIZE_MAX

// Where a section's bytes lie in the file, and their CRC-32.
typedef struct Section {
    uint64_t offset, size;
    uint32_t sum;
} Section;

// A buffer, texture or readback.
typedef struct StoredResource {
    const char *name;
    const char *type;    // as WGSL spells it, or a texture's format
    const char *structs; // the declarations that the type needs; NULL in format 1
    bool is_texture, is_readback;
    uint32_t width, height, depth, states;
    uint64_t bytes;
    size_t section; // of age 0, with the older states after it; NO_SECTION for a readback not yet filled
} StoredResource;

typedef struct StoredSource {
    const char *name;
    size_t section; // NO_SECTION in format 1, which has only the sum
    uint32_t sum;
} StoredSource;

// The file that fills a resource at a restart.
typedef struct StoredInput {
    const char *resource, *name;
    bool is_given;                // from outside, rather than named by the schema
    uint32_t width, height, bits; // as in orr_data
    size_t section;               // NO_SECTION if it could not be kept
} StoredInput;

struct orr_checkpoint {
    Heap heap;
    Arena arena;
    const char *path, *error;
    int file; // or -1
    uint32_t format;
    LIST(Section) sections;
    const char *origin_text;
    json_t *origin, *contents, *state;
    LIST(StoredResource) resources;
    LIST(StoredSource) sources; // the schema first
    LIST(StoredInput) inputs;
    LIST(struct StoredArray *) arrays;
};

// Opens the file and reads its list of contents, without the arrays of orr_checkpoint_open. NULL only when
// out of memory; other failures set `error`.
orr_checkpoint *checkpoint_open(const char *path);
// Runs `body` with the checkpoint's memory guarded. Returns whether there is no error.
bool checkpoint_guard(orr_checkpoint *checkpoint, void (*body)(void *context), void *context);
// Sets the checkpoint's error, and returns false.
bool checkpoint_fail(orr_checkpoint *checkpoint, const char *format, ...) PRINTF_LIKE(2);

// Reads a section from its start to its end.
typedef struct SectionReader {
    orr_checkpoint *checkpoint;
    const char *what; // for messages
    Section section;
    uint64_t done;
    uint32_t sum;
} SectionReader;

SectionReader section_reader(orr_checkpoint *checkpoint, size_t section, const char *what);
// Reads the next `size` bytes, and with the last of them checks the sum. False after setting the error.
bool section_read(SectionReader *reader, void *bytes, size_t size);
// Reads all of a small section into the arena, zero-terminated. NULL after setting the error.
const char *section_load(orr_checkpoint *checkpoint, Arena *arena, size_t section, const char *what);
// Opens a stored input as a data file, which outlasts the checkpoint. Returns the problem, or NULL.
const char *checkpoint_open_input(const orr_checkpoint *checkpoint, const StoredInput *input, orr_data *data);

// contents.c

// Describes a resource as a checkpoint would list it, but for its section.
StoredResource stored_resource(Arena *arena, const SchemaResource *resource);
// Adds that description to the open array.
void stored_resource_write(JsonWriter *json, const StoredResource *resource);
// Fills the lists from the origin and the contents. False after setting the error.
bool checkpoint_read_contents(orr_checkpoint *checkpoint);

// Members of JSON that may be damaged: "" or 0 for one that is absent or of another kind.
const char *json_text_at(const json_t *object, const char *key);
uint64_t json_whole_at(const json_t *object, const char *key);
