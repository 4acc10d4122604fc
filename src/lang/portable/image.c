// Reads what pack.c wrote, trusting none of it.
#include "lang/portable/image.h"

typedef struct Reader {
    Arena *arena;
    const LangNamed *machine;
    LangVm *vm;
    Wire wire;
    Map routines; // by offset
    Cell **cells;
    uint32_t cell_count;
    size_t stack_values;
} Reader;

static LangValue take_host_value(Reader *reader) {
    uint64_t id = 0;
    const char *name = take_string(&reader->wire, reader->vm)->bytes;
    require(&reader->wire, reader->machine->find(reader->machine->context, name, &id));
    return lang_host(id);
}

static LangValue take_any_value(Reader *reader) {
    Wire *wire = &reader->wire;
    uint64_t letter = take(wire, 1), index;
    switch (letter) {
    case 'n':
        return (LangValue){.kind = LANG_NULL};
    case 't':
    case 'f':
        return lang_bool(letter == 't');
    case '-':
        return UNSET;
    case 'd':
        return (LangValue){.kind = LANG_NUMBER, .host = take(wire, 8)};
    case 'h':
        return take_host_value(reader);
    case 'c':
        index = take(wire, 4);
        return require(wire, index < reader->cell_count) ? cell_value(reader->cells[index]) : UNDEFINED;
    default:
        require(wire, letter == 'u');
        return UNDEFINED;
    }
}

// `highest` is LANG_HOST, KIND_UNSET or KIND_BOX.
static LangValue take_value(Reader *reader, LangKind highest) {
    LangValue value = take_any_value(reader);
    return require(&reader->wire, value.kind <= highest) ? value : UNDEFINED;
}

// NULL if it is of another kind.
static void *take_cell(Reader *reader, LangKind kind) {
    LangValue value = take_any_value(reader);
    return require(&reader->wire, value.kind == kind) ? value.cell : NULL;
}

static void *take_head(Reader *reader, uint32_t *count) {
    LangVm *vm = reader->vm;
    Wire *wire = &reader->wire;
    uint64_t letter = take(wire, 1);
    if (letter == 's') {
        return take_string(wire, vm);
    }
    if (letter == 'a' || letter == 'o') {
        uint64_t flags = take(wire, 1);
        *count = take_count(wire, MAX_ENTRIES);
        Container *container = vm_new_container(vm, letter == 'a' ? LANG_ARRAY : LANG_OBJECT, *count);
        container->frozen = flags & SAVED_FROZEN;
        container->is_vector = flags & SAVED_VECTOR;
        return container;
    }
    if (letter == 'b') {
        LangValue builtin = vm_builtin(vm, take_string(wire, vm)->bytes);
        return require(wire, builtin.kind == LANG_FUNCTION) ? builtin.cell : NULL;
    }
    if (letter == 'f') {
        const Routine *routine = map_get(&reader->routines, &(uint32_t){(uint32_t)take(wire, 4)}, 4);
        return require(wire, routine) ? vm_new_function(vm, routine) : NULL;
    }
    return require(wire, letter == 'v') ? vm_new_cell(vm, KIND_BOX, sizeof(Box)) : NULL;
}

// A list of names and values, in which a name may come more than once.
typedef struct Variables {
    Entry *entries; // with no key once claimed
    uint32_t count, first_unused;
} Variables;

static Variables take_variables(Reader *reader) {
    Variables variables = {.count = take_count(&reader->wire, MAX_STACK_VALUES)};
    variables.entries = ARENA_ARRAY(reader->arena, Entry, variables.count);
    for (uint32_t i = 0; i < variables.count; i++) {
        variables.entries[i].key = take_string(&reader->wire, reader->vm);
        variables.entries[i].value = take_any_value(reader);
    }
    return variables;
}

// The first of that name that is left.
static LangValue claim(Reader *reader, Variables *variables, const char *name) {
    for (uint32_t i = variables->first_unused; i < variables->count && !reader->wire.bad; i++) {
        Entry *entry = &variables->entries[i];
        if (entry->key && !strcmp(entry->key->bytes, name)) {
            entry->key = NULL;
            variables->first_unused += i == variables->first_unused;
            return entry->value;
        }
    }
    require(&reader->wire, false);
    return UNDEFINED;
}

static void take_captures(Reader *reader, Function *function) {
    Variables variables = take_variables(reader);
    for (size_t i = 0; i < function->routine->captures.count; i++) {
        LangValue box = claim(reader, &variables, function->routine->captures.items[i].name);
        function->captures[i] = require(&reader->wire, box.kind == KIND_BOX) ? as_box(box) : NULL;
    }
}

static void take_body(Reader *reader, LangValue value, uint32_t count) {
    for (uint32_t i = 0; i < count && !reader->wire.bad; i++) {
        String *key = value.kind == LANG_OBJECT ? take_cell(reader, LANG_STRING) : NULL;
        if (key) {
            vm_define(as_container(value), key, take_value(reader, LANG_HOST), 0);
        } else if (!reader->wire.bad) {
            vm_append(as_container(value), take_value(reader, KIND_UNSET), 0);
        }
    }
    if (value.kind == KIND_BOX) {
        as_box(value)->value = take_value(reader, KIND_UNSET);
    } else if (value.kind == LANG_FUNCTION && has_state(value)) {
        take_captures(reader, as_function(value));
    }
}

static void take_cells(Reader *reader) {
    size_t most_bytes = reader->vm->bytes + (size_t)MAX_LIVE_BYTES * 3 / 2;
    uint32_t count = reader->cell_count = take_count(&reader->wire, MAX_LIVE_BYTES / sizeof(Cell));
    uint32_t *counts = ARENA_ARRAY(reader->arena, uint32_t, count);
    reader->cells = ARENA_ARRAY(reader->arena, Cell *, count);
    for (uint32_t i = 0; i < count && require(&reader->wire, reader->vm->bytes < most_bytes); i++) {
        reader->cells[i] = take_head(reader, &counts[i]);
    }
    for (uint32_t i = 0; i < count && !reader->wire.bad; i++) {
        take_body(reader, cell_value(reader->cells[i]), counts[i]);
    }
}

static Container *take_by_name(Reader *reader) {
    Container *object = vm_new_container(reader->vm, LANG_OBJECT, 0);
    for (uint32_t left = take_count(&reader->wire, MAX_ENTRIES); left && !reader->wire.bad; left--) {
        String *name = take_string(&reader->wire, reader->vm);
        vm_define(object, name, take_value(reader, KIND_UNSET), 0);
    }
    return object;
}

// NULL if the function has no such place.
static const Pause *take_pause(Reader *reader, Function *function, bool is_yield) {
    const Routine *routine = vm_routine(reader->vm, function);
    uint64_t offset = take(&reader->wire, 4);
    const char *callee = function->builtin ? take_string(&reader->wire, reader->vm)->bytes : NULL;
    for (size_t i = 0; routine && i < routine->pauses.count; i++) {
        const Pause *pause = &routine->pauses.items[i];
        if (pause->offset == offset && !pause->callee == is_yield &&
            (!callee || (pause->callee && !strcmp(pause->callee, callee)))) {
            return pause;
        }
    }
    return NULL;
}

static void take_frame(Reader *reader, ImageFrame *frame, bool is_last) {
    frame->function = take_cell(reader, LANG_FUNCTION);
    frame->pause = frame->function ? take_pause(reader, frame->function, is_last) : NULL;
    if (!frame->pause) {
        require(&reader->wire, false);
        return;
    }
    const Routine *routine = frame->function->routine;
    if (!require(&reader->wire, reader->stack_values + routine->stack_size <= MAX_STACK_VALUES)) {
        return;
    }
    uint32_t count = routine->slot_count + frame->pause->operands;
    reader->stack_values += count;
    frame->values = ARENA_ARRAY(reader->arena, LangValue, count);
    Variables variables = take_variables(reader);
    for (const Variable *variable = frame->pause->variables; variable; variable = variable->outer) {
        frame->values[variable->slot] = claim(reader, &variables, variable->name);
    }
    require(&reader->wire, take(&reader->wire, 4) == frame->pause->operands);
    for (uint32_t i = routine->slot_count; i < count; i++) {
        frame->values[i] = take_value(reader, LANG_HOST);
    }
}

bool vm_read_image(Arena *arena, const LangNamed *machine, Wire wire, Image *image) {
    Reader reader = {
        .arena = arena, .machine = machine, .vm = machine->vm, .wire = wire, .routines.arena = arena};
    // The first routine is the file's top level.
    for (size_t i = 1; i < reader.vm->routines.count; i++) {
        Routine *routine = reader.vm->routines.items[i];
        map_put(&reader.routines, &routine->offset, sizeof routine->offset, routine);
    }
    image->random = take(&reader.wire, 8);
    take_cells(&reader);
    image->globals = take_by_name(&reader);
    image->roles = take_by_name(&reader);
    image->frame_count = take_count(&reader.wire, MAX_CALL_DEPTH - 1);
    image->frames = ARENA_ARRAY(arena, ImageFrame, image->frame_count);
    for (uint32_t i = 0; i < image->frame_count && !reader.wire.bad; i++) {
        take_frame(&reader, &image->frames[i], i + 1 == image->frame_count);
    }
    return require(&reader.wire, reader.wire.at == reader.wire.end);
}
