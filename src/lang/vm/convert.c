// JavaScript's conversions between numbers, strings and the rest.
#include "lang/vm/vm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRACTION_TEXT_STEPS = 1000 };

uint32_t vm_code_point(const char *bytes, size_t *length) {
    uint32_t code = (unsigned char)bytes[0];
    *length = 1U + (code >= 0x80) + (code >= 0xe0) + (code >= 0xf0);
    code &= *length == 1 ? 0x7fU : 0xffU >> (*length + 1);
    for (size_t i = 1; i < *length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) { // only a string from the host or from saved bytes can be malformed
            *length = i;
            return 0xfffd;
        }
        code = code << 6 | (bytes[i] & 0x3f);
    }
    return code;
}

size_t vm_space_length(const char *bytes) {
    size_t length;
    uint32_t code = vm_code_point(bytes, &length);
    bool is_space = code == ' ' || (code >= '\t' && code <= '\r') || code == 0xa0 || code == 0x1680 ||
                    (code >= 0x2000 && code <= 0x200a) || code == 0x2028 || code == 0x2029 ||
                    code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
    return is_space ? length : 0;
}

const char *vm_skip_space(const char *bytes) {
    for (size_t length; (length = vm_space_length(bytes));) {
        bytes += length;
    }
    return bytes;
}

static int digit_value(char c) {
    if (c >= '0' && c <= '9') {
        return c - '0';
    }
    if ((c | 32) >= 'a' && (c | 32) <= 'z') {
        return (c | 32) - 'a' + 10;
    }
    return 36;
}

double vm_read_digits(const char *bytes, int radix, const char **end) {
    // Digits past 64 bits only scale the number and break ties, so that it is rounded once.
    uint64_t whole = 0;
    double scale = 1;
    for (; digit_value(*bytes) < radix; bytes++) {
        if (whole < UINT64_MAX / 36 - 1) {
            whole = whole * (uint64_t)radix + (uint64_t)digit_value(*bytes);
        } else {
            whole |= *bytes != '0';
            scale *= radix;
        }
    }
    *end = bytes;
    return (double)whole * scale;
}

double vm_read_decimal(LangVm *vm, const char *bytes, const char **end) {
    static const char digits[] = "0123456789";
    const char *whole = bytes + (*bytes == '-' || *bytes == '+');
    double sign = *bytes == '-' ? -1 : 1, exponent = 0;
    if (!strncmp(whole, "Infinity", 8)) {
        *end = whole + 8;
        return sign * INFINITY;
    }
    size_t whole_length = strspn(whole, digits);
    const char *fraction = whole + whole_length + (whole[whole_length] == '.');
    size_t fraction_length = strspn(fraction, digits);
    if (whole_length + fraction_length == 0) {
        *end = bytes;
        return NAN;
    }
    *end = fraction + fraction_length;
    if ((**end | 32) == 'e') {
        const char *mark = *end + 1, *first = mark + (*mark == '-' || *mark == '+');
        if (digit_value(*first) < 10) {
            exponent = fmin(vm_read_digits(first, 10, end), 1e9) * (*mark == '-' ? -1 : 1);
        }
    }
    // Without a decimal point, strtod does not depend on the locale.
    size_t start = vm->text.length;
    text_add_bytes(&vm->text, whole, whole_length);
    text_add_bytes(&vm->text, fraction, fraction_length);
    text_addf(&vm->text, "e%d", (int)(exponent - (double)fraction_length));
    double number = strtod(text_string(&vm->text) + start, NULL);
    vm->text.length = start;
    vm->steps -= 60;
    return sign * number;
}

double vm_read_literal(LangVm *vm, const char *bytes, const char **end) {
    int mark = bytes[0] == '0' ? bytes[1] | 32 : 0;
    int radix = 0;
    if (mark == 'x') {
        radix = 16;
    } else if (mark == 'o') {
        radix = 8;
    } else if (mark == 'b') {
        radix = 2;
    }
    if (radix && digit_value(bytes[2]) < radix) {
        return vm_read_digits(bytes + 2, radix, end);
    }
    return vm_read_decimal(vm, bytes, end);
}

double vm_to_number(LangVm *vm, LangValue value) {
    switch (value.kind) {
    case LANG_NUMBER:
        return value.number;
    case LANG_UNDEFINED:
        return NAN;
    case LANG_NULL:
        return 0;
    case LANG_BOOL:
        return value.boolean;
    default:
        break;
    }
    const String *string = vm_to_string(vm, value);
    vm_spend(vm, string->length);
    const char *start = vm_skip_space(string->bytes), *end = start;
    double number = *start ? vm_read_literal(vm, start, &end) : 0;
    return vm_skip_space(end) == string->bytes + string->length ? number : NAN;
}

double vm_to_whole(LangVm *vm, LangValue value) {
    double number = vm_to_number(vm, value);
    return isnan(number) ? 0 : trunc(number) + 0.0;
}

int32_t vm_to_int32(double number) {
    if (!(fabs(number) < 0x1p62)) {
        number = fabs(number) < 0x1p90 ? fmod(number, 0x1p32) : 0;
    }
    return (int32_t)(uint32_t)(int64_t)number;
}

void vm_add_text(LangVm *vm, const char *bytes, size_t length) {
    if (vm->text.length + length > MAX_STRING_BYTES) {
        vm_fail(vm, NULL, "a string can hold at most %d MiB", MAX_STRING_BYTES >> 20);
    } else if (vm_spend(vm, 2 + length / 64)) {
        text_add_bytes(&vm->text, bytes, length);
    }
}

LangValue vm_take_text(LangVm *vm, size_t start) {
    String *string = vm_string(vm, text_string(&vm->text) + start, vm->text.length - start);
    vm->text.length = start;
    return cell_value(string);
}

static void add_number(LangVm *vm, double number) {
    if (!(fabs(number) < 1e15) || number != trunc(number)) {
        text_add_number(&vm->text, number);
        vm_spend(vm, FRACTION_TEXT_STEPS);
        return;
    }
    char digits[20], *first = digits + sizeof digits;
    uint64_t rest = (uint64_t)fabs(number);
    do {
        *--first = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (number < 0) {
        *--first = '-';
    }
    vm_add_text(vm, first, (size_t)(digits + sizeof digits - first));
}

static bool converts_itself(LangVm *vm, const Container *object) {
    return vm_find(object, vm_string(vm, "toString", 8)) || vm_find(object, vm_string(vm, "valueOf", 7));
}

static void add_nested(LangVm *vm, LangValue value, unsigned depth) {
    const char *word = NULL;
    if (value.kind == LANG_STRING) {
        vm_add_text(vm, as_string(value)->bytes, as_string(value)->length);
    } else if (value.kind == LANG_NUMBER) {
        add_number(vm, value.number);
    } else if (value.kind == LANG_ARRAY) {
        vm_add_joined(vm, as_container(value), vm_string(vm, ",", 1), depth + 1);
    } else if (value.kind == LANG_BOOL) {
        word = value.boolean ? "true" : "false";
    } else if (is_nullish(value)) {
        word = lang_kind_name(value.kind);
    } else if (value.kind == LANG_FUNCTION) {
        vm_fail(vm, "call it: add `(...)`", "a function is used here as a number or a string");
    } else if (value.kind == LANG_HOST) {
        vm_fail(vm, "use one of its fields, or its name in quotes", "%s is used here as a number or a string",
                lang_kind_name(value.kind));
    } else if (converts_itself(vm, as_container(value))) {
        vm_fail(vm, "call the method yourself",
                "an object's own `toString` or `valueOf` is never called implicitly");
    } else {
        word = "[object Object]";
    }
    if (word) {
        vm_add_text(vm, word, strlen(word));
    }
}

void vm_add_value(LangVm *vm, LangValue value) {
    add_nested(vm, value, 0);
}

void vm_add_joined(LangVm *vm, const Container *array, const String *separator, unsigned depth) {
    if (depth > MAX_NESTING) {
        vm_fail(vm, NULL, "this array holds itself, or is nested more than %d deep", MAX_NESTING);
    }
    for (uint32_t i = 0; i < array->count && !vm->failed; i++) {
        vm_add_text(vm, separator->bytes, i ? separator->length : 0);
        if (!is_nullish(or_undefined(array->entries[i].value))) {
            add_nested(vm, array->entries[i].value, depth);
        }
    }
}

String *vm_to_string(LangVm *vm, LangValue value) {
    if (value.kind == LANG_STRING) {
        return as_string(value);
    }
    size_t start = vm->text.length;
    vm_add_value(vm, value);
    return as_string(vm_take_text(vm, start));
}
