// Types calls of the texture functions, whose parameters follow from the kind of texture.
#include "wgsl/check/checker.h"

enum { MOST_PARAMETERS = 8 };

typedef struct Texture {
    const WgslType *type;
    uint64_t axes;
    bool is_arrayed, is_cube, is_depth, is_storage, is_multisampled, is_external;
} Texture;

typedef struct Parameter {
    const char *name;
    const WgslType *type; // i32 stands for either integer
} Parameter;

typedef struct Signature {
    Parameter parameters[MOST_PARAMETERS];
    size_t count, optional; // of which the last `optional` may be left out
    const WgslType *result;
} Signature;

static Texture describe(const WgslType *type) {
    const char *name = type->name;
    Texture texture = {.type = type,
                       .axes = strstr(name, "_3d") ? 3 : 2,
                       .is_arrayed = strstr(name, "_array"),
                       .is_cube = strstr(name, "_cube"),
                       .is_depth = strstr(name, "_depth"),
                       .is_storage = strstr(name, "_storage"),
                       .is_multisampled = strstr(name, "_multisampled"),
                       .is_external = strstr(name, "_external")};
    texture.axes = strstr(name, "_1d") ? 1 : texture.axes;
    return texture;
}

static void add(Signature *signature, const char *name, WgslKind scalar, uint64_t width) {
    signature->parameters[signature->count++] = (Parameter){name, wgsl_vector(wgsl_scalar(scalar), width)};
}

static void add_handle(Signature *signature, const char *name, const WgslType *type) {
    signature->parameters[signature->count++] = (Parameter){name, type};
}

static void add_sampling(Module *module, Signature *signature, const char *name, const Texture *texture) {
    uint64_t axes = texture->is_cube ? 3 : texture->axes;
    bool compares = strstr(name, "Compare");
    add_handle(signature, "sampler",
               wgsl_handle(module->arena, compares ? "sampler_comparison" : "sampler", NULL));
    add(signature, "place", WGSL_F32, axes);
    if (texture->is_arrayed) {
        add(signature, "layer", WGSL_I32, 1);
    }
    if (compares || same(name, "textureSampleBias")) {
        add(signature, compares ? "depth" : "bias", WGSL_F32, 1);
    } else if (same(name, "textureSampleLevel")) {
        add(signature, "level", texture->is_depth ? WGSL_I32 : WGSL_F32, 1);
    } else if (same(name, "textureSampleGrad")) {
        add(signature, "ddx", WGSL_F32, axes);
        add(signature, "ddy", WGSL_F32, axes);
    }
    if (!texture->is_cube && !strstr(name, "Clamp")) {
        add(signature, "offset", WGSL_I32, axes);
        signature->optional = 1;
    }
}

static Signature signature_of(Module *module, const char *name, const Texture *texture) {
    bool gathers = strstr(name, "Gather");
    bool has_levels = !texture->is_storage && !texture->is_multisampled && !texture->is_external;
    const WgslType *texel = wgsl_vector(texture->type->element, texture->is_depth && !gathers ? 1 : 4);
    Signature signature = {.result = texel};
    if (gathers && !texture->is_depth) {
        add(&signature, "component", WGSL_I32, 1);
    }
    add_handle(&signature, "texture", texture->type);
    if (gathers || strstr(name, "Sample") == name + strlen("texture")) {
        add_sampling(module, &signature, name, texture);
    } else if (wgsl_among(name, "textureLoad textureStore")) {
        add(&signature, "place", WGSL_I32, texture->axes);
        if (texture->is_arrayed) {
            add(&signature, "layer", WGSL_I32, 1);
        }
        if (same(name, "textureStore")) {
            add_handle(&signature, "value", texel);
            signature.result = NULL;
        } else if (has_levels || texture->is_multisampled) {
            add(&signature, has_levels ? "level" : "sample", WGSL_I32, 1);
        }
    } else {
        bool measures = same(name, "textureDimensions");
        signature.result = wgsl_vector(wgsl_scalar(WGSL_U32), measures ? texture->axes : 1);
        if (measures && has_levels) {
            add(&signature, "level", WGSL_I32, 1);
            signature.optional = 1;
        }
    }
    return signature;
}

// How to get a texture that the function takes; NULL if it takes this one.
static const char *unsuitability(const char *name, const Texture *texture) {
    bool samples = strstr(name, "textureSample") || strstr(name, "Gather");
    if (same(name, "textureStore")) {
        bool is_writable = texture->is_storage && strstr(texture->type->name, "write>");
        return is_writable ? NULL : "give its binding `access: \"write\"` in the schema";
    }
    if (texture->is_storage &&
        (samples || (same(name, "textureLoad") && strstr(texture->type->name, " write>")))) {
        return "bind it for reading: another texture, or this one's earlier state with `history`";
    }
    if (strstr(name, "textureSample") && texture->type->element->kind != WGSL_F32) {
        return "integers cannot be filtered: read them with `textureLoad`";
    }
    bool is_unsuited = (strstr(name, "Compare") && !texture->is_depth) ||
                       (strstr(name, "Gather") && texture->axes != 2) ||
                       (same(name, "textureNumLayers") && !texture->is_arrayed) ||
                       (same(name, "textureNumLevels") && texture->is_storage) ||
                       (same(name, "textureNumSamples") && !texture->is_multisampled);
    return is_unsuited ? "it is for another kind of texture" : NULL;
}

static void mend_with_signature(Module *module, const Node *call, const Signature *signature) {
    Text text = {.arena = module->arena};
    for (size_t i = 0; i < signature->count - signature->optional; i++) {
        const Parameter *parameter = &signature->parameters[i];
        text_addf(&text, "%s%s", i ? ", " : "", same(parameter->name, "level") ? "0" : parameter->name);
    }
    diag_mend(module->diags, "call it as `%s(%s)`", call->text, text_string(&text));
}

static bool check_argument(Module *module, Node *argument, const Parameter *parameter) {
    bool must_be_constant = wgsl_among(parameter->name, "offset component");
    bool is_unsigned = wgsl_holds(argument->type, WGSL_U32) && !wgsl_among(parameter->name, "value offset") &&
                       wgsl_holds(parameter->type, WGSL_I32);
    const WgslType *type =
        is_unsigned ? wgsl_vector(wgsl_scalar(WGSL_U32), wgsl_width(parameter->type)) : parameter->type;
    if (!wgsl_expect_type(module, argument, type, "parameter", parameter->name)) {
        return false;
    }
    return !must_be_constant || wgsl_is_constant(argument) ||
           diag_error(module->diags, argument->at, "the %s must be a constant", parameter->name);
}

bool wgsl_check_texture_call(Module *module, Node *call) {
    const Node *given = call->kid[0];
    given = given && given->next && same(call->text, "textureGather") && wgsl_is_scalar(given->type)
                ? given->next
                : given;
    if (!given || !starts_with(given->type->name, "texture_") || given->type->kind != WGSL_HANDLE) {
        diag_error(module->diags, given ? given->at : call->at, "`%s` needs a texture here", call->text);
        diag_mend(module->diags,
                  "bind a resource of `type: \"texture\"`; a buffer is read as `buffer[index]`");
        return false;
    }
    Texture texture = describe(given->type);
    const char *mend = unsuitability(call->text, &texture);
    if (mend) {
        diag_error(module->diags, given->at, "`%s` does not take a `%s`", call->text, given->type->name);
        diag_mend(module->diags, "%s", mend);
        return false;
    }
    Signature signature = signature_of(module, call->text, &texture);
    if (!wgsl_has_arguments(module, call, signature.count - signature.optional, signature.count)) {
        mend_with_signature(module, call, &signature);
        return false;
    }
    const Parameter *parameter = signature.parameters;
    EACH (argument, call->kid[0]) {
        if (!check_argument(module, argument, parameter++)) {
            return false;
        }
    }
    call->type = signature.result;
    return true;
}
