#include "base/map.h"

#include <string.h>

struct MapSlot {
    const char *key;
    size_t length;
    uint64_t hash;
    void *value;
};

// FNV-1a, with the high bits folded down because the table uses the low ones.
uint64_t hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    }
    return hash ^ (hash >> 32);
}

static MapSlot *find_slot(const Map *map, const void *key, size_t length, uint64_t hash) {
    for (size_t i = (size_t)hash;; i++) {
        MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && slot->length == length && !memcmp(slot->key, key, length))) {
            return slot;
        }
    }
}

static void grow(Map *map) {
    Map larger = *map;
    larger.capacity = map->capacity ? map->capacity * 2 : 8;
    larger.slots = ARENA_ARRAY(map->arena, MapSlot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        const MapSlot *slot = &map->slots[i];
        if (slot->key) {
            *find_slot(&larger, slot->key, slot->length, slot->hash) = *slot;
        }
    }
    *map = larger;
}

void *map_get(const Map *map, const void *key, size_t length) {
    return map->count ? find_slot(map, key, length, hash_bytes(key, length))->value : NULL;
}

void map_put(Map *map, const void *key, size_t length, void *value) {
    if (map->count * 2 >= map->capacity) {
        grow(map);
    }
    uint64_t hash = hash_bytes(key, length);
    MapSlot *slot = find_slot(map, key, length, hash);
    if (!slot->key) {
        *slot = (MapSlot){.key = arena_copy(map->arena, key, length), .length = length, .hash = hash};
        map->count++;
    }
    slot->value = value;
}
