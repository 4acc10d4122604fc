// A machine whose source is one expression, for the host to evaluate again and again.
#include "lang/parse/syntax.h"

static bool refuse_assignments(LangVm *vm) {
    for (size_t i = 0; i < vm->globals.count; i++) {
        if (vm->globals.items[i].assigned || vm->globals.items[i].modified) {
            diag_error(vm->diags, (Span){vm->source, 0, vm->source->length},
                       "this expression cannot change `%s`", vm->globals.items[i].name->bytes);
            diag_mend(vm->diags, "to compare, write `==`");
            return false;
        }
    }
    return true;
}

bool lang_load_expression(LangVm *vm, const Source *source) {
    vm->source = source;
    Parser parser = {.vm = vm, .arena = &vm->syntax, .text = source->text};
    ts_tokenize(&parser);
    Node *value = ts_assignment(&parser);
    if (ts_peek(&parser, 0)->kind != TOKEN_END) {
        ts_fail_expecting(&parser, "an operator such as `&&`");
    }
    heap_free(vm->heap, parser.tokens);
    const Routine *routine = parser.error_count ? NULL : vm_compile_expression(vm, value);
    if (!routine || !refuse_assignments(vm)) {
        return false;
    }
    vm->expression = vm_new_function(vm, routine);
    vm->expression->cell.permanent = true;
    return true;
}

const char *lang_name_used(const LangVm *vm, size_t index) {
    return index < vm->globals.count ? vm->globals.items[index].name->bytes : NULL;
}

LangOutcome lang_evaluate(LangVm *vm, LangValue *result) {
    lang_start(vm, 0, cell_value(vm->expression), NULL, 0);
    LangOutcome outcome = lang_resume(vm, 0);
    if (outcome == LANG_YIELDED) {
        vm_fail(vm, NULL, "an expression cannot `yield`");
        return LANG_FAILED;
    }
    // The call's value has taken the place of its `this`.
    *result = outcome == LANG_DONE ? vm->threads[0].stack[0] : UNDEFINED;
    return outcome;
}

void vm_check_operand(LangVm *vm, LangValue operand) {
    if (operand.kind != LANG_NUMBER && operand.kind != LANG_BOOL && operand.kind != LANG_STRING) {
        vm_fail(vm, "check the spelling, and name a single number, as in `Readback.centre.x` or `Bins[0]`",
                "one side of this is %s, not a number", lang_kind_name(operand.kind));
    }
}
