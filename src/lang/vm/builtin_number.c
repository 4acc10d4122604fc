// Math, Number, and numbers as text.
#include "lang/vm/vm.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double number_at(const NativeCall *call, size_t index) {
    return vm_to_number(call->vm, argument(call, index));
}

static double round_half_up(double x) {
    return copysign(x - floor(x) >= 0.5 ? floor(x) + 1 : floor(x), x);
}

static double sign_of(double x) {
    if (x > 0) {
        return 1;
    }
    if (x < 0) {
        return -1;
    }
    return x;
}

static double round_to_float(double x) {
    if (fabs(x) >= 0x1.ffffffp127) {
        return copysign(INFINITY, x);
    }
    if (fabs(x) > FLT_MAX) {
        return copysign(FLT_MAX, x);
    }
    return (float)x;
}

// C libraries may miss the root of a perfect cube, as in the side of a grid.
static double cube_root(double x) {
    double root = cbrt(x), whole = round(root);
    return whole * whole * whole == x ? whole : root;
}

static double leading_zeros(double x) {
    return 31 - fmax(logb((uint32_t)vm_to_int32(x)), -1);
}

enum { POWER, ATAN2, IMUL };

static LangValue of_two(const NativeCall *call) {
    double a = number_at(call, 0), b = number_at(call, 1);
    if (call->variant == IMUL) {
        return lang_number((int32_t)((uint32_t)vm_to_int32(a) * (uint32_t)vm_to_int32(b)));
    }
    return lang_number(call->variant == POWER ? vm_power(a, b) : atan2(a, b));
}

// The variant is 1 for the largest and -1 for the smallest.
static LangValue extreme(const NativeCall *call) {
    double best = -INFINITY;
    for (size_t i = 0; i < call->count; i++) {
        double x = number_at(call, i) * call->variant;
        best = isnan(x) || x > best || (x == best && !signbit(x)) ? x : best;
    }
    return lang_number(best * call->variant);
}

static LangValue hypotenuse(const NativeCall *call) {
    double length = 0;
    for (size_t i = 0; i < call->count; i++) {
        length = hypot(length, number_at(call, i));
    }
    return lang_number(length);
}

// SplitMix64.
static LangValue random_fraction(const NativeCall *call) {
    uint64_t bits = call->vm->random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return lang_number((double)((bits ^ bits >> 31) >> 11) * 0x1p-53);
}

static LangValue parse_float(const NativeCall *call) {
    const String *string = vm_to_string(call->vm, argument(call, 0));
    const char *end;
    vm_spend(call->vm, string->length);
    return lang_number(vm_read_decimal(call->vm, vm_skip_space(string->bytes), &end));
}

static LangValue parse_int(const NativeCall *call) {
    const String *string = vm_to_string(call->vm, argument(call, 0));
    const char *at = vm_skip_space(string->bytes), *end;
    int32_t radix = vm_to_int32(number_at(call, 1));
    double sign = *at == '-' ? -1 : 1;
    at += *at == '-' || *at == '+';
    if ((radix == 0 || radix == 16) && at[0] == '0' && (at[1] | 32) == 'x') {
        at += 2;
        radix = 16;
    }
    radix = radix ? radix : 10;
    vm_spend(call->vm, string->length);
    double number = vm_read_digits(at, radix >= 2 && radix <= 36 ? radix : 0, &end);
    if (radix == 10 && number > 0x1p53) {
        number = vm_read_decimal(call->vm, vm_string(call->vm, at, (size_t)(end - at))->bytes, &end);
    }
    return lang_number(end == at ? NAN : sign * number);
}

// Enough for every digit of any double, because JavaScript rounds the exact value, with ties away from zero.
enum { EXACT_DIGITS = 800, MOST_DIGITS = 100 };

typedef struct Decimal {
    char digits[EXACT_DIGITS + 16]; // the first is a zero, for a carry
    int exponent;                   // of the second
} Decimal;

static Decimal exact_decimal(double number) {
    Decimal decimal;
    char printed[sizeof decimal.digits], *digit = decimal.digits;
    (void)snprintf(printed, sizeof printed, "%.*e", EXACT_DIGITS, fabs(number));
    const char *at = printed;
    for (*digit++ = '0'; *at != 'e'; at++) {
        if (*at >= '0' && *at <= '9') {
            *digit++ = *at;
        }
    }
    decimal.exponent = (int)strtol(at + 1, NULL, 10);
    return decimal;
}

// The digit worth 10 to the power `place`.
static char digit_at(const Decimal *decimal, int place) {
    int index = decimal->exponent - place + 1;
    return (char)(index < 0 ? '0' : decimal->digits[index]);
}

// Rounds to a multiple of 10 to the power `place`, and gives the place of the first digit.
static int round_at(Decimal *decimal, int place) {
    if (digit_at(decimal, place - 1) >= '5') {
        int index = decimal->exponent - place + 1;
        for (; decimal->digits[index] == '9'; index--) {
            decimal->digits[index] = '0';
        }
        decimal->digits[index]++;
    }
    return decimal->exponent + (decimal->digits[0] != '0');
}

static int shortest_digit_count(LangVm *vm, double number) {
    int count = 0, last_nonzero = 1;
    for (const char *at = vm_to_string(vm, lang_number(number))->bytes; *at && *at != 'e'; at++) {
        count += (*at >= '1' && *at <= '9') || (*at == '0' && count);
        last_nonzero = *at >= '1' && *at <= '9' ? count : last_nonzero;
    }
    return last_nonzero;
}

enum { FIXED, EXPONENTIAL, PRECISION };

static LangValue with_digits(const NativeCall *call) {
    LangVm *vm = call->vm;
    double number = vm_to_number(vm, call->self), asked = vm_to_whole(vm, argument(call, 0));
    bool is_default = argument(call, 0).kind == LANG_UNDEFINED;
    int form = call->variant, least = form == PRECISION;
    if (!isfinite(number) || (form == FIXED && fabs(number) >= 1e21) || (form == PRECISION && is_default)) {
        return cell_value(vm_to_string(vm, lang_number(number)));
    }
    if (asked < least || asked > MOST_DIGITS) {
        return vm_fail(vm, NULL, "the number of digits must be from %d to %d, not %g", least, MOST_DIGITS,
                       asked);
    }
    int decimals =
        form == EXPONENTIAL && is_default ? shortest_digit_count(vm, number) - 1 : (int)asked - least;
    Decimal decimal = exact_decimal(number);
    int first = round_at(&decimal, form == FIXED ? -decimals : decimal.exponent - decimals);
    int last = form == FIXED ? -decimals : first - decimals;
    bool has_exponent = form == EXPONENTIAL || (form == PRECISION && (first < -6 || last > 0));
    int unit = has_exponent ? first : 0;
    size_t start = vm->text.length;
    text_add(&vm->text, number < 0 ? "-" : "");
    for (int place = first > unit ? first : unit; place >= last; place--) {
        char digit[] = {digit_at(&decimal, place), '.'};
        text_add_bytes(&vm->text, digit, 1 + (place == unit && place > last));
    }
    if (has_exponent) {
        text_addf(&vm->text, "e%+d", first);
    }
    vm_spend(vm, 600 + 4 * (size_t)abs(first) + 12 * (size_t)asked);
    return vm_take_text(vm, start);
}

static LangValue in_radix(const NativeCall *call) {
    LangVm *vm = call->vm;
    double number = vm_to_number(vm, call->self);
    double radix = argument(call, 0).kind == LANG_UNDEFINED ? 10 : vm_to_whole(vm, argument(call, 0));
    if (radix < 2 || radix > 36) {
        return vm_fail(vm, NULL, "a radix must be from 2 to 36, not %g", radix);
    }
    if (radix == 10 || !isfinite(number)) {
        return cell_value(vm_to_string(vm, lang_number(number)));
    }
    if (number != trunc(number) || fabs(number) > 0x1p53) {
        return vm_fail(vm, "round it first", "only a whole number up to 2 ** 53 can be written in radix %g",
                       radix);
    }
    char digits[56], *first = digits + sizeof digits;
    uint64_t rest = (uint64_t)fabs(number);
    do {
        *--first = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % (uint64_t)radix];
    } while (rest /= (uint64_t)radix);
    if (number < 0) {
        *--first = '-';
    }
    size_t length = (size_t)(digits + sizeof digits - first);
    vm_spend(vm, 4 * length);
    return cell_value(vm_string(vm, first, length));
}

#define MATH(function)                                                                                       \
    { "Math." #function, .math = (function) }

const Builtin vm_number_builtins[] = {
    {.name = "Math"},
    {"Math.PI", .number = 3.141592653589793},
    {"Math.E", .number = 2.718281828459045},
    {"Math.LN2", .number = 0.6931471805599453},
    {"Math.LN10", .number = 2.302585092994046},
    {"Math.LOG2E", .number = 1.4426950408889634},
    {"Math.LOG10E", .number = 0.4342944819032518},
    {"Math.SQRT2", .number = 1.4142135623730951},
    {"Math.SQRT1_2", .number = 0.7071067811865476},
    MATH(acos),
    MATH(acosh),
    MATH(asin),
    MATH(asinh),
    MATH(atan),
    MATH(atanh),
    MATH(ceil),
    MATH(cos),
    MATH(cosh),
    MATH(exp),
    MATH(expm1),
    MATH(floor),
    MATH(log),
    MATH(log10),
    MATH(log1p),
    MATH(log2),
    MATH(sin),
    MATH(sinh),
    MATH(sqrt),
    MATH(tan),
    MATH(tanh),
    MATH(trunc),
    {"Math.abs", .math = fabs},
    {"Math.cbrt", .math = cube_root},
    {"Math.round", .math = round_half_up},
    {"Math.sign", .math = sign_of},
    {"Math.fround", .math = round_to_float},
    {"Math.clz32", .math = leading_zeros},
    {"Math.pow", of_two, .variant = POWER},
    {"Math.atan2", of_two, .variant = ATAN2},
    {"Math.imul", of_two, .variant = IMUL},
    {"Math.max", extreme, .variant = 1},
    {"Math.min", extreme, .variant = -1},
    {"Math.hypot", .native = hypotenuse},
    {"Math.random", .native = random_fraction},

    {"NaN", .number = NAN},
    {"Infinity", .number = INFINITY},
    {"parseFloat", .native = parse_float},
    {"parseInt", .native = parse_int},
    {"isNaN", .source = "(x) { x = +x; return x !== x }"},
    {"isFinite", .source = "(x) { return x * 0 === 0 }"},
    {"Boolean", .source = "(x) { return !!x }"},
    {"Number", .source = "(...x) { return x.length ? +x[0] : 0 }"},
    {"Number.EPSILON", .number = DBL_EPSILON},
    {"Number.MAX_VALUE", .number = DBL_MAX},
    {"Number.MIN_VALUE", .number = 0x1p-1074},
    {"Number.MAX_SAFE_INTEGER", .number = 0x1p53 - 1},
    {"Number.MIN_SAFE_INTEGER", .number = 1 - 0x1p53},
    {"Number.POSITIVE_INFINITY", .number = INFINITY},
    {"Number.NEGATIVE_INFINITY", .number = -INFINITY},
    {"Number.NaN", .number = NAN},
    {"Number.parseFloat", .native = parse_float},
    {"Number.parseInt", .native = parse_int},
    {"Number.isNaN", .source = "(x) { return x !== x }"},
    {"Number.isFinite", .source = "(x) { return typeof x === 'number' && x * 0 === 0 }"},
    {"Number.isInteger", .source = "(x) { return typeof x === 'number' && x % 1 === 0 }"},
    {"Number.isSafeInteger", .source = "(x) { return Number.isInteger(x) && Math.abs(x) < 2 ** 53 }"},
    {.name = "Number.prototype"},
    {"Number.prototype.toFixed", with_digits, .variant = FIXED},
    {"Number.prototype.toExponential", with_digits, .variant = EXPONENTIAL},
    {"Number.prototype.toPrecision", with_digits, .variant = PRECISION},
    {"Number.prototype.toString", .native = in_radix},
    // Always as in American English, so that a schema gives the same text everywhere.
    {"Number.prototype.toLocaleString",
     .source =
         "(locale = 'en-US', options) {"
         "  if (locale !== 'en-US' && locale !== 'en' || options || !(Math.abs(this) < 1e15))"
         "    throw '`toLocaleString` takes no options, only the locale `en-US`, and numbers below 1e15';"
         "  let [digits, power] = Math.abs(this).toExponential().split('e'), [whole, part] ="
         "    (this % 1 ? Math.round(+(digits + 'e' + (+power + 3))) / 1000 : "
         "Math.abs(this)).toString().split('.');"
         "  for (let i = whole.length - 3; i > 0; i -= 3) whole = whole.slice(0, i) + ',' + whole.slice(i);"
         "  return (1 / this < 0 ? '-' : '') + whole + (part ? '.' + part : '') }"},
    {0},
};
