// NumPy's .npy format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#include "io/npy_layout.h"
#include "io/track.h"

enum { HEADER_ALIGNMENT = 64, GATHER_BYTES = 256 << 10 };

typedef struct Dump {
    Text header;
    ArrayRun run;
    bool is_whole; // it has no padding
} Dump;

typedef struct Packer {
    const Dump *dump;
    Job *job;
    FILE *file;
    size_t used;
    uint8_t gathered[GATHER_BYTES]; // one write for each vec3 would be far slower than the disk
} Packer;

static bool write_gathered(Packer *packer) {
    size_t size = packer->used;
    packer->used = 0;
    return fwrite(packer->gathered, 1, size, packer->file) == size;
}

static bool pack_bytes(Packer *packer, uint64_t offset, uint64_t end) {
    while (offset < end) {
        const uint8_t *bytes = job_at(packer->job, offset);
        if (!bytes || (packer->used == GATHER_BYTES && !write_gathered(packer))) {
            return false;
        }
        uint64_t size = (end < packer->job->end ? end : packer->job->end) - offset;
        size = size < GATHER_BYTES - packer->used ? size : GATHER_BYTES - packer->used;
        memcpy(packer->gathered + packer->used, bytes, size);
        packer->used += size;
        offset += size;
    }
    return true;
}

// Short items are moved a word at a time, while they lie within the piece and fit. Returns how many did.
static uint64_t pack_words(Packer *packer, const ArrayRun *run, uint64_t offset, uint64_t most) {
    const Job *job = packer->job;
    if (!run->size || run->parts || run->size % 4 || run->size > 256 || offset + run->size > job->end) {
        return 0;
    }
    uint64_t within = (job->end - offset - run->size) / run->stride + 1;
    uint64_t fitting = (GATHER_BYTES - packer->used) / run->size, count = within < most ? within : most;
    count = fitting < count ? fitting : count;
    const uint8_t *in = job->piece + (offset - job->start);
    uint8_t *out = packer->gathered + packer->used;
    for (uint64_t item = 0, size = run->size, stride = run->stride; item < count; item++, out += size) {
        for (uint64_t word = 0; word < size; word += 4) {
            memcpy(out + word, in + item * stride + word, 4);
        }
    }
    packer->used += count * run->size;
    return count;
}

static bool pack_run(Packer *packer, const ArrayRun *run, uint64_t base) {
    bool packed = true;
    for (uint64_t item = 0; packed && item < run->count; item++) {
        uint64_t offset = base + run->offset + item * run->stride;
        uint64_t moved = run->count > 1 ? pack_words(packer, run, offset, run->count - item) : 0;
        if (moved) {
            item += moved - 1;
            continue;
        }
        packed = !run->size || pack_bytes(packer, offset, offset + run->size);
        for (size_t part = 0; packed && part < run->part_count; part++) {
            packed = pack_run(packer, &run->parts[part], offset);
        }
    }
    return packed;
}

static bool encode(Job *job, FILE *file) {
    Packer *packer = job->plan;
    const Dump *dump = packer->dump;
    packer->file = file;
    return fwrite(dump->header.bytes, dump->header.length, 1, file) &&
           (dump->is_whole ? job_write_source(job, file)
                           : pack_run(packer, &dump->run, 0) && write_gathered(packer));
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

static bool open_npy(Track *track) {
    ArrayLayout layout;
    if (!track_find_resource(track) ||
        !array_layout(track->arena, track->resource, &layout, sim_diags(track->sim))) {
        return false;
    }
    Dump *dump = track->state = ARENA_NEW(track->arena, Dump);
    *dump = (Dump){.header = {.arena = track->arena},
                   .run = layout.run,
                   .is_whole = layout.run.size == track->resource->size};
    write_header(&layout, &dump->header);
    track->needs_sidecar = true;
    return true;
}

static bool plan(Track *track, Job *job) {
    Packer *packer = job->plan = ARENA_NEW(&job->arena, Packer);
    packer->dump = track->state;
    packer->job = job;
    job->path = track->desc.every ? track_numbered_path(track, &job->arena, NULL) : job->path;
    job->encode = encode;
    track_add_source(track, job);
    return true;
}

const Format format_npy = {.open = open_npy, .plan = plan};
