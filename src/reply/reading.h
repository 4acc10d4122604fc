// A reply while it is being read: the files taken from it so far, laid over the simulation's present ones.
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "orrery/reply.h"

#define SCHEMA_FILE "schema.ts"
#define COMMON_FILE "common.wgsl"

enum { MAX_FILES = 256, MAX_NAME = 200 };

typedef struct Reading {
    Arena *arena;
    orr_files present;
    Map present_texts; // those that have been read
    LIST(orr_reply_file) files;
    orr_sim *sim;     // the last that reading_load made
    Map shader_files; // by id; empty unless the schema is sound
    Text problems;
} Reading;

// Adds a line to the problems, unless there are very many.
void reading_complain(Reading *reading, const char *name, const char *problem);

// The file of that name that has been taken, or NULL. Valid until another is taken or left out.
orr_reply_file *reading_find(const Reading *reading, const char *name);
// Takes a file from the reply, in place of an earlier one of that name.
void reading_take(Reading *reading, const char *name, const char *text);
// Drops a file that had been taken, and lists the problem.
void reading_leave_out(Reading *reading, orr_reply_file *file, const char *problem);

// The file as it is without the reply; empty if there is none. It lasts as long as the arena.
const char *reading_present_text(Reading *reading, const char *name);
// Loads the simulation as the files taken so far would leave it, into `sim` and `shader_files`.
void reading_load(Reading *reading, bool schema_only);
// The file's name for the schema's shader of that index.
const char *reading_shader_file(const Reading *reading, size_t index);
// Whether the file is that of one of the schema's shaders.
bool reading_is_shader(const Reading *reading, const char *name);
