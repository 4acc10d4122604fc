// A hash table from byte strings to pointers.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct MapSlot MapSlot;

// Start one as (Map){.arena = arena}.
typedef struct Map {
    Arena *arena;
    MapSlot *slots;
    size_t count, capacity;
} Map;

// The value stored under these `length` bytes, or NULL.
void *map_get(const Map *map, const void *key, size_t length);
// Copies the key, and replaces an earlier value.
void map_put(Map *map, const void *key, size_t length, void *value);

// A quick hash that is not cryptographic. Checkpoints of format 1 hold its results, so it must not change.
uint64_t hash_bytes(const void *bytes, size_t length);
