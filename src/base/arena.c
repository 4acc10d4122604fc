#include "base/arena.h"

#include <stdint.h>
#include <string.h>

#ifdef ORRERY_SANITIZE
// AddressSanitizer sees only whole chunks unless it is told which parts are in use.
#include <sanitizer/asan_interface.h>
enum { GAP = 1 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) (void)0
enum { GAP = 0 };
#endif

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20, ALIGNMENT = _Alignof(max_align_t) };

struct ArenaChunk {
    _Alignas(max_align_t) ArenaChunk *next;
    size_t size;
};

static void add_chunk(Arena *arena, size_t at_least) {
    size_t size = arena->chunks ? arena->chunks->size * 2 : FIRST_CHUNK;
    size = size > LARGEST_CHUNK ? LARGEST_CHUNK : size;
    size = size < at_least ? at_least : size;
    ArenaChunk *chunk = heap_resize(arena->heap, NULL, sizeof *chunk + size);
    *chunk = (ArenaChunk){.next = arena->chunks, .size = size};
    ASAN_POISON_MEMORY_REGION(chunk + 1, size);
    arena->chunks = chunk;
    arena->used = 0;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 4 / size) {
        heap_exhausted(arena->heap);
    }
    size_t bytes = (count * size + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->chunks || bytes > arena->chunks->size - arena->used) {
        add_chunk(arena, bytes);
    }
    char *memory = (char *)(arena->chunks + 1) + arena->used;
    arena->used += bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory, count * size);
    return memset(memory, 0, count * size);
}

char *arena_copy(Arena *arena, const void *bytes, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_string(Arena *arena, const char *string) {
    return arena_copy(arena, string, strlen(string));
}

void arena_release(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *next = arena->chunks->next;
        heap_free(arena->heap, arena->chunks);
        arena->chunks = next;
    }
    arena->used = 0;
}

void *arena_reserve(Arena *arena, void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) {
        return items;
    }
    size_t grown = *capacity ? *capacity * 2 : 4;
    grown = grown < needed ? needed : grown;
    void *larger = arena_alloc(arena, grown, size);
    if (*capacity) {
        memcpy(larger, items, *capacity * size);
    }
    *capacity = grown;
    return larger;
}
