// Writes the machine's state by name, as image.h lays it out.
#include "lang/portable/image.h"

typedef struct Packer {
    const LangNamed *machine;
    LangVm *vm;
    Text roots, bodies;
} Packer;

static void put_name(Text *out, const char *name) {
    put_text(out, name, strlen(name));
}

// A cell takes its index when it is first met.
static void put_value(const Packer *packer, Text *out, LangValue value) {
    if (has_cell(value)) {
        vm_reach(packer->vm, value);
        put(out, 'c' | (uint64_t)value.cell->number << 8, 5);
    } else if (value.kind == LANG_NUMBER) {
        put(out, 'd', 1);
        put(out, number_bits(value.number), 8);
    } else if (value.kind == LANG_HOST) {
        put(out, 'h', 1);
        put_name(out, packer->machine->spell(packer->machine->context, value.host));
    } else if (value.kind == LANG_BOOL) {
        put(out, value.boolean ? 't' : 'f', 1);
    } else if (value.kind == KIND_UNSET) {
        put(out, '-', 1);
    } else {
        put(out, value.kind == LANG_NULL ? 'n' : 'u', 1);
    }
}

static void put_named(const Packer *packer, Text *out, const char *name, LangValue value) {
    put_name(out, name);
    put_value(packer, out, value);
}

static void put_container(Packer *packer, Text *head, Container *container) {
    vm_order(container);
    put(head, container->cell.kind == LANG_ARRAY ? 'a' : 'o', 1);
    put(head, (container->frozen ? SAVED_FROZEN : 0) | (container->is_vector ? SAVED_VECTOR : 0), 1);
    put(head, container->count, 4);
    for (uint32_t i = 0; i < container->count; i++) {
        if (container->entries[i].key) {
            put_value(packer, &packer->bodies, cell_value(container->entries[i].key));
        }
        put_value(packer, &packer->bodies, container->entries[i].value);
    }
}

static void put_function(Packer *packer, Text *head, const Function *function) {
    put(head, function->builtin ? 'b' : 'f', 1);
    if (function->builtin) {
        put_name(head, function->builtin->name);
        return;
    }
    const Routine *routine = function->routine;
    put(head, routine->offset, 4);
    put(&packer->bodies, routine->captures.count, 4);
    for (size_t i = 0; i < routine->captures.count; i++) {
        put_named(packer, &packer->bodies, routine->captures.items[i].name,
                  cell_value(function->captures[i]));
    }
}

static void put_cell(Packer *packer, Text *head, LangValue value) {
    if (is_container(value)) {
        put_container(packer, head, as_container(value));
    } else if (value.kind == LANG_FUNCTION) {
        put_function(packer, head, as_function(value));
    } else if (value.kind == LANG_STRING) {
        put(head, 's', 1);
        put_text(head, as_string(value)->bytes, as_string(value)->length);
    } else {
        put(head, 'v', 1);
        put_value(packer, &packer->bodies, as_box(value)->value);
    }
}

static void put_frame(Packer *packer, const Frame *frame, const LangValue *slots) {
    Text *out = &packer->roots;
    const Routine *routine = frame->function->routine;
    const Pause *pause = routine->pauses.items;
    while (routine->code.items + pause->position != frame->next) {
        pause++;
    }
    put_value(packer, out, cell_value(frame->function));
    put(out, pause->offset, 4);
    if (frame->function->builtin) {
        put_name(out, pause->callee);
    }
    uint32_t count = 0;
    for (const Variable *variable = pause->variables; variable; variable = variable->outer) {
        count++;
    }
    put(out, count, 4);
    for (const Variable *variable = pause->variables; variable; variable = variable->outer) {
        put_named(packer, out, variable->name, slots[variable->slot]);
    }
    put(out, pause->operands, 4);
    for (uint32_t i = 0; i < pause->operands; i++) {
        put_value(packer, out, slots[routine->slot_count + i]);
    }
}

static void put_roots(Packer *packer) {
    const LangVm *vm = packer->vm;
    Text *out = &packer->roots;
    put(out, vm->top_level.count, 4);
    for (size_t i = 0; i < vm->top_level.count; i++) {
        const Global *global = &vm->globals.items[vm->top_level.items[i]];
        put_named(packer, out, global->name->bytes, global->value);
    }
    put(out, packer->machine->roles.count, 4);
    for (size_t i = 0; i < packer->machine->roles.count; i++) {
        const LangRole *role = &packer->machine->roles.items[i];
        put_named(packer, out, role->name, lang_pinned(vm, role->pin));
    }
    // The first frame is the machine's own, which only calls the second.
    const Thread *thread = &vm->threads[0];
    put(out, thread->depth ? thread->depth - 1 : 0, 4);
    for (uint32_t i = 1; i < thread->depth; i++) {
        put_frame(packer, &thread->frames[i], thread->stack + thread->frames[i].base);
    }
}

void lang_pack(const LangNamed *machine, Text *out) {
    LangVm *vm = machine->vm;
    Arena arena = {.heap = vm->heap};
    Packer packer = {machine, vm, {.arena = &arena}, {.arena = &arena}};
    Text heads = {.arena = &arena};
    vm->visit++;
    vm->pending.count = 0;
    put_roots(&packer);
    for (size_t i = 0; i < vm->pending.count; i++) {
        put_cell(&packer, &heads, cell_value(vm->pending.items[i]));
    }
    put(out, vm->random, 8);
    put(out, vm->pending.count, 4);
    text_add_bytes(out, text_string(&heads), heads.length);
    text_add_bytes(out, text_string(&packer.bodies), packer.bodies.length);
    text_add_bytes(out, packer.roots.bytes, packer.roots.length);
    arena_release(&arena);
}
