// JavaScript's operators, for operands of any kind.
#include "lang/vm/vm.h"

#include <math.h>

bool lang_truthy(LangValue value) {
    switch (value.kind) {
    case LANG_BOOL:
        return value.boolean;
    case LANG_NUMBER:
        return value.number != 0 && !isnan(value.number);
    case LANG_STRING:
        return as_string(value)->length > 0;
    default:
        return !is_nullish(value);
    }
}

bool lang_same(LangValue a, LangValue b) {
    if (a.kind != b.kind) {
        return false;
    }
    switch (a.kind) {
    case LANG_BOOL:
        return a.boolean == b.boolean;
    case LANG_NUMBER:
        return a.number == b.number;
    case LANG_HOST:
        return a.host == b.host;
    default:
        return !has_cell(a) || a.cell == b.cell;
    }
}

static const char *type_name(LangValue value) {
    switch (value.kind) {
    case LANG_UNDEFINED:
        return "undefined";
    case LANG_BOOL:
        return "boolean";
    case LANG_NUMBER:
        return "number";
    case LANG_STRING:
        return "string";
    default:
        return vm_is_callable(value) ? "function" : "object";
    }
}

LangValue vm_unary(LangVm *vm, Op op, LangValue value) {
    switch (op) {
    case OP_NEGATE:
        return lang_number(-vm_to_number(vm, value));
    case OP_TO_NUMBER:
        return lang_number(vm_to_number(vm, value));
    case OP_INVERT:
        return lang_number(~vm_to_int32(vm_to_number(vm, value)));
    case OP_TYPEOF:
        return lang_new_string(vm, type_name(value));
    case OP_TO_ARRAY:
        return cell_value(vm_elements(vm, value));
    case OP_KEYS:
        return cell_value(vm_keys(vm, value));
    default:
        return is_nullish(value)
                   ? vm_fail(vm, NULL, "cannot take properties from %s", lang_kind_name(value.kind))
                   : value;
    }
}

static LangValue to_primitive(LangVm *vm, LangValue value) {
    return value.kind > LANG_STRING ? cell_value(vm_to_string(vm, value)) : value;
}

static bool loosely_equal(LangVm *vm, LangValue a, LangValue b) {
    if (is_nullish(a) || is_nullish(b)) {
        return is_nullish(a) && is_nullish(b);
    }
    if (a.kind <= LANG_STRING || b.kind <= LANG_STRING) {
        a = to_primitive(vm, a);
        b = to_primitive(vm, b);
        if (a.kind != b.kind) {
            return vm_to_number(vm, a) == vm_to_number(vm, b);
        }
    }
    return lang_same(a, b);
}

// In UTF-16, characters past U+FFFF sort before those from U+E000.
static int byte_rank(char byte) {
    int rank = (unsigned char)byte;
    return rank == 0xee || rank == 0xef ? rank + 0x10 : rank;
}

static double compare_strings(LangVm *vm, const String *a, const String *b) {
    uint32_t shorter = a->length < b->length ? a->length : b->length, i = 0;
    while (i < shorter && a->bytes[i] == b->bytes[i]) {
        i++;
    }
    vm_spend(vm, i / 4);
    return i < shorter ? byte_rank(a->bytes[i]) - byte_rank(b->bytes[i]) : (double)a->length - b->length;
}

double vm_power(double base, double exponent) {
    return isnan(exponent) || (fabs(base) == 1 && isinf(exponent)) ? NAN : pow(base, exponent);
}

static double remainder_of(LangVm *vm, double a, double b) {
    if (a > 0 && a < 0x1p62 && b >= 1 && b < 0x1p62 && a == (double)(int64_t)a && b == (double)(int64_t)b) {
        return (double)((int64_t)a % (int64_t)b);
    }
    vm_spend(vm, fabs(a) > fabs(b) * 0x1p64 ? 500 : 30); // fmod works a bit at a time
    return fmod(a, b);
}

static LangValue on_numbers(LangVm *vm, Op op, double a, double b) {
    switch (op) {
    case OP_ADD:
        return lang_number(a + b);
    case OP_SUBTRACT:
        return lang_number(a - b);
    case OP_MULTIPLY:
        return lang_number(a * b);
    case OP_DIVIDE:
        return lang_number(a / b);
    case OP_REMAINDER:
        return lang_number(remainder_of(vm, a, b));
    case OP_POWER:
        return lang_number(vm_power(a, b));
    case OP_LESS:
        return lang_bool(a < b);
    case OP_LESS_EQUAL:
        return lang_bool(a <= b);
    case OP_GREATER:
        return lang_bool(a > b);
    case OP_GREATER_EQUAL:
        return lang_bool(a >= b);
    default:
        break;
    }
    int32_t left = vm_to_int32(a), right = vm_to_int32(b);
    switch (op) {
    case OP_BIT_AND:
        return lang_number(left & right);
    case OP_BIT_OR:
        return lang_number(left | right);
    case OP_BIT_XOR:
        return lang_number(left ^ right);
    case OP_SHIFT_LEFT:
        return lang_number((int32_t)((uint32_t)left << (right & 31)));
    case OP_SHIFT_RIGHT:
        return lang_number(left >> (right & 31));
    default:
        return lang_number((uint32_t)left >> (right & 31));
    }
}

LangValue vm_binary(LangVm *vm, Op op, LangValue left, LangValue right) {
    if (op == OP_EQUAL || op == OP_NOT_EQUAL) {
        return lang_bool(loosely_equal(vm, left, right) == (op == OP_EQUAL));
    }
    if (op == OP_IN) {
        return lang_bool(vm_has(vm, right, left));
    }
    left = to_primitive(vm, left);
    right = to_primitive(vm, right);
    if (op == OP_ADD && (left.kind == LANG_STRING || right.kind == LANG_STRING)) {
        return vm_concatenate(vm, vm_to_string(vm, left), vm_to_string(vm, right));
    }
    if (op >= OP_LESS && left.kind == LANG_STRING && right.kind == LANG_STRING) {
        return on_numbers(vm, op, compare_strings(vm, as_string(left), as_string(right)), 0);
    }
    double a = vm_to_number(vm, left);
    return on_numbers(vm, op, a, vm_to_number(vm, right));
}
