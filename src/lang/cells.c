// Allocation, interned strings, and a mark-and-sweep collector.
#include "lang/vm.h"

#include <string.h>

enum { ALLOCATION_STEPS = 16, LEAST_COLLECTED_BYTES = 128 << 10 };

void *vm_new_cell(LangVm *vm, LangKind kind, size_t size) {
    Cell *cell = heap_alloc(vm->heap, size);
    *cell = (Cell){.next = vm->cells, .size = (uint32_t)size, .kind = (uint8_t)kind};
    vm->cells = cell;
    vm->bytes += size;
    vm->steps -= (int64_t)(ALLOCATION_STEPS + size / 16);
    return cell;
}

Function *vm_new_function(LangVm *vm, const Routine *routine) {
    size_t captures = routine ? routine->captures.count : 0;
    Function *function = vm_new_cell(vm, LANG_FUNCTION, sizeof(Function) + captures * sizeof(Box *));
    function->routine = routine;
    return function;
}

// Only the ends of a long string count, so that growing one piece by piece costs little more than the copy.
static uint32_t hash_string(const char *bytes, size_t length) {
    enum { END = 64 };
    if (length <= END + END) {
        return (uint32_t)hash_bytes(bytes, length);
    }
    return (uint32_t)(hash_bytes(bytes, END) * 31 + hash_bytes(bytes + length - END, END) + length);
}

static uint32_t spelt_index(const char *bytes, size_t length) {
    if (length == 0 || length > 10 || (bytes[0] == '0' && length > 1)) {
        return NO_INDEX;
    }
    uint64_t index = 0;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] < '0' || bytes[i] > '9') {
            return NO_INDEX;
        }
        index = index * 10 + (uint64_t)(bytes[i] - '0');
    }
    return index < NO_INDEX ? (uint32_t)index : NO_INDEX;
}

static uint32_t count_units(const char *bytes, size_t length) {
    size_t ascii = 0;
    for (uint64_t word; ascii + sizeof word <= length; ascii += sizeof word) {
        memcpy(&word, bytes + ascii, sizeof word);
        if (word & 0x8080808080808080U) {
            break;
        }
    }
    size_t units = ascii;
    for (size_t i = ascii; i < length; i++) {
        units += ((bytes[i] & 0xc0) != 0x80) + ((unsigned char)bytes[i] >= 0xf0);
    }
    return (uint32_t)units;
}

static String **bucket(const LangVm *vm, uint32_t hash) {
    return &vm->strings[hash & (vm->string_capacity - 1)];
}

static void link_string(LangVm *vm, String *string) {
    string->chain = *bucket(vm, string->hash);
    *bucket(vm, string->hash) = string;
}

static void grow_strings(LangVm *vm) {
    String **old = vm->strings;
    uint32_t old_capacity = vm->string_capacity, capacity = old ? old_capacity * 2 : 256;
    vm->strings = heap_alloc(vm->heap, capacity * sizeof *old);
    vm->string_capacity = capacity;
    for (uint32_t i = 0; old && i < old_capacity; i++) {
        for (String *string = old[i], *next; string; string = next) {
            next = string->chain;
            link_string(vm, string);
        }
    }
    heap_free(vm->heap, (void *)old);
}

// Adds to `*steps` for each string that it must compare in full.
static String *find_string(const LangVm *vm, const char *bytes, size_t length, uint32_t hash, size_t *steps) {
    for (String *string = *bucket(vm, hash); string; string = string->chain) {
        if (string->hash == hash && string->length == length) {
            *steps += 4 + length / 32;
            if (!memcmp(string->bytes, bytes, length)) {
                return string;
            }
        }
    }
    return NULL;
}

String *vm_existing_string(const LangVm *vm, const char *bytes, size_t length) {
    size_t steps = 0;
    return find_string(vm, bytes, length, hash_string(bytes, length), &steps);
}

String *vm_string(LangVm *vm, const char *bytes, size_t length) {
    if (vm->string_count >= vm->string_capacity) {
        grow_strings(vm);
    }
    uint32_t hash = hash_string(bytes, length);
    size_t steps = length < 128 ? length / 2 : 64;
    String *string = find_string(vm, bytes, length, hash, &steps);
    vm->steps -= (int64_t)steps;
    if (string) {
        return string;
    }
    string = vm_new_cell(vm, LANG_STRING, sizeof(String) + length + 1);
    memcpy(string->bytes, bytes, length);
    string->hash = hash;
    string->length = (uint32_t)length;
    string->units = count_units(bytes, length);
    string->index = spelt_index(bytes, length);
    vm->steps -= string->units == length ? 0 : (int64_t)(length / 4);
    link_string(vm, string);
    vm->string_count++;
    return string;
}

String *vm_permanent_string(LangVm *vm, const char *bytes, size_t length) {
    String *string = vm_string(vm, bytes, length);
    string->cell.permanent = true;
    return string;
}

void vm_reach(LangVm *vm, LangValue value) {
    if (has_cell(value) && value.cell->visit != vm->visit) {
        value.cell->visit = vm->visit;
        value.cell->number = (uint32_t)vm->pending.count;
        LIST_ADD(&vm->arena, vm->pending, value.cell);
    }
}

static void reach_within(LangVm *vm, LangValue value) {
    if (is_container(value)) {
        const Container *container = as_container(value);
        for (uint32_t i = 0; i < container->count; i++) {
            if (container->entries[i].key) {
                vm_reach(vm, cell_value(container->entries[i].key));
            }
            vm_reach(vm, container->entries[i].value);
        }
    } else if (value.kind == LANG_FUNCTION && as_function(value)->routine) {
        for (size_t i = 0; i < as_function(value)->routine->captures.count; i++) {
            vm_reach(vm, cell_value(as_function(value)->captures[i]));
        }
    } else if (value.kind == KIND_BOX) {
        vm_reach(vm, as_box(value)->value);
    }
}

static void reach_from(LangVm *vm, size_t first) {
    for (size_t i = first; i < vm->pending.count; i++) {
        reach_within(vm, cell_value(vm->pending.items[i]));
    }
}

void vm_reach_everything(LangVm *vm) {
    vm->visit++;
    vm->pending.count = 0;
    for (size_t i = 0; i < vm->globals.count; i++) {
        vm_reach(vm, vm->globals.items[i].value);
    }
    for (size_t i = 0; i < vm->pins.count; i++) {
        vm_reach(vm, vm->pins.items[i].value);
    }
    for (const Thread *thread = vm->threads; thread < vm->threads + LANG_THREADS; thread++) {
        for (uint32_t i = 0; i < thread->top; i++) {
            vm_reach(vm, thread->stack[i]);
        }
        for (uint32_t i = 1; i < thread->depth; i++) {
            vm_reach(vm, cell_value(thread->frames[i].function));
        }
    }
    reach_from(vm, 0);
}

static void free_cell(LangVm *vm, Cell *cell) {
    LangValue value = cell_value(cell);
    if (value.kind == LANG_STRING) {
        String **link = bucket(vm, as_string(value)->hash);
        while (*link != as_string(value)) {
            link = &(*link)->chain;
        }
        *link = as_string(value)->chain;
        vm->string_count--;
    } else if (is_container(value)) {
        Container *container = as_container(value);
        if (container->entries != container->first_entries) {
            heap_free(vm->heap, container->entries);
        }
        heap_free(vm->heap, container->table);
    }
    vm->bytes -= cell->size;
    heap_free(vm->heap, cell);
}

void vm_collect(LangVm *vm) {
    vm_reach_everything(vm);
    size_t reached = vm->pending.count;
    vm_reach(vm, cell_value(vm->defined));
    vm_reach(vm, cell_value(vm->overrides));
    reach_from(vm, reached);
    for (Cell **link = &vm->cells; *link;) {
        Cell *cell = *link;
        if (cell->permanent || cell->visit == vm->visit) {
            link = &cell->next;
        } else {
            *link = cell->next;
            free_cell(vm, cell);
        }
    }
    size_t slack = vm->bytes < MAX_LIVE_BYTES / 4 ? vm->bytes : MAX_LIVE_BYTES / 4;
    vm->collect_at = vm->bytes + slack + LEAST_COLLECTED_BYTES;
}
