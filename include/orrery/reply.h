/* The files of a simulation, out of a language model's reply. Nothing here touches the disk. */
#ifndef ORRERY_REPLY_H
#define ORRERY_REPLY_H

#include "common.h"

typedef struct orr_reply_file {
    const char *name; /* "schema.ts" or "NAME.wgsl", never a path */
    const char *text;
} orr_reply_file;

typedef struct orr_reply {
    const orr_reply_file *files; /* of two with one name, only the later */
    size_t file_count;
    const char *problems; /* a line for each block that looked like a file and was left out; else empty */
    bool is_cut_off;      /* it ends inside a block */
} orr_reply;

/* Shaders are matched to the ids of the reply's own schema, else to those of `schema`, which may be NULL.
 * Returns NULL only when out of memory. */
ORR_API const orr_reply *orr_reply_parse(const char *text, size_t size, const char *schema);
ORR_API void orr_reply_destroy(const orr_reply *reply);

#endif
