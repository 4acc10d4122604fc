// Object, JSON and errors.
#include "lang/vm/vm.h"

static LangValue keys(const NativeCall *call) {
    return cell_value(vm_keys(call->vm, vm_unary(call->vm, OP_REQUIRE_OBJECT, argument(call, 0))));
}

static LangValue freeze(const NativeCall *call) {
    if (is_container(argument(call, 0))) {
        as_container(call->arguments[0])->frozen = true;
    }
    return argument(call, 0);
}

static LangValue has_own(const NativeCall *call) {
    LangValue owner = call->variant ? call->self : argument(call, 0), key = argument(call, !call->variant);
    return lang_bool(vm_has_own(call->vm, owner, key));
}

// The host has no console yet while the top level runs, so the text reaches the author as a warning.
static LangValue log_while_loading(const NativeCall *call) {
    LangVm *vm = call->vm;
    size_t start = vm->text.length;
    for (size_t i = 0; i < call->count; i++) {
        vm_add_text(vm, " ", 1);
        vm_add_value(vm, call->arguments[i]);
    }
    const char *text = as_string(vm_take_text(vm, start))->bytes;
    if (vm_spend(vm, 2000)) {
        diag_warning(vm->diags, vm_span(vm, vm->sites.items[vm->site].at), "logged:%.2000s", text);
    }
    return UNDEFINED;
}

#define ERROR(kind)                                                                                          \
    { kind, .source = "(message = '') { return {name: '" kind "', message: '' + message} }" }

const Builtin vm_object_builtins[] = {
    {.name = "Object"},
    {"Object.keys", .native = keys},
    {"Object.freeze", .native = freeze},
    {"Object.hasOwn", .native = has_own},
    {"Object.is", .source = "(a, b) { return a === b ? a !== 0 || 1 / a === 1 / b : a !== a && b !== b }"},
    {"Object.values",
     .source = "(o) { const all = []; for (const k of Object.keys(o)) all.push(o[k]); return all }"},
    {"Object.entries",
     .source = "(o) { const all = []; for (const k of Object.keys(o)) all.push([k, o[k]]); return all }"},
    {"Object.fromEntries",
     .source = "(pairs) { const o = {}; for (const pair of pairs) o[pair[0]] = pair[1]; return o }"},
    {"Object.assign",
     .source = "(to, ...all) { for (const o of all) for (const k in o) to[k] = o[k]; return to }"},
    {.name = "Object.prototype"},
    {"Object.prototype.hasOwnProperty", has_own, .variant = 1},
    {"Object.prototype.toString", .source = "() { return '' + this }"},
    {.name = "JSON"},
    {"JSON.stringify",
     .source = "(x, replacer, gap, indent = '\\n') {"
               "  if (replacer) throw 'a replacer for `JSON.stringify` is not part of the schema language';"
               "  if (typeof x === 'function' || x === undefined) return;"
               "  if (typeof x === 'string') { let s = '\"'; for (const c of x) { const i = "
               "'\"\\\\\\b\\f\\n\\r\\t'.indexOf(c);"
               "    s += i >= 0 ? '\\\\' + '\"\\\\bfnrt'[i] : c < ' ' ? '\\\\u' + "
               "c.charCodeAt(0).toString(16).padStart(4, '0') : c }"
               "    return s + '\"' }"
               "  if (typeof x !== 'object' || !x) return x * 0 === 0 ? '' + x : 'null';"
               "  gap = typeof gap === 'number' ? ''.padEnd(Math.min(gap, 10)) : typeof gap === 'string' ? "
               "gap.slice(0, 10) : '';"
               "  if (typeof indent !== 'string') indent = '\\n';"
               "  const parts = [], isArray = Array.isArray(x), inner = gap && indent + gap;"
               "  for (const k of isArray ? x.keys() : Object.keys(x)) { const s = JSON.stringify(x[k], "
               "null, gap, inner);"
               "    if (isArray) parts.push(s ?? 'null'); else if (s) parts.push(JSON.stringify(k) + (gap ? "
               "': ' : ':') + s) }"
               "  const body = parts.length ? inner + parts.join(',' + inner) + (gap && indent) : '';"
               "  return isArray ? '[' + body + ']' : '{' + body + '}' }"},
    {"structuredClone",
     .source =
         "(x) { if (typeof x !== 'object' || !x) return x; const copy = Array.isArray(x) ? x.slice() : {};"
         "  for (const k in x) copy[k] = structuredClone(x[k]); return copy }"},
    ERROR("Error"),
    ERROR("RangeError"),
    ERROR("TypeError"),
    {.name = "console"},
    {"console.log", .native = log_while_loading},
    {0},
};
