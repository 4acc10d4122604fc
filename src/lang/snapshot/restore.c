// Reads what save.c wrote, trusting none of it. New cells are made beside the old ones, and take over only
// when everything has been checked.
#include "lang/snapshot/saved.h"

#include <string.h>

typedef struct Reader {
    LangVm *vm;
    Arena arena;
    Wire wire;
    size_t most_bytes; // that the machine may hold meanwhile
    Cell **cells;
    uint32_t *counts; // of each container's entries
    uint32_t cell_count, pin_count;
    LangValue *globals;
    Pin *pins;
    Thread threads[LANG_THREADS];
} Reader;

// `highest` is LANG_HOST, KIND_UNSET or KIND_BOX.
static LangValue take_value(Reader *reader, LangKind highest) {
    LangValue value = {.kind = (LangKind)take(&reader->wire, 1)};
    require(&reader->wire, value.kind <= highest);
    if (value.kind == LANG_BOOL) {
        value.boolean = take(&reader->wire, 1);
    } else if (value.kind == LANG_NUMBER || value.kind == LANG_HOST) {
        value.host = take(&reader->wire, 8);
    } else if (has_cell(value)) {
        uint64_t index = take(&reader->wire, 4);
        if (require(&reader->wire, index < reader->cell_count && reader->cells[index]->kind == value.kind)) {
            value.cell = reader->cells[index];
        }
    }
    return reader->wire.bad ? UNDEFINED : value;
}

// NULL if it is of another kind.
static void *take_cell(Reader *reader, LangKind kind) {
    LangValue value = take_value(reader, KIND_BOX);
    return require(&reader->wire, value.kind == kind) ? value.cell : NULL;
}

static void *take_head(Reader *reader, uint32_t *count) {
    LangVm *vm = reader->vm;
    LangKind kind = (LangKind)take(&reader->wire, 1);
    if (kind == LANG_STRING) {
        return take_string(&reader->wire, vm);
    }
    if (kind == LANG_ARRAY || kind == LANG_OBJECT) {
        uint64_t flags = take(&reader->wire, 1);
        *count = take_count(&reader->wire, MAX_ENTRIES);
        Container *container = vm_new_container(vm, kind, *count);
        container->frozen = flags & SAVED_FROZEN;
        container->is_vector = flags & SAVED_VECTOR;
        return container;
    }
    if (kind != LANG_FUNCTION) {
        return require(&reader->wire, kind == KIND_BOX) ? vm_new_cell(vm, KIND_BOX, sizeof(Box)) : NULL;
    }
    uint64_t index = take(&reader->wire, 4);
    if (index == SAVED_BUILTIN) {
        LangValue builtin = vm_builtin(vm, take_string(&reader->wire, vm)->bytes);
        return require(&reader->wire, builtin.kind == LANG_FUNCTION) ? builtin.cell : NULL;
    }
    return require(&reader->wire, index < vm->routines.count) ? vm_new_function(vm, vm->routines.items[index])
                                                              : NULL;
}

static void take_body(Reader *reader, LangValue value, uint32_t count) {
    for (uint32_t i = 0; i < count && !reader->wire.bad; i++) {
        String *key = value.kind == LANG_OBJECT ? take_cell(reader, LANG_STRING) : NULL;
        uint32_t site = (uint32_t)take(&reader->wire, 4);
        site = site < reader->vm->sites.count ? site : 0;
        if (key) {
            vm_define(as_container(value), key, take_value(reader, LANG_HOST), site);
        } else if (!reader->wire.bad) {
            vm_append(as_container(value), take_value(reader, KIND_UNSET), site);
        }
    }
    if (value.kind == LANG_FUNCTION && !as_function(value)->builtin) {
        for (size_t i = 0; i < as_function(value)->routine->captures.count; i++) {
            as_function(value)->captures[i] = take_cell(reader, KIND_BOX);
        }
    } else if (value.kind == KIND_BOX) {
        as_box(value)->value = take_value(reader, KIND_UNSET);
    }
}

static void take_cells(Reader *reader) {
    uint32_t count = reader->cell_count = take_count(&reader->wire, MAX_LIVE_BYTES / sizeof(Cell));
    reader->cells = ARENA_ARRAY(&reader->arena, Cell *, count);
    reader->counts = ARENA_ARRAY(&reader->arena, uint32_t, count);
    for (uint32_t i = 0; i < count && require(&reader->wire, reader->vm->bytes < reader->most_bytes); i++) {
        reader->cells[i] = take_head(reader, &reader->counts[i]);
    }
    for (uint32_t i = 0; i < count && !reader->wire.bad; i++) {
        take_body(reader, cell_value(reader->cells[i]), reader->counts[i]);
    }
}

static void take_pins(Reader *reader) {
    const LangVm *vm = reader->vm;
    reader->pin_count = take_count(&reader->wire, MAX_ENTRIES);
    reader->pins = ARENA_ARRAY(&reader->arena, Pin, reader->pin_count);
    for (uint32_t i = 0; i < reader->pin_count; i++) {
        Pin *pin = &reader->pins[i];
        pin->stored = take(&reader->wire, 1);
        pin->value = take_value(reader, LANG_HOST);
        require(&reader->wire, i >= vm->pins.count || pin->value.kind == vm->pins.items[i].value.kind);
    }
}

// Each frame's place on the stack follows from where its caller stopped. Gives the top of the stack.
static size_t take_frames(Reader *reader, Thread *thread) {
    size_t top = 0;
    for (uint32_t i = 0; i < thread->depth; i++) {
        Frame *frame = &thread->frames[i];
        frame->function = i ? take_cell(reader, LANG_FUNCTION) : reader->vm->entry;
        const Routine *routine = frame->function ? vm_routine(reader->vm, frame->function) : NULL;
        if (!routine ||
            !require(&reader->wire, !i || take(&reader->wire, 8) == vm_routine_fingerprint(routine))) {
            return require(&reader->wire, false);
        }
        uint64_t position = take(&reader->wire, 4);
        if (!require(&reader->wire, position < routine->code.count && top <= MAX_STACK_VALUES)) {
            return 0;
        }
        if (i) {
            const Frame *caller = frame - 1;
            const Instruction *call = caller->next - (caller->next != caller->function->routine->code.items);
            if (!require(&reader->wire,
                         call != caller->next && (call->op == OP_CALL || call->op == OP_CALL_SPREAD))) {
                return 0;
            }
            frame->base = (uint32_t)top - 1;
            frame->site = call->site ? call->site : caller->site;
        }
        frame->next = routine->code.items + position;
        top = (size_t)frame->base + routine->slot_count + frame->next->depth;
    }
    return top;
}

static void take_thread(Reader *reader, Thread *thread) {
    thread->depth = take_count(&reader->wire, MAX_CALL_DEPTH);
    thread->frames = ARENA_ARRAY(&reader->arena, Frame, thread->depth);
    size_t top = take_frames(reader, thread);
    thread->top = take_count(&reader->wire, MAX_STACK_VALUES);
    thread->stack = ARENA_ARRAY(&reader->arena, LangValue, thread->top);
    require(&reader->wire, thread->top == top);
    for (uint32_t i = 0, at = 0; i < thread->depth && !reader->wire.bad; i++) {
        const Frame *frame = &thread->frames[i];
        const Routine *routine = frame->function->routine;
        size_t needed = (size_t)frame->base + routine->stack_size;
        require(&reader->wire, needed <= MAX_STACK_VALUES);
        thread->stack_capacity = needed > thread->stack_capacity ? (uint32_t)needed : thread->stack_capacity;
        for (uint32_t end = i + 1 < thread->depth ? frame[1].base : thread->top; at < end; at++) {
            thread->stack[at] =
                take_value(reader, at < frame->base + routine->slot_count ? KIND_BOX : LANG_HOST);
        }
    }
}

static void install_thread(LangVm *vm, Thread *thread, const Thread *read) {
    for (thread->depth = 0; thread->depth < read->depth; thread->depth++) {
        vm_reserve(vm, thread, read->stack_capacity);
        thread->frames[thread->depth] = read->frames[thread->depth];
    }
    for (thread->top = 0; thread->top < read->top; thread->top++) {
        thread->stack[thread->top] = read->stack[thread->top];
    }
    thread->steps = MAX_STEPS;
}

static void install(const Reader *reader) {
    LangVm *vm = reader->vm;
    for (size_t i = 0; i < vm->globals.count; i++) {
        vm->globals.items[i].value = reader->globals[i];
    }
    while (vm->pins.count < reader->pin_count) {
        LIST_ADD(&vm->arena, vm->pins, (Pin){0});
    }
    for (uint32_t i = 0; i < reader->pin_count; i++) {
        Pin *pin = &vm->pins.items[i];
        *pin = reader->pins[i];
        if (is_container(pin->value) || pin->value.kind == LANG_FUNCTION) {
            pin->value.cell->pin = i + 1;
        }
        if (is_container(pin->value) && !as_container(pin->value)->watched) {
            vm_inspect_pin(vm, pin);
        }
    }
    for (size_t i = 0; i < LANG_THREADS; i++) {
        install_thread(vm, &vm->threads[i], &reader->threads[i]);
    }
}

bool lang_restore(LangVm *vm, const void *bytes, size_t size) {
    if (size < 8) {
        return false;
    }
    const unsigned char *start = bytes;
    Reader reader = {.vm = vm,
                     .arena.heap = vm->heap,
                     .wire = {.at = start + size - 8, .end = start + size},
                     .most_bytes = vm->bytes + (size_t)MAX_LIVE_BYTES * 3 / 2};
    require(&reader.wire, take(&reader.wire, 8) == hash_bytes(start, size - 8));
    reader.wire.at = start;
    reader.wire.end -= 8;
    require(&reader.wire,
            take(&reader.wire, 4) == SAVED_FORMAT && take(&reader.wire, 8) == vm_file_fingerprint(vm));
    uint64_t random = take(&reader.wire, 8);
    take_cells(&reader);
    reader.globals = ARENA_ARRAY(&reader.arena, LangValue, vm->globals.count);
    for (size_t i = 0; i < vm->globals.count; i++) {
        reader.globals[i] = take_value(&reader, KIND_UNSET);
    }
    take_pins(&reader);
    for (size_t i = 0; i < LANG_THREADS; i++) {
        take_thread(&reader, &reader.threads[i]);
    }
    if (require(&reader.wire, reader.wire.at == reader.wire.end)) {
        vm->random = random;
        install(&reader);
    }
    arena_release(&reader.arena);
    vm_collect(vm);
    return !reader.wire.bad;
}
