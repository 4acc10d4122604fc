// The storage of arrays and objects.
#include "lang/vm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNHASHED = 12, MOST_INLINE = 32 };

static void account(Container *container, size_t added) {
    container->cell.size += (uint32_t)added;
    container->vm->bytes += added;
    container->vm->steps -= (int64_t)(added / 8);
}

static void reserve(Container *container, size_t count) {
    if (count <= container->capacity) {
        return;
    }
    size_t capacity = container->capacity * 2 + 4;
    capacity = capacity > MAX_ENTRIES ? MAX_ENTRIES : capacity;
    capacity = capacity < count ? count : capacity;
    bool is_inline = container->entries == container->first_entries;
    Entry *entries =
        heap_resize(container->vm->heap, is_inline ? NULL : container->entries, capacity * sizeof(Entry));
    if (is_inline) {
        memcpy(entries, container->entries, container->count * sizeof(Entry));
    }
    account(container, (capacity - container->capacity) * sizeof(Entry));
    container->entries = entries;
    container->capacity = (uint32_t)capacity;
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
    if (object->count > MOST_UNHASHED && object->count * 2 > object->table_size) {
        uint32_t size = object->table_size ? object->table_size * 2 : 64;
        object->table = heap_resize(object->vm->heap, object->table, size * sizeof(uint32_t));
        account(object, (size - object->table_size) * sizeof(uint32_t));
        object->table_size = size;
    }
    if (object->table) {
        object->vm->steps -= object->table_size / 16 + object->count * 4;
        memset(object->table, 0, object->table_size * sizeof(uint32_t));
        for (uint32_t i = 0; i < object->count; i++) {
            *table_place(object, object->entries[i].key) = i + 1;
        }
    }
}

// 1 + the key's position, or 0.
static uint32_t place_of(const Container *object, const String *key) {
    if (object->table) {
        return *table_place(object, key);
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
    reserve(object, object->count + 1);
    object->unsorted |= object->count && key->index < object->entries[object->count - 1].key->index;
    object->entries[object->count++] = (Entry){.value = value, .key = key, .site = site};
    if (object->count * 2 <= object->table_size) {
        *table_place(object, key) = object->count;
    } else if (object->count > MOST_UNHASHED) {
        rehash(object);
    }
}

void vm_remove(Container *object, Entry *entry) {
    object->count--;
    memmove(entry, entry + 1, (size_t)(object->entries + object->count - entry) * sizeof *entry);
    rehash(object);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->key->index != b->key->index) {
        return a->key->index < b->key->index ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

void vm_order(Container *object) {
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
