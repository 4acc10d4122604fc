// Memory that is freed all at once, and growable lists on top of it.
#pragma once

#include "base/heap.h"

typedef struct ArenaChunk ArenaChunk;

// Start one as (Arena){.heap = heap}.
typedef struct Arena {
    Heap *heap;
    ArenaChunk *chunks;
    size_t used; // of the newest chunk
} Arena;

// Returns `count` zeroed items of `size` bytes, aligned for any type. Like all that an arena gives, they last
// until arena_release.
void *arena_alloc(Arena *arena, size_t count, size_t size);
// Copies `length` bytes and adds a terminating zero.
char *arena_copy(Arena *arena, const void *bytes, size_t length);
char *arena_string(Arena *arena, const char *string);
// Frees everything; the arena can be used again.
void arena_release(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))

// Returns `items`, or a larger copy that holds at least `needed` of them.
void *arena_reserve(Arena *arena, void *items, size_t *capacity, size_t needed, size_t size);

// NOLINTBEGIN(bugprone-macro-parentheses)
// A growable array in an arena. All zero is an empty one.
#define LIST(Type)                                                                                           \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

// Appends a value. The items may move, and working out the value must not itself add to the same list.
#define LIST_ADD(arena, list, ...)                                                                           \
    ((list).items =                                                                                          \
         arena_reserve((arena), (list).items, &(list).capacity, (list).count + 1, sizeof *(list).items),     \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
