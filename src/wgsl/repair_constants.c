// In constant expressions wgpu-native cannot work out many built-in functions, matrix products, short
// circuits or `u32` arithmetic that wraps, so they are replaced by their values. It also takes a `let` for a
// constant when it is an index.
#include "wgsl/passes.h"

#include <math.h>

static bool is_abstract(const WgslType *scalar) {
    return scalar->kind == WGSL_ABSTRACT_INT || scalar->kind == WGSL_ABSTRACT_FLOAT;
}

static void write_number(const Value *value, const WgslType *scalar, Text *out) {
    if (scalar->kind == WGSL_BOOL) {
        text_add(out, value->integer ? "true" : "false");
        return;
    }
    text_addf(out, "%s(", is_abstract(scalar) ? "" : scalar->name);
    if (wgsl_is_float(scalar)) {
        text_add_number(out, value->real);
        text_add(out, value->real == trunc(value->real) && fabs(value->real) < 1e21 ? ".0" : "");
    } else {
        text_addf(out, "%lld", (long long)value->integer);
    }
    text_add(out, ")");
}

static void write_value(const Value *value, const WgslType *type, Text *out) {
    if (wgsl_is_scalar(type)) {
        write_number(value, type, out);
        return;
    }
    if (type->kind == WGSL_MATRIX) {
        text_addf(out, "mat%ux%u(", (unsigned)type->count, (unsigned)type->element->count);
    } else {
        text_addf(out, "vec%u(", (unsigned)type->count);
    }
    for (size_t i = 0; i < type->count; i++) {
        write_value(&value->items[i], type->element, out);
        text_add(out, i + 1 < type->count ? ", " : ")");
    }
}

static bool needs_folding(const Node *node) {
    switch (node->kind) {
    case NODE_NAME: // nothing gives an override another value
        return node->declaration && node->declaration->kind == NODE_OVERRIDE;
    case NODE_CALL:
        return wgsl_called_builtin(node);
    case NODE_MEMBER:
        return wgsl_is(node->kid[0]->type, WGSL_STRUCT);
    case NODE_BINARY:
        return wgsl_among(node->text, "&& ||") || wgsl_is(wgsl_scalar_of(node->type), WGSL_U32) ||
               wgsl_is(node->kid[0]->type, WGSL_MATRIX) || wgsl_is(node->kid[1]->type, WGSL_MATRIX);
    default:
        return false;
    }
}

static bool is_outside(const Node *index, const WgslType *base) {
    base = wgsl_is(base, WGSL_POINTER) ? base->element : base;
    return index->value && base &&
           (index->value->integer < 0 || (base->count && (uint64_t)index->value->integer >= base->count));
}

static bool is_array_of_arrays(const Node *call) {
    return !wgsl_called_function(call) && !wgsl_called_builtin(call) && wgsl_is(call->type, WGSL_ARRAY) &&
           wgsl_is(call->type->element, WGSL_ARRAY);
}

static void repair(Node *node, void *arena) {
    if (node->kind == NODE_INDEX && !node->kid[1]->is_constant &&
        is_outside(node->kid[1], node->kid[0]->type)) {
        Node *index = node->kid[1];
        node->kid[1] = wgsl_text(arena, index->at, "$0 + 0", index, NULL);
        node->kid[1]->type = index->type;
    } else if (node->kind == NODE_CALL && !node->is_constant && is_array_of_arrays(node)) {
        // It cannot infer the type if one row is of literals and another is not.
        node->kid[0] = wgsl_text(arena, node->at, node->type->spelling, NULL, NULL);
    } else if (node->is_constant && node->value && needs_folding(node) && node->type->kind != WGSL_STRUCT &&
               node->type->kind != WGSL_ARRAY) {
        Text text = {.arena = arena};
        write_value(node->value, node->type, &text);
        wgsl_replace(node, &(Node){.kind = NODE_LITERAL,
                                   .at = node->at,
                                   .text = text_string(&text),
                                   .type = node->type,
                                   .value = node->value,
                                   .is_constant = true});
    }
}

void wgsl_repair_constants(Module *module, Node *global) {
    wgsl_walk(global, repair, module->arena);
}
