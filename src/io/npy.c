// NumPy's .npy format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#include "engine/host.h"
#include "io/array.h"
#include "io/save.h"

#include <string.h>

enum { HEADER_ALIGNMENT = 64, GATHER_BYTES = 256 << 10 };

typedef struct Dump {
    const char *resource, *path;
    Text header;
    ArrayRun run;
    uint8_t *gathered; // of GATHER_BYTES: one write for each vec3 would be far slower than the disk
} Dump;

typedef struct Packer {
    Feed *feed;
    FILE *file;
    uint8_t *gathered;
    size_t used;
} Packer;

static bool write_gathered(Packer *packer) {
    size_t size = packer->used;
    packer->used = 0;
    return fwrite(packer->gathered, 1, size, packer->file) == size;
}

static bool pack_bytes(Packer *packer, uint64_t offset, uint64_t end) {
    while (offset < end) {
        const uint8_t *bytes = feed_at(packer->feed, offset);
        if (!bytes || (packer->used == GATHER_BYTES && !write_gathered(packer))) {
            return false;
        }
        uint64_t size = (end < packer->feed->end ? end : packer->feed->end) - offset;
        size = size < GATHER_BYTES - packer->used ? size : GATHER_BYTES - packer->used;
        memcpy(packer->gathered + packer->used, bytes, size);
        packer->used += size;
        offset += size;
    }
    return true;
}

static bool pack_run(Packer *packer, const ArrayRun *run, uint64_t base) {
    bool packed = true;
    for (uint64_t item = 0; packed && item < run->count; item++) {
        uint64_t offset = base + run->offset + item * run->stride;
        packed = pack_bytes(packer, offset, offset + run->size);
        for (size_t part = 0; packed && part < run->part_count; part++) {
            packed = pack_run(packer, &run->parts[part], offset);
        }
    }
    return packed;
}

static bool encode(Feed *feed, FILE *file, const void *context) {
    const Dump *dump = context;
    Packer packer = {.feed = feed, .file = file, .gathered = dump->gathered};
    return fwrite(dump->header.bytes, dump->header.length, 1, file) && pack_run(&packer, &dump->run, 0) &&
           write_gathered(&packer);
}

static void write_header(const ArrayLayout *layout, Text *header) {
    const char *fields = arena_format(header->arena, "{'descr': %s, 'fortran_order': False, 'shape': %s, }",
                                      layout->descr, layout->shape);
    size_t length = strlen(fields);
    // Every reader knows version 1. Version 3 allows a longer header, and field names in UTF-8.
    bool is_simple = length < UINT16_MAX - HEADER_ALIGNMENT;
    for (const char *at = fields; *at; at++) {
        is_simple = is_simple && (unsigned char)*at < 0x80;
    }
    uint8_t start[12] = {0x93, 'N', 'U', 'M', 'P', 'Y', is_simple ? 1 : 3, 0};
    size_t start_length = is_simple ? 10 : 12;
    size_t padding = HEADER_ALIGNMENT - 1 - (start_length + length) % HEADER_ALIGNMENT;
    for (size_t i = 0; i < 4; i++) {
        start[8 + i] = (uint8_t)((length + padding + 1) >> 8 * i);
    }
    text_add_bytes(header, start, start_length);
    text_addf(header, "%s%*s\n", fields, (int)padding, "");
}

static orr_status save(orr_sim *sim, void *context) {
    Dump *dump = context;
    orr_download_desc desc = {.resource = dump->resource};
    const Schema *schema = sim_schema(sim);
    const SchemaResource *resource =
        schema ? schema_find_resource(schema, dump->resource, (Span){0}, NULL) : NULL;
    // The download itself says what is wrong with any other name.
    if (resource && (resource->type || resource->kind == RESOURCE_TEXTURE)) {
        Arena *scratch = sim_scratch(sim);
        ArrayLayout layout;
        if (!array_layout(scratch, resource, &layout, sim_diags(sim))) {
            return ORR_FAILED;
        }
        dump->run = layout.run;
        dump->gathered = ARENA_ARRAY(scratch, uint8_t, GATHER_BYTES);
        dump->header = (Text){.arena = scratch};
        write_header(&layout, &dump->header);
    }
    return save_download(sim, &desc, dump->path, encode, dump);
}

orr_status orr_sim_save_npy(orr_sim *sim, const char *resource, const char *path) {
    return sim_enter(sim, save, &(Dump){.resource = resource ? resource : "", .path = path});
}
