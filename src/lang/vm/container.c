// The storage of arrays and objects.
#include "lang/vm/vm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNHASHED = 12, SMALLEST_TABLE = 64, MOST_INLINE = 32 };

static void account(Container *container, size_t old_bytes, size_t new_bytes) {
    container->cell.size += (uint32_t)(new_bytes - old_bytes);
    container->vm->bytes += new_bytes - old_bytes;
    container->vm->steps -= (int64_t)(new_bytes / 16);
}

// Moves the entries to a block that has room for `head` before the first, and `capacity` from there on.
static void reallocate(Container *container, size_t head, size_t capacity) {
    Entry *old = container->entries - container->head;
    size_t old_room = container->head + container->capacity;
    Entry *block = heap_resize(container->vm->heap, NULL, (head + capacity) * sizeof(Entry));
    memcpy(block + head, container->entries, container->count * sizeof(Entry));
    if (old != container->first_entries) {
        heap_free(container->vm->heap, old);
    }
    account(container, old_room * sizeof(Entry), (head + capacity) * sizeof(Entry));
    container->entries = block + head;
    container->head = (uint32_t)head;
    container->capacity = (uint32_t)capacity;
}

static size_t doubled(size_t count) {
    return count * 2 + 4 > MAX_ENTRIES ? MAX_ENTRIES : count * 2 + 4;
}

static void reserve(Container *container, size_t count) {
    if (count > container->capacity) {
        size_t capacity = doubled(container->capacity);
        size_t head = container->head < container->count / 2 ? container->head : container->count / 2;
        reallocate(container, head, capacity < count ? count : capacity);
    }
}

Container *vm_new_container(LangVm *vm, LangKind kind, size_t capacity) {
    size_t room = capacity <= MOST_INLINE ? capacity : 1;
    // Never empty, or a separate block could lie at the address of `first_entries`.
    room += room == 0;
    Container *container = vm_new_cell(vm, kind, sizeof(Container) + room * sizeof(Entry));
    container->vm = vm;
    container->entries = container->first_entries;
    container->capacity = (uint32_t)room;
    reserve(container, capacity);
    return container;
}

static uint32_t *table_place(const Container *object, const String *key) {
    for (uint32_t i = key->hash;; i++) {
        uint32_t *place = &object->table[i & (object->table_size - 1)];
        if (!*place || object->entries[*place - 1].key == key) {
            return place;
        }
        object->vm->steps--;
    }
}

static void rehash(Container *object) {
    if (!object->table && object->count <= MOST_UNHASHED) {
        return;
    }
    uint32_t size = SMALLEST_TABLE;
    while (size < object->count * 2) {
        size *= 2;
    }
    if (!object->table || size != object->table_size) {
        object->table = heap_resize(object->vm->heap, object->table, size * sizeof(uint32_t));
        account(object, object->table_size * sizeof(uint32_t), size * sizeof(uint32_t));
        object->table_size = size;
    }
    object->vm->steps -= size / 16 + object->count * 4;
    memset(object->table, 0, size * sizeof(uint32_t));
    for (uint32_t i = 0; i < object->count; i++) {
        *table_place(object, object->entries[i].key) = i + 1;
    }
}

static bool is_hole(const Entry *entry) {
    return entry->value.kind == KIND_UNSET;
}

// 1 + the key's position, or 0.
static uint32_t place_of(const Container *object, const String *key) {
    if (object->table) {
        uint32_t place = *table_place(object, key);
        return place && object->holes && is_hole(&object->entries[place - 1]) ? 0 : place;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        if (object->entries[i].key == key) {
            return i + 1;
        }
    }
    return 0;
}

Entry *vm_find(const Container *object, const String *key) {
    uint32_t place = place_of(object, key);
    return place ? &object->entries[place - 1] : NULL;
}

void vm_define(Container *object, String *key, LangValue value, uint32_t site) {
    uint32_t place = place_of(object, key);
    if (place) {
        object->entries[place - 1] = (Entry){.value = value, .key = key, .site = site};
        return;
    }
    vm_make_key(key);
    reserve(object, object->count + 1);
    object->unsorted |= object->count && key->index < object->entries[object->count - 1].key->index;
    object->entries[object->count++] = (Entry){.value = value, .key = key, .site = site};
    if (object->count * 2 <= object->table_size) {
        *table_place(object, key) = object->count;
    } else if (object->count > MOST_UNHASHED) {
        rehash(object);
    }
}

void vm_close_holes(Container *object) {
    if (!object->holes) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < object->count; i++) {
        object->entries[kept] = object->entries[i];
        kept += !is_hole(&object->entries[i]);
    }
    object->count = kept;
    object->holes = 0;
    rehash(object);
}

void vm_remove(Container *object, Entry *entry) {
    entry->value = UNSET;
    if (++object->holes > object->count / 2 || !object->table) {
        vm_close_holes(object);
    }
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->key->index != b->key->index) {
        return a->key->index < b->key->index ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

void vm_order(Container *object) {
    vm_close_holes(object);
    if (!object->unsorted) {
        return;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        object->entries[i].order = i;
    }
    qsort(object->entries, object->count, sizeof(Entry), compare_entries);
    object->vm->steps -= (int64_t)object->count * 40;
    object->unsorted = false;
    rehash(object);
}

bool vm_resize(Container *array, double count) {
    if (count < 0 || count != floor(count)) {
        vm_fail(array->vm, "round it with `Math.floor` or `Math.ceil`",
                "an array's length must be a whole number from 0, not %g", count);
        return false;
    }
    if (count > MAX_ENTRIES) {
        vm_fail(array->vm, "large data belongs in a storage buffer, filled by a shader",
                "an array can hold at most %d elements", MAX_ENTRIES);
        return false;
    }
    reserve(array, (size_t)count);
    for (uint32_t i = array->count; i < (uint32_t)count; i++) {
        array->entries[i] = (Entry){.value = UNSET};
        array->vm->steps--;
    }
    array->count = (uint32_t)count;
    return true;
}

// Moves whichever side is shorter, so that a queue costs nothing for its length.
bool vm_splice(Container *array, uint32_t at, uint32_t removed, uint32_t added) {
    uint32_t after = array->count - at - removed, count = at + added + after;
    if (!vm_spend(array->vm, (at < after ? at : after) / 3)) {
        return false;
    }
    if (at >= after || count > MAX_ENTRIES) {
        if (!vm_resize(array, count)) {
            return false;
        }
        memmove(array->entries + at + added, array->entries + at + removed, after * sizeof(Entry));
        return true;
    }
    if (added > removed + array->head) {
        reallocate(array, added + count / 2, array->capacity);
    }
    int32_t shift = (int32_t)removed - (int32_t)added;
    array->entries = memmove(array->entries + shift, array->entries, at * sizeof(Entry));
    array->head += (uint32_t)shift;
    array->capacity -= (uint32_t)shift;
    array->count = count;
    return true;
}

void vm_append(Container *array, LangValue value, uint32_t site) {
    if (vm_resize(array, array->count + 1)) {
        array->entries[array->count - 1] = (Entry){.value = value, .site = site};
    }
}

bool vm_will_store(Container *container) {
    LangVm *vm = container->vm;
    if (container->frozen) {
        vm_fail(vm, "remove `Object.freeze`, or change a copy", "cannot change %s that is frozen",
                lang_kind_name((LangKind)container->cell.kind));
        return false;
    }
    container->stored_at = ++vm->store_clock;
    if (container->watched) {
        vm->watched_store_at = vm->store_clock;
    }
    return true;
}
