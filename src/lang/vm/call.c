// Calls of compiled functions, of functions written in C, and of the host's.
#include "lang/vm/vm.h"

#include <string.h>

enum { HOST_CALL_STEPS = 12, NATIVE_CALL_STEPS = 6 };

bool vm_reserve(LangVm *vm, Thread *thread, size_t values) {
    if (values > MAX_STACK_VALUES || thread->depth >= MAX_CALL_DEPTH) {
        vm_fail(vm, "check that the recursion ends, or use a loop",
                "calls are nested more than %d deep, or hold more than %d values", MAX_CALL_DEPTH,
                MAX_STACK_VALUES);
        return false;
    }
    if (values > thread->stack_capacity) {
        thread->stack = heap_resize(vm->heap, thread->stack, values * 2 * sizeof(LangValue));
        thread->stack_capacity = (uint32_t)values * 2;
    }
    if (thread->depth >= thread->frame_capacity) {
        uint32_t capacity = thread->depth * 2 + 8;
        thread->frames = heap_resize(vm->heap, thread->frames, capacity * sizeof(Frame));
        thread->frame_capacity = capacity;
    }
    return true;
}

// The arguments are already in the frame's slots.
static void enter(LangVm *vm, Thread *thread, Function *function, uint32_t base, uint32_t count) {
    const Routine *routine = function->routine;
    if (!vm_reserve(vm, thread, (size_t)base + routine->stack_size)) {
        return;
    }
    LangValue *slots = thread->stack + base;
    uint32_t filled = SLOT_PARAMETERS + routine->parameter_count;
    for (uint32_t i = SLOT_PARAMETERS + count; i < filled; i++) {
        slots[i] = UNDEFINED;
    }
    if (routine->has_rest) {
        Container *rest = vm_new_container(vm, LANG_ARRAY, 0);
        for (uint32_t i = filled; i < SLOT_PARAMETERS + count; i++) {
            vm_append(rest, slots[i], vm->site);
        }
        slots[filled++] = cell_value(rest);
    }
    for (uint32_t i = filled; i < routine->slot_count; i++) {
        slots[i] = UNSET;
    }
    vm->steps -= routine->slot_count / 2;
    thread->frames[thread->depth++] = (Frame){function, routine->code.items, base, vm->site};
    thread->top = base + routine->slot_count;
}

// `site` is the call's own if its arguments have sites too, else 0.
static LangOutcome call_host(LangVm *vm, uint64_t id, const NativeCall *call, uint32_t site,
                             LangValue *result) {
    Span at = vm_span(vm, vm->sites.items[vm->site].at);
    vm->arguments.items = arena_reserve(&vm->arena, vm->arguments.items, &vm->arguments.capacity,
                                        call->count + 1, sizeof(LangArgument));
    for (size_t i = 0; i < call->count; i++) {
        const Site *written = site ? &vm->sites.items[site + 1 + i] : NULL;
        vm->arguments.items[i] = (LangArgument){call->arguments[i], written ? written->name : NULL,
                                                written ? vm_span(vm, written->at) : at};
    }
    vm->steps -= HOST_CALL_STEPS;
    return vm->host.call(vm->host.context, id, vm->arguments.items, call->count, at, result);
}

static void fail_not_callable(LangVm *vm, const Instruction *instruction, LangValue self, LangValue callee) {
    int length;
    const char *text = vm_quote(vm, &length), *method = vm->sites.items[instruction->site].name;
    if (!instruction->site) {
        vm_fail(vm, NULL, "expected a function, not %s", lang_kind_name(callee.kind));
    } else if (method && callee.kind == LANG_UNDEFINED && !is_nullish(self) && self.kind <= LANG_OBJECT) {
        vm_fail(vm, NULL, "%s has no method `%s` in the schema language", lang_kind_name(self.kind), method);
        Suggest suggest = {.wanted = method};
        for (uint32_t i = 0; self.kind == LANG_OBJECT && i < as_container(self)->count; i++) {
            suggest_offer(&suggest, as_container(self)->entries[i].key->bytes);
        }
        vm_offer_builtins(vm_prototype(vm, self), &suggest);
        suggest_mend(&suggest, vm->diags);
    } else {
        vm_fail(vm, NULL, "`%.*s` is %s, not a function", length, text,
                lang_kind_name(callee.kind == LANG_FUNCTION ? LANG_OBJECT : callee.kind));
    }
}

// Lays the array on top of the stack out above itself, where a blocked call loses nothing.
static uint32_t spread(LangVm *vm, Thread *thread) {
    const Container *array = vm_elements(vm, thread->stack[thread->top - 1]);
    if (!vm_spend(vm, array->count) || !vm_reserve(vm, thread, (size_t)thread->top + array->count)) {
        return 0;
    }
    for (uint32_t i = 0; i < array->count; i++) {
        thread->stack[thread->top + i] = or_undefined(array->entries[i].value);
    }
    return array->count;
}

LangOutcome vm_call(LangVm *vm, Thread *thread, const Instruction *instruction) {
    bool is_spread = instruction->op == OP_CALL_SPREAD;
    uint32_t count = is_spread ? spread(vm, thread) : (uint32_t)instruction->a;
    if (vm->failed) {
        return LANG_FAILED;
    }
    uint32_t base = thread->top - SLOT_PARAMETERS - (is_spread ? 1 : count);
    LangValue *slots = thread->stack + base, callee = slots[SLOT_FUNCTION], result = UNDEFINED;
    NativeCall call = {vm, slots[SLOT_THIS], slots + SLOT_PARAMETERS + is_spread, count, 0};
    if (callee.kind == LANG_HOST) {
        LangOutcome outcome = call_host(vm, callee.host, &call, is_spread ? 0 : instruction->site, &result);
        if (outcome != LANG_DONE) {
            return outcome;
        }
    } else if (!vm_is_callable(callee)) {
        fail_not_callable(vm, instruction, call.self, callee);
    } else if (vm_routine(vm, as_function(callee))) {
        if (is_spread) {
            memmove(slots + SLOT_PARAMETERS, call.arguments, count * sizeof *slots);
        }
        enter(vm, thread, as_function(callee), base, count);
        return LANG_DONE;
    } else {
        const Builtin *builtin = as_function(callee)->builtin;
        call.variant = builtin->variant;
        vm->steps -= NATIVE_CALL_STEPS + count;
        result = builtin->math ? lang_number(builtin->math(vm_to_number(vm, argument(&call, 0))))
                               : builtin->native(&call);
    }
    slots[0] = result;
    thread->top = base + 1;
    return LANG_DONE;
}
