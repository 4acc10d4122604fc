// Errors of a running script.
#include "lang/vm/vm.h"

#include <string.h>

LangValue vm_fail(LangVm *vm, const char *mend, const char *format, ...) {
    if (vm->failed) {
        return UNDEFINED;
    }
    vm->failed = true;
    Arena arena = {.heap = vm->heap};
    Text message = {.arena = &arena};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&message, format, arguments);
    va_end(arguments);
    diag_error(vm->diags, vm_span(vm, vm->sites.items[vm->site].at), "%s", text_string(&message));
    if (mend) {
        diag_mend(vm->diags, "%s", mend);
    }
    arena_release(&arena);
    return UNDEFINED;
}

void vm_fail_endless(LangVm *vm) {
    if (vm->endless_loop.site) {
        vm->site = vm->endless_loop.site;
    }
    const char *what = vm->endless_loop.site ? "loop" : "code";
    vm_fail(vm, "check the condition that ends it; in a script, `yield;` inside a loop ends the frame",
            "this %s ran for %d million steps without a `yield` or an end", what, MAX_STEPS / 1000000);
}

void lang_charge(LangVm *vm, size_t steps) {
    vm->steps -= (int64_t)steps;
}

bool vm_spend(LangVm *vm, size_t steps) {
    lang_charge(vm, steps);
    if (vm->steps < -GRACE_STEPS) {
        vm_fail_endless(vm);
    }
    return !vm->failed;
}

const char *vm_quote(const LangVm *vm, int *length) {
    enum { LONGEST = 60 };
    Extent extent = vm->sites.items[vm->site].other;
    const char *text = extent.length ? vm->source->text + extent.offset : "";
    uint32_t end = 0;
    while (end < extent.length && text[end] != '\n' && (end < LONGEST || (text[end] & 0xc0) == 0x80)) {
        end++;
    }
    *length = (int)end;
    return text;
}

const char *vm_absent_name_mend(const char *name) {
    static const struct {
        const char *names, *mend;
    } absent[] = {
        {" Date performance ", "runs repeat exactly, so there is no clock; read a uniform's `time`"},
        {" Map Set WeakMap WeakSet ", "use a plain object or an array"},
        {" Float32Array Float64Array Int8Array Int16Array Int32Array Uint8Array Uint16Array Uint32Array "
         "ArrayBuffer DataView ",
         "use a plain array; a storage buffer is filled by a shader"},
        {" Promise setTimeout setInterval requestAnimationFrame ", "`yield;` waits for the next frame"},
        {" window document navigator fetch process require globalThis eval Function ",
         "a schema stands alone and reaches nothing outside itself"},
        {" RegExp ", "use `split`, `includes` or `replaceAll` with plain strings"},
        {" arguments ", "declare a rest parameter: `(...values)`"},
        {" BigInt Symbol Proxy Reflect Intl ", "use numbers, strings, arrays and plain objects"},
    };
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        for (const char *at = absent[i].names; (at = strstr(at, name)); at++) {
            if (at[-1] == ' ' && at[length] == ' ') {
                return absent[i].mend;
            }
        }
    }
    return NULL;
}

void vm_fail_unknown_name(LangVm *vm, const String *name, Span at) {
    vm->failed = true;
    const char *mend = vm_absent_name_mend(name->bytes);
    if (mend) {
        diag_error(vm->diags, at, "`%s` is not part of the schema language", name->bytes);
        diag_mend(vm->diags, "%s", mend);
        return;
    }
    diag_error(vm->diags, at, "unknown name `%s`", name->bytes);
    if (vm->diags->dropped_last) {
        return;
    }
    Suggest suggest = {.wanted = name->bytes};
    for (uint32_t i = 0; i < vm->defined->count; i++) {
        suggest_offer(&suggest, vm->defined->entries[i].key->bytes);
    }
    for (size_t i = 0; i < vm->declared_names.count; i++) {
        if (vm->declared_names.items[i] != name) {
            suggest_offer(&suggest, vm->declared_names.items[i]->bytes);
        }
    }
    vm_offer_builtins(NULL, &suggest);
    suggest_mend(&suggest, vm->diags);
}

void vm_fail_unknown_member(LangVm *vm, const Function *owner, const char *key, Span at) {
    vm->failed = true;
    diag_error(vm->diags, at, "`%s.%.60s` is not part of the schema language", owner->builtin->name, key);
    Suggest suggest = {.wanted = key};
    vm_offer_builtins(owner, &suggest);
    suggest_mend(&suggest, vm->diags);
}
