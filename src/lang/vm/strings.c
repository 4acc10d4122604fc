// Interned strings, and the buffers in which long ones grow.
#include "lang/vm/vm.h"

#include <string.h>

enum { SHORTEST_GROWN = 256, MOST_SPARE_BYTES = 1 << 20 };

// Only the ends of a long string count, so that one can grow piece by piece without being read again.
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

// The caller fills in its bytes, and what follows from them.
static String *add_string(LangVm *vm, uint32_t hash, size_t length, size_t own_bytes) {
    if (vm->string_count >= vm->string_capacity) {
        grow_strings(vm);
    }
    String *string = vm_new_cell(vm, LANG_STRING, sizeof(String) + own_bytes);
    string->bytes = string->own_bytes;
    string->hash = hash;
    string->length = (uint32_t)length;
    link_string(vm, string);
    vm->string_count++;
    return string;
}

String *vm_string(LangVm *vm, const char *bytes, size_t length) {
    uint32_t hash = hash_string(bytes, length);
    size_t steps = length < 128 ? length / 2 : 64;
    String *string = vm->strings ? find_string(vm, bytes, length, hash, &steps) : NULL;
    vm->steps -= (int64_t)steps;
    if (string) {
        return as_string(cell_value(string));
    }
    string = add_string(vm, hash, length, length + 1);
    memcpy(string->bytes, bytes, length);
    string->units = count_units(bytes, length);
    string->index = spelt_index(bytes, length);
    vm->steps -= string->units == length ? 0 : (int64_t)(length / 4);
    return string;
}

String *vm_permanent_string(LangVm *vm, const char *bytes, size_t length) {
    String *string = vm_string(vm, bytes, length);
    string->cell.permanent = true;
    return string;
}

static void leave_buffer(String *string) {
    StringBuffer *buffer = string->buffer;
    if (buffer && !--buffer->users) {
        buffer->vm->bytes -= buffer->capacity;
        heap_free(buffer->vm->heap, buffer);
    }
}

// With `spare` bytes on either side.
static void move_to_new_buffer(LangVm *vm, String *string, uint32_t spare) {
    uint32_t capacity = spare + string->length + spare + 1;
    StringBuffer *buffer = heap_alloc(vm->heap, sizeof *buffer + capacity);
    *buffer =
        (StringBuffer){vm, .users = 1, .capacity = capacity, .begin = spare, .end = spare + string->length};
    memcpy(buffer->bytes + spare, string->bytes, string->length);
    vm->bytes += capacity;
    vm->steps -= capacity / 16;
    leave_buffer(string);
    string->buffer = buffer;
    string->bytes = buffer->bytes + spare;
}

void vm_terminate(String *string) {
    move_to_new_buffer(string->buffer->vm, string, 0);
}

void vm_make_key(String *string) {
    if (string->buffer && !string->is_key) {
        vm_terminate(string);
    }
    string->is_key = true;
}

void vm_forget_string(LangVm *vm, String *string) {
    String **link = bucket(vm, string->hash);
    while (*link != string) {
        link = &(*link)->chain;
    }
    *link = string->chain;
    vm->string_count--;
    vm->cursor.string = NULL;
    leave_buffer(string);
}

static bool has_room(const String *string, uint32_t added, bool at_front) {
    const StringBuffer *buffer = string->buffer;
    if (!buffer || string->bytes != buffer->bytes + buffer->begin ||
        string->length != buffer->end - buffer->begin) {
        return false;
    }
    return at_front ? added <= buffer->begin : added < buffer->capacity - buffer->end;
}

// Writes the piece beside the string's own bytes, and returns the string that both make up.
static String *grow(LangVm *vm, const String *string, const String *piece, bool at_front) {
    StringBuffer *buffer = string->buffer;
    buffer->begin -= at_front ? piece->length : 0;
    memcpy(buffer->bytes + (at_front ? buffer->begin : buffer->end), piece->bytes, piece->length);
    buffer->end += at_front ? 0 : piece->length;
    char *bytes = buffer->bytes + buffer->begin;
    size_t length = buffer->end - buffer->begin, steps = 64 + piece->length / 16;
    uint32_t hash = hash_string(bytes, length);
    String *grown = find_string(vm, bytes, length, hash, &steps);
    vm->steps -= (int64_t)steps;
    if (!grown) {
        grown = add_string(vm, hash, length, 0);
        grown->bytes = bytes;
        grown->buffer = buffer;
        grown->units = string->units + piece->units;
        grown->index = NO_INDEX;
        buffer->users++;
    }
    return grown;
}

LangValue vm_concatenate(LangVm *vm, String *left, String *right) {
    bool at_front = right->length > left->length;
    String *longer = at_front ? right : left;
    const String *piece = at_front ? left : right;
    if (!piece->length) {
        return cell_value(longer);
    }
    uint32_t spare = longer->length / 4 < MOST_SPARE_BYTES ? longer->length / 4 : MOST_SPARE_BYTES;
    bool must_stay = longer->is_key || longer->cell.permanent;
    if (longer->length < SHORTEST_GROWN || piece->length > spare || must_stay ||
        left->length + right->length > MAX_STRING_BYTES) {
        size_t start = vm->text.length;
        vm_add_text(vm, left->bytes, left->length);
        vm_add_text(vm, right->bytes, right->length);
        return vm_take_text(vm, start);
    }
    if (!has_room(longer, piece->length, at_front)) {
        move_to_new_buffer(vm, longer, spare);
    }
    return cell_value(grow(vm, longer, piece, at_front));
}
