// Writes the machine's state, as saved.h lays it out.
#include "lang/snapshot/saved.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t constant_fingerprint(LangValue value) {
    switch (value.kind) {
    case LANG_BOOL:
        return value.boolean;
    case LANG_NUMBER:
        return number_bits(value.number);
    case LANG_STRING:
        return hash_bytes(as_string(value)->bytes, as_string(value)->length);
    case LANG_FUNCTION:
        return hash_bytes(as_function(value)->builtin->name, strlen(as_function(value)->builtin->name));
    default:
        return 0;
    }
}

uint64_t vm_routine_fingerprint(const Routine *routine) {
    uint64_t hash = mix(mix(mix(1, routine->parameter_count), routine->slot_count), routine->has_rest);
    for (size_t i = 0; i < routine->code.count; i++) {
        hash = mix(mix(hash, routine->code.items[i].op), (uint32_t)routine->code.items[i].a);
    }
    for (size_t i = 0; i < routine->constants.count; i++) {
        hash = mix(mix(hash, routine->constants.items[i].kind),
                   constant_fingerprint(routine->constants.items[i]));
    }
    for (size_t i = 0; i < routine->captures.count; i++) {
        hash = mix(mix(hash, routine->captures.items[i].from_slot), routine->captures.items[i].index);
    }
    return hash;
}

uint64_t vm_file_fingerprint(const LangVm *vm) {
    uint64_t hash = 1;
    for (size_t i = 0; i < vm->routines.count; i++) {
        hash = mix(hash, vm_routine_fingerprint(vm->routines.items[i]));
    }
    for (size_t i = 0; i < vm->globals.count; i++) {
        hash = mix(hash, constant_fingerprint(cell_value(vm->globals.items[i].name)));
    }
    return hash;
}

static void put_value(Text *out, LangValue value) {
    put(out, value.kind, 1);
    if (value.kind == LANG_BOOL) {
        put(out, value.boolean, 1);
    } else if (value.kind == LANG_NUMBER || value.kind == LANG_HOST) {
        put(out, value.kind == LANG_HOST ? value.host : number_bits(value.number), 8);
    } else if (has_cell(value)) {
        put(out, value.cell->number, 4);
    }
}

static void put_head(Text *out, LangValue value) {
    put(out, value.kind, 1);
    if (value.kind == LANG_STRING) {
        put_text(out, as_string(value)->bytes, as_string(value)->length);
    } else if (is_container(value)) {
        put(out,
            (as_container(value)->frozen ? SAVED_FROZEN : 0) |
                (as_container(value)->is_vector ? SAVED_VECTOR : 0),
            1);
        put(out, as_container(value)->count, 4);
    } else if (value.kind == LANG_FUNCTION) {
        const Builtin *builtin = as_function(value)->builtin;
        put(out, builtin ? SAVED_BUILTIN : as_function(value)->routine->index, 4);
        if (builtin) {
            put_text(out, builtin->name, strlen(builtin->name));
        }
    }
}

static void put_body(Text *out, LangValue value) {
    if (is_container(value)) {
        for (uint32_t i = 0; i < as_container(value)->count; i++) {
            const Entry *entry = &as_container(value)->entries[i];
            if (entry->key) {
                put_value(out, cell_value(entry->key));
            }
            put(out, entry->site, 4);
            put_value(out, entry->value);
        }
    } else if (value.kind == LANG_FUNCTION && !as_function(value)->builtin) {
        for (size_t i = 0; i < as_function(value)->routine->captures.count; i++) {
            put_value(out, cell_value(as_function(value)->captures[i]));
        }
    } else if (value.kind == KIND_BOX) {
        put_value(out, as_box(value)->value);
    }
}

static void put_thread(Text *out, const Thread *thread) {
    put(out, thread->depth, 4);
    for (uint32_t i = 0; i < thread->depth; i++) {
        const Frame *frame = &thread->frames[i];
        if (i) {
            put_value(out, cell_value(frame->function));
            put(out, vm_routine_fingerprint(frame->function->routine), 8);
        }
        put(out, (uint64_t)(frame->next - frame->function->routine->code.items), 4);
    }
    put(out, thread->top, 4);
    for (uint32_t i = 0; i < thread->top; i++) {
        put_value(out, thread->stack[i]);
    }
}

void lang_save(LangVm *vm, Text *out) {
    size_t start = out->length;
    for (size_t i = 0; i < vm->pins.count; i++) {
        vm_inspect_pin(vm, &vm->pins.items[i]);
    }
    put(out, SAVED_FORMAT, 4);
    put(out, vm_file_fingerprint(vm), 8);
    put(out, vm->random, 8);
    vm_reach_everything(vm);
    put(out, vm->pending.count, 4);
    for (size_t i = 0; i < vm->pending.count; i++) {
        put_head(out, cell_value(vm->pending.items[i]));
    }
    for (size_t i = 0; i < vm->pending.count; i++) {
        put_body(out, cell_value(vm->pending.items[i]));
    }
    for (size_t i = 0; i < vm->globals.count; i++) {
        put_value(out, vm->globals.items[i].value);
    }
    put(out, vm->pins.count, 4);
    for (size_t i = 0; i < vm->pins.count; i++) {
        put(out, vm->pins.items[i].stored, 1);
        put_value(out, vm->pins.items[i].value);
    }
    for (size_t i = 0; i < LANG_THREADS; i++) {
        put_thread(out, &vm->threads[i]);
    }
    put(out, hash_bytes(out->bytes + start, out->length - start), 8);
}
