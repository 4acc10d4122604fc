// Code that compiles but is unlikely to do what was meant.
#include "wgsl/passes.h"

static bool is_schema_constant(const Node *node, const void *context) {
    (void)context;
    return node->kind == NODE_NAME && node->declaration && node->declaration->kind == NODE_CONST &&
           node->declaration->is_supplied;
}

// The schema's `N = 100` is a float to JavaScript but an integer here, so `1 / N` is 0.
static bool drops_fraction(const Node *node) {
    if (node->kind == NODE_NAME && node->declaration && node->declaration->kind == NODE_CONST) {
        node = node->declaration->kid[KID_VALUE];
    }
    return node->kind == NODE_BINARY && *node->text == '/' && wgsl_is(node->type, WGSL_ABSTRACT_INT) &&
           node->value && node->kid[0]->value->integer % node->kid[1]->value->integer &&
           wgsl_any(node, is_schema_constant, NULL);
}

// An error, unless a conversion round it shows that the author may have meant it.
static void check_quotient(Module *module, const Node *operand, const WgslType *wanted, bool is_converted) {
    if (!wgsl_is_float(wgsl_scalar_of(wanted)) || !drops_fraction(operand)) {
        return;
    }
    const char *message =
        arena_format(module->arena, "this divides whole numbers, so the fraction is lost and it is %lld",
                     (long long)operand->value->integer);
    if (is_converted && operand->value->integer) {
        diag_warning(module->diags, operand->at, "%s", message);
    } else {
        diag_error(module->diags, operand->at, "%s", message);
    }
    diag_mend(module->diags,
              "for the fraction, write it like `1.0 / N` or `N / 2.0`; to round down, like `floor(N / 2.0)`");
}

static void check_division(Node *node, void *module) {
    const Node *function = wgsl_called_function(node);
    const Node *parameter = function ? function->kid[KID_LIST] : NULL;
    const WgslType *type = node->kind == NODE_ASSIGN && node->kid[0] ? node->kid[0]->type : node->type;
    if (node->kind == NODE_INDEX || node->kind == NODE_NAME) {
        return;
    }
    bool is_converted = node->kind == NODE_CALL && node->kid[0]->name && same(node->kid[0]->text, "f32");
    for (size_t i = node->kind == NODE_CALL; i < 2; i++) {
        EACH (operand, node->kid[i]) {
            check_quotient(module, operand, parameter ? parameter->type : type, is_converted);
            parameter = parameter ? parameter->next : NULL;
        }
    }
}

static void check_position(Module *module, const Node *position) {
    const Value *value = position ? position->value : NULL;
    if (value && value->count == 4 && value->items[3].real == 0) {
        diag_warning(module->diags, position->at,
                     "a position whose w is 0 divides by zero, and some drivers then draw nothing");
        diag_mend(module->diags, "to hide a vertex, put it outside the view: `vec4f(2.0, 2.0, 2.0, 1.0)`");
    }
}

static void check_vertex(Node *node, void *context) {
    Module *module = context;
    const Node *result = module->entry[STAGE_VERTEX]->kid[KID_TYPE];
    if (!result) {
        return;
    }
    const Node *output = result->kid[KID_TYPE]->declaration;
    if (node->kind == NODE_RETURN && same(wgsl_builtin_of(result), "position")) {
        check_position(module, node->kid[0]);
    }
    const Node *target = node->kind == NODE_ASSIGN && !*node->text ? node->kid[0] : NULL;
    const Node *argument =
        node->kind == NODE_CALL && output && node->kid[0]->declaration == output ? node->kid[1] : NULL;
    EACH (field, output && (target || argument) ? output->kid[KID_LIST] : NULL) {
        if (same(wgsl_builtin_of(field), "position")) {
            bool is_assigned = target && target->kind == NODE_MEMBER &&
                               target->kid[0]->type == output->type && same(target->text, field->text);
            check_position(module, is_assigned ? node->kid[1] : argument);
        }
        argument = argument ? argument->next : NULL;
    }
}

void wgsl_check_traps(Module *module, Node *global) {
    if (global->global->unit != UNIT_LIBRARY) {
        wgsl_walk(global, check_division, module);
    }
    if (global == module->entry[STAGE_VERTEX]) {
        wgsl_walk(global, check_vertex, module);
    }
}
