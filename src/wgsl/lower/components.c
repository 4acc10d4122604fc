// A library function that is marked `@componentwise` is written for scalars. For vectors it is called on each
// component in turn.
#include "wgsl/lower/lower.h"

static Node *vector_form(Builder builder, Node *function, uint64_t width) {
    Module *module = builder.module;
    void **known =
        wgsl_helper(module, arena_format(module->arena, "%s of %u", function->text, (unsigned)width));
    if (*known) {
        return *known;
    }
    Chain parameters = {0};
    EACH (parameter, function->kid[KID_LIST]) {
        wgsl_chain(&parameters, wgsl_build_parameter(builder, wgsl_vector(parameter->type, width)));
    }
    Chain components = {0};
    for (uint64_t i = 0; i < width; i++) {
        Chain arguments = {0};
        EACH (parameter, parameters.first) {
            wgsl_chain(&arguments, wgsl_expression(builder, "$0[$1]", parameter, wgsl_u32(builder, i)));
        }
        wgsl_chain(&components, wgsl_build_call(builder, function, arguments.first));
    }
    const WgslType *type = wgsl_vector(function->type, width);
    Node *result = wgsl_build_call(builder, wgsl_type_node(builder, type), components.first);
    return *known = wgsl_build_function(builder, function->name->text, parameters.first, type,
                                        wgsl_statements(builder, "return $0;", result));
}

static void lower(Node *call, void *module) {
    Node *function = wgsl_called_function(call);
    uint64_t width = wgsl_width(call->type);
    if (!function || width == wgsl_width(function->type)) {
        return;
    }
    Builder builder = {module, call->at};
    EACH (argument, call->kid[0]) {
        if (wgsl_is_scalar(argument->type)) {
            Node *vector = wgsl_type_node(builder, wgsl_vector(argument->type, width));
            wgsl_replace(argument, wgsl_expression(builder, "$0($1)", vector, argument));
        }
    }
    call->declaration = vector_form(builder, function, width);
}

void wgsl_lower_components(Module *module) {
    wgsl_walk(module->functions, lower, module);
    wgsl_survey(module);
}
