// Types calls of built-in functions, by the signatures that predeclared.h describes.
#include "wgsl/check/checker.h"

#include <ctype.h>

enum { MOST_PARAMETERS = 4 };

// One signature, with the scalar and the width that a call's arguments give it.
typedef struct Match {
    const char *parameters[MOST_PARAMETERS], *result;
    size_t count;
    const WgslType *scalar;
    uint64_t width;
} Match;

// Returns the next signature, or NULL after the last.
static const char *read_signature(const char *text, Match *match) {
    *match = (Match){.width = 1};
    for (; *text != '>'; text += 1 + !!isdigit((unsigned char)text[1])) {
        match->parameters[match->count++] = text;
    }
    match->result = text + 1;
    const char *next = strchr(text, '|');
    return next ? next + 1 : NULL;
}

static bool takes_scalar(const Predeclared *builtin, const WgslType *scalar) {
    return builtin->scalars >> scalar->kind & 1;
}

// The nearest scalar that the function takes. One that does not convert to it is reported later.
static const WgslType *accepted_scalar(Module *module, const Node *call, const WgslType *scalar) {
    static const WgslKind preferred[] = {WGSL_ABSTRACT_FLOAT, WGSL_F32, WGSL_I32, WGSL_BOOL};
    for (size_t i = 0; i < COUNT_OF(preferred) && !takes_scalar(call->builtin, scalar); i++) {
        scalar = takes_scalar(call->builtin, wgsl_scalar(preferred[i])) ? wgsl_scalar(preferred[i]) : scalar;
    }
    bool is_constant = wgsl_are_constant(call->kid[0]) && !wgsl_calls_any(call, BUILTIN_RUNTIME);
    return is_constant || scalar->kind == WGSL_NUMBER ? scalar : wgsl_concrete(module->arena, scalar);
}

static void deduce(Module *module, const Node *call, Match *match) {
    const Node *argument = call->kid[0];
    for (size_t i = 0; argument && i < match->count; i++, argument = argument->next) {
        char letter = *match->parameters[i];
        const WgslType *own = wgsl_scalar_of(letter == 'P' ? argument->type->element : argument->type);
        if (strchr("TVSCMP", letter)) {
            const WgslType *both = wgsl_common_type(match->scalar, own);
            bool is_better = !match->scalar || (wgsl_is_float(own) && !wgsl_is_float(match->scalar));
            match->scalar = both ? both : match->scalar;
            match->scalar = !both && is_better ? own : match->scalar;
        }
        if (strchr("TVBI", letter) && match->width == 1) {
            match->width = wgsl_width(argument->type);
        }
    }
    if (match->scalar && call->builtin->scalars) {
        match->scalar = accepted_scalar(module, call, match->scalar);
    }
}

static const WgslType *exchange_result(Arena *arena, const WgslType *scalar) {
    WgslMember members[] = {{.name = "old_value", .type = scalar},
                            {.name = "exchanged", .type = wgsl_scalar(WGSL_BOOL)}};
    WgslType *type = wgsl_struct(arena, "{old_value, exchanged}", members, COUNT_OF(members));
    type->spelling = arena_format(arena, "orrery_exchange_%s", scalar->name);
    return type;
}

// What a parameter or the result stands for. `argument` is the one that is given for it, or else the first.
static const WgslType *type_of(Module *module, const Match *match, const char *token, const Node *argument) {
    static const char letters[] = "biuf";
    const WgslType *shaped = wgsl_vector(match->scalar, match->width);
    const WgslType *given = argument ? argument->type : NULL;
    switch (*token) {
    case 'T':
        return shaped;
    case 'V':
        return wgsl_vector(match->scalar, match->width > 1 ? match->width : 3);
    case 'C':
        return wgsl_vector(match->scalar, 3);
    case 'S':
        return wgsl_is(given, WGSL_POINTER) && !given->has_atomic ? given->element : match->scalar;
    case 'B':
    case 'I':
        return wgsl_vector(wgsl_scalar(*token == 'B' ? WGSL_BOOL : WGSL_I32), match->width);
    case 'M':
        return wgsl_with_scalar(module->arena, given, match->scalar);
    case 'P':
        return given;
    case 'W':
        return given ? wgsl_matrix(module->arena, wgsl_vector(match->scalar, given->count),
                                   given->element->count)
                     : NULL;
    case 'E':
    case 'F':
        return wgsl_split_result(module->arena, shaped, *token == 'E');
    case 'X':
        return match->scalar ? exchange_result(module->arena, match->scalar) : NULL;
    case 'n':
        return wgsl_is(given, WGSL_I32) ? given : wgsl_scalar(WGSL_U32);
    case '|':
    case 0:
        return NULL;
    default:
        return wgsl_vector(wgsl_scalar((WgslKind)(strchr(letters, *token) - letters)),
                           isdigit((unsigned char)token[1]) ? (uint64_t)(token[1] - '0') : 1);
    }
}

static bool fits(Module *module, const Node *call, const Match *match) {
    const Node *argument = call->kid[0];
    for (size_t i = 0; argument && i < match->count; i++, argument = argument->next) {
        if (!wgsl_converts(argument->type, type_of(module, match, match->parameters[i], argument))) {
            return false;
        }
    }
    return true;
}

static bool check_by_signature(Module *module, Node *call) {
    size_t count = wgsl_count(call->kid[0]);
    size_t fewest = MOST_PARAMETERS;
    size_t most = 0;
    Match chosen = {0};
    for (const char *next = call->builtin->signatures; next;) {
        Match match;
        next = read_signature(next, &match);
        fewest = match.count < fewest ? match.count : fewest;
        most = match.count > most ? match.count : most;
        if (match.count == count) {
            deduce(module, call, &match);
            chosen = !chosen.result || (!fits(module, call, &chosen) && fits(module, call, &match)) ? match
                                                                                                    : chosen;
        }
    }
    if (!wgsl_has_arguments(module, call, fewest, most) || !chosen.result) {
        return false;
    }
    Node *argument = call->kid[0];
    for (size_t i = 0; i < count; i++, argument = argument->next) {
        if (!wgsl_expect_type(module, argument, type_of(module, &chosen, chosen.parameters[i], argument),
                              "this call of", call->text)) {
            return false;
        }
    }
    call->type = type_of(module, &chosen, chosen.result, call->kid[0]);
    return true;
}

static bool check_pointer(Module *module, const Node *call) {
    const Node *first = call->kid[0];
    const WgslType *target = first->type->kind == WGSL_POINTER ? first->type->element : NULL;
    const Node *root = wgsl_root(first);
    if (wgsl_calls_any(call, BUILTIN_ATOMIC) && !wgsl_is(target, WGSL_ATOMIC)) {
        diag_error(module->diags, first->at, "`%s` needs a pointer to an atomic, but this is `%s`",
                   call->text, wgsl_shown(module, first));
        diag_mend(module->diags, "%s",
                  first->type->kind == WGSL_ATOMIC
                      ? "put `&` before it"
                      : "declare it, or give its resource the format, `atomic<u32>` or `atomic<i32>`");
        return false;
    }
    bool is_loadable = target && (target->kind == WGSL_ATOMIC || wgsl_is_constructible(target)) && root &&
                       (root->kind == NODE_PARAMETER || root->space == SPACE_WORKGROUP);
    if (same(call->text, "workgroupUniformLoad") && !is_loadable) {
        diag_error(module->diags, first->at, "`%s` needs a pointer to a value in workgroup memory",
                   call->text);
        diag_mend(module->diags, "declare it `var<workgroup>`, and put `&` before it");
        return false;
    }
    return true;
}

static bool is_numeric(const WgslType *type) {
    return (wgsl_is_scalar(type) || type->kind == WGSL_VECTOR) && !wgsl_holds(type, WGSL_BOOL);
}

static bool check_bitcast(Module *module, Node *call) {
    if (wgsl_count(call->kid[1]) != 1) {
        diag_error(module->diags, call->at, "`bitcast` needs the type to give");
        diag_mend(module->diags, "write it like `bitcast<u32>(x)`");
        return false;
    }
    const WgslType *type = wgsl_check_type(module, call->kid[1]);
    if (!type || !wgsl_has_arguments(module, call, 1, 1)) {
        return false;
    }
    Node *value = call->kid[0];
    bool is_unsigned = wgsl_holds(value->type, WGSL_ABSTRACT_INT);
    for (uint64_t i = 0; is_unsigned && i < wgsl_width(value->type); i++) {
        is_unsigned = wgsl_item(value->value, i)->integer >= 0;
    }
    if (is_unsigned ? !wgsl_coerce_scalar(module, value, wgsl_scalar(WGSL_U32))
                    : !wgsl_settle(module, value)) {
        return false;
    }
    if (!is_numeric(type) || type->size != value->type->size) {
        diag_error(module->diags, call->at, "`bitcast` cannot make `%s` from `%s`", type->name,
                   value->type->name);
        diag_mend(module->diags, "both must be numbers or vectors, with as many bits");
        return false;
    }
    call->type = type;
    return true;
}

bool wgsl_check_builtin(Module *module, Node *call) {
    EACH (argument, call->kid[0]) {
        if (!argument->type) {
            return false;
        }
    }
    if (!wgsl_check_demands(module, call)) {
        return false;
    }
    switch (call->builtin->rule) {
    case RULE_TEXTURE:
        return wgsl_check_texture_call(module, call);
    case RULE_BITCAST:
        return check_bitcast(module, call);
    case RULE_POINTER:
        return (!call->kid[0] || check_pointer(module, call)) && check_by_signature(module, call);
    default:
        return check_by_signature(module, call);
    }
}
