#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct HeapBlock {
    _Alignas(max_align_t) HeapBlock *previous;
    HeapBlock *next;
    size_t size;
};

#ifdef __wasm__
// WebAssembly has no longjmp; the page catches the trap and starts a new instance.
bool heap_guard(Heap *heap, void (*body)(void *context), void *context) {
    (void)heap;
    body(context);
    return true;
}

void heap_exhausted(Heap *heap) {
    (void)heap;
    __builtin_trap();
}
#else
#include <setjmp.h>

bool heap_guard(Heap *heap, void (*body)(void *context), void *context) {
    jmp_buf escape;
    void *outer = heap->escape;
    heap->escape = &escape;
    if (setjmp(escape)) {
        heap->escape = outer;
        return false;
    }
    body(context);
    heap->escape = outer;
    return true;
}

void heap_exhausted(Heap *heap) {
    if (!heap->escape) {
        abort(); // A programming mistake: every entry to the library is guarded.
    }
    longjmp(*(jmp_buf *)heap->escape, 1);
}
#endif

void *heap_resize(Heap *heap, void *memory, size_t size) {
    HeapBlock *old = memory ? (HeapBlock *)memory - 1 : NULL;
    size_t others = heap->used - (old ? old->size : 0);
    if (size > SIZE_MAX / 2 || (heap->limit && others + size > heap->limit)) {
        heap_exhausted(heap);
    }
    HeapBlock *block = realloc(old, sizeof *block + size);
    if (!block) {
        heap_exhausted(heap);
    }
    if (!memory) {
        *block = (HeapBlock){.next = heap->blocks};
    }
    *(block->previous ? &block->previous->next : &heap->blocks) = block;
    if (block->next) {
        block->next->previous = block;
    }
    block->size = size;
    heap->used = others + size;
    return block + 1;
}

void *heap_alloc(Heap *heap, size_t size) {
    return memset(heap_resize(heap, NULL, size), 0, size);
}

void heap_free(Heap *heap, void *memory) {
    if (!memory) {
        return;
    }
    HeapBlock *block = (HeapBlock *)memory - 1;
    *(block->previous ? &block->previous->next : &heap->blocks) = block->next;
    if (block->next) {
        block->next->previous = block->previous;
    }
    heap->used -= block->size;
    free(block);
}

void heap_release(Heap *heap) {
    HeapBlock *block = heap->blocks;
    while (block) {
        HeapBlock *next = block->next;
        free(block);
        block = next;
    }
    heap->blocks = NULL;
    heap->used = 0;
}
