// Folds constant expressions, and gives abstract ones the types that their uses ask for.
//
// The schema's numbers are JavaScript's, which does not tell 3 from 3.0, so their uses decide. `N / 2` is
// worked out both as integers and as floats, and keeps both results until it meets an index, a `u32` or an
// `f32`. Nothing may then depend on whether a number happens to be whole, other than an error.
#include "wgsl/check/checker.h"
#include "wgsl/constant/evaluate.h"

#include <math.h>

typedef enum Reading { READ_NOT_YET, READ_AS_INTEGER, READ_AS_FLOAT } Reading;

// A division that leaves a fraction. All that is worked out from it must read it in one way.
typedef struct Quotient {
    Span at;
    const char *dividend, *divisor;
    double whole, real;
    Reading reading;
} Quotient;

static bool is_number(const WgslType *type) {
    return wgsl_holds(type, WGSL_NUMBER);
}

Node *wgsl_schema_number(Module *module, Name *name, const WgslConstant *constant, Span at) {
    bool is_whole = constant->value == trunc(constant->value) && fabs(constant->value) <= 0x1p53;
    Value *value = ARENA_NEW(module->arena, Value);
    *value = (Value){.integer = is_whole ? (int64_t)constant->value : 0, .real = constant->value};
    Provenance *provenance = ARENA_NEW(module->arena, Provenance);
    *provenance = (Provenance){.lacks_integer = !is_whole, .prefers_float = constant->is_written_as_float};
    Node *node = ARENA_NEW(module->arena, Node);
    *node = (Node){.kind = NODE_CONST,
                   .at = at,
                   .name = name,
                   .name_at = at,
                   .global = ARENA_NEW(module->arena, Global),
                   .type = wgsl_scalar(WGSL_NUMBER),
                   .value = value,
                   .provenance = provenance,
                   .is_checked = true,
                   .is_supplied = true};
    return node;
}

static bool report_fault(Module *module, const Node *node, const Evaluation *evaluation) {
    Diags *diags = module->diags;
    switch (evaluation->fault) {
    case FAULT_RANGE:
        diag_error(diags, node->at, "this is %.15g, which `%s` cannot hold", evaluation->number,
                   evaluation->scalar->name);
        if (wgsl_is_float(evaluation->scalar)) {
            diag_mend(diags, "choose units that bring it nearer to 1, or work in `f64`");
        } else {
            diag_mend(diags, "%s",
                      evaluation->number < 0 && evaluation->scalar->kind == WGSL_U32
                          ? "work in `i32`, which can be negative"
                          : "work in `f32`, or in `u32` up to 4294967295");
        }
        break;
    case FAULT_OVERFLOW:
        diag_error(diags, node->at, "this is too large for an integer");
        diag_mend(diags, "work in floats, as in `2.0 * x`");
        break;
    case FAULT_DIVISION:
        diag_error(diags, node->at, "this divides by zero");
        diag_mend(diags, "keep the divisor away from 0, as in `max(n, 1)`");
        break;
    case FAULT_SHIFT:
        diag_error(diags, node->at, "this shifts by as many bits as the integer has, or more");
        diag_mend(diags, "shift by 31 at most");
        break;
    default:
        diag_error(diags, node->at, "this has no finite value");
        diag_mend(diags,
                  "look for a root or logarithm out of its range; for a very large number write `3e38`");
    }
    return false;
}

// WGSL lets its own literals round to 0. A number from the schema has to mean what it says.
static bool report_underflow(Module *module, const Node *node, const Evaluation *evaluation) {
    const char *message =
        arena_format(module->arena, "this is %.15g, which is too small for `%s` and would be 0",
                     evaluation->number, evaluation->scalar->name);
    if (node->provenance) {
        diag_error(module->diags, node->at, "%s", message);
    } else {
        diag_warning(module->diags, node->at, "%s", message);
    }
    diag_mend(module->diags, "choose units that bring it nearer to 1, or work in `f64`");
    return !node->provenance;
}

// Makes the node the literal that the evaluation gave, or reports why there is none.
static bool finish(Module *module, Node *node, const Evaluation *evaluation, const Value *value) {
    static const Value zero = {0};
    module->constant_work += evaluation->work;
    bool is_sound = true;
    if (module->constant_work > WGSL_MAX_CONSTANT_WORK) {
        is_sound =
            diag_error(module->diags, node->at, "the shader's constants are past the limit of %d numbers",
                       WGSL_MAX_CONSTANT_WORK);
        diag_mend(module->diags, "keep bulk data in a .npy or .csv file");
    } else if (module->short_circuited) {
        value = evaluation->fault ? &zero : value;
    } else if (evaluation->fault) {
        is_sound = report_fault(module, node, evaluation);
    } else if (evaluation->has_underflowed) {
        is_sound = report_underflow(module, node, evaluation);
    }
    node->type = is_sound ? node->type : NULL;
    node->value = is_sound ? value : NULL;
    if (node->value) {
        node->kind = NODE_LITERAL;
        node->kid[0] = node->kid[1] = NULL;
        node->builtin = NULL;
    }
    return is_sound;
}

static bool report_ambiguous(Module *module, const Quotient *quotient) {
    diag_error(module->diags, quotient->at, "this is %.15g if it divides integers and %.15g if not, and %s",
               quotient->whole, quotient->real,
               quotient->reading ? "it is used in both ways" : "nothing here says which is meant");
    diag_mend(module->diags, "for the fraction write `f32(%s) / %s`; to drop it, `i32(%s / %s)`",
              quotient->dividend, quotient->divisor, quotient->dividend, quotient->divisor);
    return false;
}

static bool read_as(Module *module, const Provenance *provenance, Reading reading) {
    Quotient *quotient = provenance ? provenance->quotient : NULL;
    if (quotient && quotient->reading && quotient->reading != reading) {
        return report_ambiguous(module, quotient);
    }
    if (quotient) {
        quotient->reading = reading;
    }
    return true;
}

// How to read it where either would do; READ_NOT_YET if the readings differ and nothing favours one.
static Reading natural_reading(const Provenance *provenance) {
    if (provenance && provenance->quotient && provenance->quotient->reading) {
        return provenance->quotient->reading;
    }
    if (provenance && (provenance->lacks_integer || provenance->prefers_float)) {
        return READ_AS_FLOAT;
    }
    return provenance && provenance->quotient ? READ_NOT_YET : READ_AS_INTEGER;
}

bool wgsl_check_unambiguous(Module *module, const Node *constant) {
    return natural_reading(constant->provenance) || report_ambiguous(module, constant->provenance->quotient);
}

static bool are_equal(const Value *a, const Value *b, const WgslType *type) {
    for (uint64_t i = 0; i < type->count; i++) {
        if (!are_equal(wgsl_item(a, i), wgsl_item(b, i), type->element)) {
            return false;
        }
    }
    return type->count || a->real == b->real;
}

// Puts the two readings in one value. `first` is set to the first scalar in which they differ.
static Value merge(Evaluation *evaluation, const Value *whole, const Value *real, const WgslType *type,
                   Value *first) {
    Value merged = {.integer = whole->integer, .real = real->real};
    if (type->count) {
        Value *items = NULL;
        merged = *wgsl_new_value(evaluation, type, &items);
        for (uint64_t i = 0; i < type->count; i++) {
            items[i] = merge(evaluation, wgsl_item(whole, i), wgsl_item(real, i), type->element, first);
        }
    } else if ((double)merged.integer != merged.real && (double)first->integer == first->real) {
        *first = merged;
    }
    return merged;
}

// NULL if no operand has any.
static Provenance *inherit(Module *module, const Node *node) {
    Provenance *all = NULL;
    for (size_t i = 0; i < 2; i++) {
        EACH (operand, node->kid[i]) {
            const Provenance *own = operand->provenance;
            all = all || !own ? all : ARENA_NEW(module->arena, Provenance);
            if (own && is_number(operand->type)) {
                all->lacks_integer |= own->lacks_integer;
                all->prefers_float |= own->prefers_float;
                all->quotient = all->quotient ? all->quotient : own->quotient;
            }
        }
    }
    return all;
}

static const char *operand_text(Module *module, const Node *operand) {
    const char *text = wgsl_text_of(module, operand);
    return operand->is_parenthesized ? arena_format(module->arena, "(%s)", text) : text;
}

static const Value *keep_both(Module *module, const Node *node, Provenance *provenance,
                              Evaluation *evaluation, const Value *whole, const Value *real) {
    Value parted = {0};
    Value *both = ARENA_NEW(module->arena, Value);
    *both = merge(evaluation, whole, real, node->type, &parted);
    bool differ = (double)parted.integer != parted.real;
    if (differ && node->kind == NODE_BINARY && *node->text == '/' && !provenance->quotient) {
        provenance->quotient = ARENA_NEW(module->arena, Quotient);
        *provenance->quotient = (Quotient){.at = node->at,
                                           .dividend = operand_text(module, node->kid[0]),
                                           .divisor = operand_text(module, node->kid[1]),
                                           .whole = (double)parted.integer,
                                           .real = parted.real};
        provenance->prefers_float |= !parted.integer;
    }
    provenance->quotient = differ ? provenance->quotient : NULL;
    return both;
}

// An operation on the schema's numbers. A comparison or a conversion has to choose between their readings.
static void fold_numbers(Module *module, Node *node, Provenance *provenance) {
    Evaluation as_floats = {.arena = module->arena};
    Evaluation as_integers = {.arena = module->arena, .reads_integers = true};
    const Value *real = wgsl_evaluate(&as_floats, node);
    const Value *whole = real && !provenance->lacks_integer ? wgsl_evaluate(&as_integers, node) : NULL;
    const Value *value = real;
    provenance->lacks_integer = !whole;
    if (whole && is_number(node->type)) {
        value = keep_both(module, node, provenance, &as_floats, whole, real);
    } else if (whole && !are_equal(whole, real, node->type)) {
        Reading reading = natural_reading(provenance);
        if (!reading || !read_as(module, provenance, reading)) {
            report_ambiguous(module, provenance->quotient);
            node->type = NULL;
            return;
        }
        value = reading == READ_AS_INTEGER ? whole : real;
    }
    finish(module, node, &as_floats, value);
}

bool wgsl_are_constant(const Node *operands) {
    for (; operands && wgsl_is_constant(operands); operands = operands->next) {
    }
    return !operands;
}

void wgsl_fold(Module *module, Node *expression) {
    Node *node = expression;
    Evaluation evaluation = {.arena = module->arena};
    bool has_number = false;
    for (size_t i = 0; i < 2; i++) {
        EACH (operand, node->kid[i]) {
            node->type = operand->type ? node->type : NULL;
            has_number |= is_number(operand->type);
        }
    }
    if (!node->type) {
        return;
    }
    if (!wgsl_are_constant(node->kid[0]) || !wgsl_are_constant(node->kid[1]) || wgsl_called_function(node) ||
        wgsl_calls_any(node, BUILTIN_RUNTIME)) {
        if (has_number) {
            wgsl_defer(module, node);
        } else {
            node->value = wgsl_evaluate(&evaluation, node);
        }
        return;
    }
    Provenance *provenance = inherit(module, node);
    node->provenance = provenance;
    if (has_number && provenance) {
        fold_numbers(module, node, provenance);
    } else {
        finish(module, node, &evaluation, wgsl_evaluate(&evaluation, node));
    }
}

static bool check_whole(Module *module, Node *value) {
    if (!value->provenance || !value->provenance->lacks_integer) {
        return read_as(module, value->provenance, READ_AS_INTEGER);
    }
    const char *text = wgsl_text_of(module, value);
    if (wgsl_is_scalar(value->type) && value->value->real != trunc(value->value->real)) {
        diag_error(module->diags, value->at, "an integer is needed here, but this is %.15g",
                   value->value->real);
    } else {
        diag_error(module->diags, value->at,
                   "an integer is needed here, but this comes from a number that is not one");
    }
    diag_mend(module->diags,
              "convert the integers beside it with `f32(...)`, or drop the fraction with `%s(%s)`",
              wgsl_concrete(module->arena, value->type)->name, text);
    return false;
}

// A table is converted once, however often it is named, and so is printed once.
static const Value *convert_once(Module *module, Evaluation *evaluation, const Node *value,
                                 const WgslType *type) {
    const void *key[] = {value->value, wgsl_scalar_of(type)};
    const Value *converted = type->kind == WGSL_ARRAY ? map_get(&module->helpers, key, sizeof key) : NULL;
    converted = converted ? converted : wgsl_convert(evaluation, value->value, value->type, type);
    if (type->kind == WGSL_ARRAY) {
        map_put(&module->helpers, key, sizeof key, (void *)converted);
    }
    return converted;
}

bool wgsl_coerce(Module *module, Node *value, const WgslType *type) {
    if (!value->type || !type || !wgsl_is_abstract(value->type) || value->type->scalars == type->scalars) {
        return value->type && type;
    }
    const WgslType *scalar = wgsl_scalar_of(type);
    if (!wgsl_is_constant(value)) {
        wgsl_decide(module, value, wgsl_concrete(module->arena, scalar));
        return value->type;
    }
    Evaluation evaluation = {.arena = module->arena, .reads_integers = wgsl_is_integer(scalar)};
    if (is_number(value->type) &&
        !(evaluation.reads_integers ? check_whole(module, value)
                                    : read_as(module, value->provenance, READ_AS_FLOAT))) {
        value->type = NULL;
        return false;
    }
    const Value *converted = convert_once(module, &evaluation, value, type);
    value->type = type;
    return finish(module, value, &evaluation, converted);
}

bool wgsl_coerce_scalar(Module *module, Node *value, const WgslType *scalar) {
    return wgsl_coerce(module, value, wgsl_with_scalar(module->arena, value->type, scalar));
}

bool wgsl_require_integer(Module *module, Node *value) {
    if (!is_number(value->type)) {
        return value->type;
    }
    bool is_constant = wgsl_is_constant(value);
    if (!wgsl_coerce_scalar(module, value, wgsl_scalar(is_constant ? WGSL_ABSTRACT_INT : WGSL_I32))) {
        return false;
    }
    // It stays the schema's, so that `1 / (N >> 1)` is still a fraction.
    if (is_constant) {
        value->type = wgsl_with_scalar(module->arena, value->type, wgsl_scalar(WGSL_NUMBER));
        value->provenance = ARENA_NEW(module->arena, Provenance);
    }
    return true;
}

const WgslType *wgsl_default_type(Module *module, const Node *value) {
    bool is_float = false;
    if (is_number(value->type) && wgsl_is_constant(value)) {
        is_float =
            natural_reading(value->provenance) == READ_AS_FLOAT || fabs(value->value->real) > INT32_MAX;
    } else if (is_number(value->type)) {
        is_float = wgsl_leans_to_float(value);
    }
    return is_float ? wgsl_with_scalar(module->arena, value->type, wgsl_scalar(WGSL_F32))
                    : wgsl_concrete(module->arena, value->type);
}

const WgslType *wgsl_settle(Module *module, Node *value) {
    if (is_number(value->type) && !wgsl_is_constant(value)) {
        wgsl_decide(module, value, NULL);
    } else if (is_number(value->type) && !wgsl_check_unambiguous(module, value)) {
        value->type = NULL;
    } else {
        wgsl_coerce(module, value, wgsl_default_type(module, value));
    }
    return value->type;
}
