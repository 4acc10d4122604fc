// Methods of strings, which are kept as UTF-8 but measured in UTF-16 units.
#include "lang/vm/vm.h"

#include <math.h>
#include <string.h>

// The offset of the character that holds the unit; `*is_inside` if the unit is the second of its two.
static size_t offset_of(LangVm *vm, const String *string, uint32_t unit, bool *is_inside) {
    *is_inside = false;
    if (string->units == string->length) {
        return unit;
    }
    StringCursor *cursor = &vm->cursor;
    if (cursor->string != string || unit < cursor->unit / 2) {
        *cursor = (StringCursor){.string = string};
    }
    vm_spend(vm, unit > cursor->unit ? unit - cursor->unit : cursor->unit - unit);
    while (cursor->unit > unit && cursor->offset) {
        unsigned char byte = (unsigned char)string->bytes[--cursor->offset];
        cursor->unit -= ((byte & 0xc0) != 0x80) + (byte >= 0xf0);
    }
    for (size_t length; cursor->unit < unit && cursor->offset < string->length; cursor->offset += length) {
        uint32_t units = 1 + (vm_code_point(string->bytes + cursor->offset, &length) > 0xffff);
        if (cursor->unit + units > unit) {
            *is_inside = true;
            break;
        }
        cursor->unit += units;
    }
    return cursor->offset;
}

LangValue vm_substring(LangVm *vm, const String *string, uint32_t from, uint32_t to) {
    bool cuts_start, cuts_end;
    size_t start = offset_of(vm, string, from, &cuts_start), end = offset_of(vm, string, to, &cuts_end);
    if (from < to && (cuts_start || cuts_end)) {
        return vm_fail(vm, "`[...text]` gives whole characters",
                       "this cuts a character of the string in half");
    }
    return cell_value(vm_string(vm, string->bytes + start, from < to ? end - start : 0));
}

static LangValue slice(const NativeCall *call) {
    const String *string = vm_to_string(call->vm, call->self);
    uint32_t from = vm_position(call, 0, string->units, 0);
    return vm_substring(call->vm, string, from, vm_position(call, 1, string->units, string->units));
}

// The variant is 1 for a whole code point.
static LangValue code_at(const NativeCall *call) {
    const String *string = vm_to_string(call->vm, call->self);
    double unit = vm_to_whole(call->vm, argument(call, 0));
    if (unit < 0 || unit >= string->units) {
        return call->variant ? UNDEFINED : lang_number(NAN);
    }
    bool is_inside;
    size_t length;
    uint32_t code =
        vm_code_point(string->bytes + offset_of(call->vm, string, (uint32_t)unit, &is_inside), &length);
    if (is_inside) {
        return lang_number(0xdc00 + (code & 0x3ff));
    }
    return lang_number(code > 0xffff && !call->variant ? 0xd7c0 + (code >> 10) : code);
}

// The variant masks each code.
static LangValue from_codes(const NativeCall *call) {
    size_t start = call->vm->text.length;
    for (size_t i = 0; i < call->count; i++) {
        uint32_t code = (uint32_t)(vm_to_int32(vm_to_number(call->vm, call->arguments[i])) & call->variant);
        if (code > 0x10ffff || code >> 11 == 0x1b) {
            vm_fail(call->vm, NULL, "%u is not the code of a whole character", code);
            break;
        }
        text_add_code_point(&call->vm->text, code);
    }
    return vm_take_text(call->vm, start);
}

static LangValue index_of(const NativeCall *call) {
    const String *string = vm_to_string(call->vm, call->self),
                 *part = vm_to_string(call->vm, argument(call, 0));
    uint32_t unit = (uint32_t)fmin(fmax(vm_to_whole(call->vm, argument(call, 1)), 0), string->units);
    bool is_inside;
    size_t at = offset_of(call->vm, string, unit, &is_inside), length;
    for (uint32_t here = unit - is_inside; at + part->length <= string->length; at += length) {
        if (!vm_spend(call->vm, 1 + (string->bytes[at] == part->bytes[0] ? part->length / 32 : 0))) {
            break;
        }
        if (!part->length || (here >= unit && !memcmp(string->bytes + at, part->bytes, part->length))) {
            return lang_number(part->length ? here : unit);
        }
        here += 1 + (vm_code_point(string->bytes + at, &length) > 0xffff);
    }
    return lang_number(-1);
}

enum { START = 1, END = 2 };

static LangValue trim(const NativeCall *call) {
    const String *string = vm_to_string(call->vm, call->self);
    const char *start = call->variant & START ? vm_skip_space(string->bytes) : string->bytes, *end = start;
    for (const char *at = start; at < string->bytes + string->length;) {
        size_t length;
        vm_code_point(at, &length);
        end = call->variant & END && vm_space_length(at) ? end : at + length;
        at += length;
    }
    vm_spend(call->vm, 2 * (size_t)string->length);
    return cell_value(vm_string(call->vm, start, (size_t)(end - start)));
}

static bool is_simple_capital(uint32_t c) {
    return (c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde && c != 0xd7) ||
           (c >= 0x391 && c <= 0x3a9 && c != 0x3a2) || (c >= 0x410 && c <= 0x42f);
}

static bool has_no_case(uint32_t c) {
    return (c < 0xc0 && c != 0xb5) || c == 0xd7 || c == 0xf7 || (c >= 0x590 && c < 0x10a0) ||
           (c >= 0x2000 && c < 0x2126) || (c >= 0x2190 && c < 0x24b6) || (c >= 0x2500 && c < 0x2c00) ||
           (c >= 0x3000 && c < 0xa640) || (c >= 0xac00 && c < 0xfb00) || c >= 0x1f000;
}

// The variant is 1 for upper case. Small letters lie 32 above their capitals; other alphabets are refused.
static LangValue change_case(const NativeCall *call) {
    LangVm *vm = call->vm;
    const String *string = vm_to_string(vm, call->self);
    size_t start = vm->text.length;
    for (size_t at = 0, length; at < string->length && vm_spend(vm, 4); at += length) {
        uint32_t code = vm_code_point(string->bytes + at, &length);
        bool is_capital = is_simple_capital(code), is_small = is_simple_capital(code - 32);
        if ((!is_capital && !is_small && !has_no_case(code)) || (code == 0x3a3 && !call->variant)) {
            vm_fail(vm, "write the text out", "cannot change the case of `%.*s`", (int)length,
                    string->bytes + at);
        }
        text_add_code_point(&vm->text, call->variant ? code - 32 * is_small : code + 32 * is_capital);
    }
    return vm_take_text(vm, start);
}

#define METHOD(name, ...)                                                                                    \
    { "String.prototype." name, .source = __VA_ARGS__ }
#define CLAMP(x) "Math.min(Math.max(Math.trunc(" x ") || 0, 0), this.length)"
#define PAD(result)                                                                                          \
    "(n, pad = ' ') { pad += ''; n = Math.trunc(n) - this.length; if (!(n > 0) || !pad) return this;"        \
    "  pad = pad.repeat(Math.ceil(n / pad.length)).slice(0, n); return " result " }"
#define REPLACE(again)                                                                                       \
    "(part, by) { part += ''; let result = '', from = 0;"                                                    \
    "  if (typeof by !== 'function' && (by += '').includes('$')) for (const mark of \"$&`'\")"               \
    "    if (by.includes('$' + mark)) throw '`$` patterns in a replacement are not part of the schema "      \
    "language';"                                                                                             \
    "  for (let at = this.indexOf(part); at >= 0;"                                                           \
    "       at = " again " && at < this.length ? this.indexOf(part, at + (part.length || 1)) : -1) {"        \
    "    result += this.slice(from, at) + (typeof by === 'function' ? by(part, at, this) : by); from = at "  \
    "+ part.length }"                                                                                        \
    "  return result + this.slice(from) }"

const Builtin vm_string_builtins[] = {
    {"String", .source = "(...x) { return x.length ? '' + x[0] : '' }"},
    {"String.fromCharCode", from_codes, .variant = 0xffff},
    {"String.fromCodePoint", from_codes, .variant = -1},
    {.name = "String.prototype"},
    {"String.prototype.slice", .native = slice},
    {"String.prototype.indexOf", .native = index_of},
    {"String.prototype.charCodeAt", .native = code_at},
    {"String.prototype.codePointAt", code_at, .variant = 1},
    {"String.prototype.trim", trim, .variant = START | END},
    {"String.prototype.trimStart", trim, .variant = START},
    {"String.prototype.trimEnd", trim, .variant = END},
    {"String.prototype.toLowerCase", .native = change_case},
    {"String.prototype.toUpperCase", change_case, .variant = 1},
    METHOD("toString", "() { return this }"),
    METHOD("at", "(i) { i = Math.trunc(i) || 0; return this[i < 0 ? i + this.length : i] }"),
    METHOD("charAt", "(i) { return this[Math.trunc(i) || 0] ?? '' }"),
    METHOD("concat", "(...parts) { let s = this; for (const part of parts) s += part; return s }"),
    METHOD("includes", "(part, from) { return this.indexOf(part, from) >= 0 }"),
    METHOD("startsWith", "(part, at) { at = " CLAMP("at") "; return this.indexOf(part, at) === at }"),
    METHOD("endsWith", "(part, end = this.length) { const at = " CLAMP(
                           "end") " - ('' + part).length;"
                                  "  return at >= 0 && this.indexOf(part, at) === at }"),
    METHOD("lastIndexOf", "(part, end) { end = isNaN(end) ? this.length : " CLAMP(
                              "end") "; let last = -1;"
                                     "  for (let at; (at = this.indexOf(part, last + 1)) > last && at <= "
                                     "end;) last = at; return last }"),
    METHOD("substring", "(a, b = this.length) { a = " CLAMP("a") "; b = " CLAMP(
                            "b") ";"
                                 "  return a < b ? this.slice(a, b) : this.slice(b, a) }"),
    METHOD("repeat", "(n) { n = Math.trunc(n) || 0; if (n < 0 || n === Infinity) throw 'cannot repeat a "
                     "string ' + n + ' times';"
                     "  let result = ''; for (let s = this; n; n = Math.floor(n / 2)) { if (n % 2) result += "
                     "s; if (n > 1) s += s }"
                     "  return result }"),
    METHOD("padStart", PAD("pad + this")),
    METHOD("padEnd", PAD("this + pad")),
    METHOD("replace", REPLACE("false")),
    METHOD("replaceAll", REPLACE("true")),
    METHOD("split", "(by, limit = -1) { const parts = []; let from = 0;"
                    "  if (by === undefined) parts.push(this);"
                    "  else if (!(by += '')) while (from < this.length) parts.push(this[from++]);"
                    "  else { for (let at; (at = this.indexOf(by, from)) >= 0; from = at + by.length) "
                    "parts.push(this.slice(from, at));"
                    "    parts.push(this.slice(from)) }"
                    "  return parts.slice(0, limit >>> 0) }"),
    {0},
};
