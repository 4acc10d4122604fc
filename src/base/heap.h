// The owner of all host memory of one library object.
//
// Allocation never returns NULL: when memory runs out, control leaves for the innermost heap_guard.
// Every block stays on the heap's list, so heap_release frees whatever the abandoned work had made.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct HeapBlock HeapBlock;

// All zero is an empty heap with no limit.
typedef struct Heap {
    HeapBlock *blocks;
    void *escape;
    size_t used;
    size_t limit;
} Heap;

// Runs `body`, and returns false if it was abandoned because memory ran out. Guards nest.
bool heap_guard(Heap *heap, void (*body)(void *context), void *context);
// Leaves for the innermost heap_guard, as a failed allocation does.
_Noreturn void heap_exhausted(Heap *heap);

// Returns `size` zeroed bytes, which last until heap_free or heap_release.
void *heap_alloc(Heap *heap, size_t size);
// Like realloc: keeps the contents and leaves the added bytes unset. `memory` may be NULL.
void *heap_resize(Heap *heap, void *memory, size_t size);
void heap_free(Heap *heap, void *memory);
// Frees every block.
void heap_release(Heap *heap);
