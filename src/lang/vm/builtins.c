// Finds built-in values by name, making each when it is first wanted.
#include "lang/vm/vm.h"

#include <string.h>

static const Builtin *const tables[] = {vm_number_builtins, vm_string_builtins, vm_array_builtins,
                                        vm_object_builtins};

static LangValue make_builtin(LangVm *vm, const Builtin *builtin) {
    if (builtin->number != 0) {
        return lang_number(builtin->number);
    }
    size_t length = strlen(builtin->name);
    Function *function = map_get(&vm->builtins, builtin->name, length);
    if (!function) {
        function = vm_new_function(vm, NULL);
        function->cell.permanent = true;
        function->builtin = builtin;
        map_put(&vm->builtins, builtin->name, length, function);
    }
    return cell_value(function);
}

// The rest of the built-in's name if it is a direct member of `owner`, else NULL.
static const char *member_name(const Builtin *builtin, const Function *owner) {
    const char *name = builtin->name;
    if (owner) {
        const char *prefix = owner->builtin->name;
        for (; *prefix && *prefix == *name; prefix++) {
            name++;
        }
        if (*prefix || *name++ != '.') {
            return NULL;
        }
    }
    return strchr(name, '.') ? NULL : name;
}

static LangValue find_builtin(LangVm *vm, const Function *owner, const char *name) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Builtin *builtin = tables[i]; builtin->name; builtin++) {
            const char *known = owner ? member_name(builtin, owner) : builtin->name;
            if (known && *known == *name && !strcmp(known, name)) {
                return make_builtin(vm, builtin);
            }
        }
    }
    return UNSET;
}

LangValue vm_builtin(LangVm *vm, const char *name) {
    return find_builtin(vm, NULL, name);
}

LangValue vm_builtin_member(LangVm *vm, Function *owner, String *key) {
    if (!owner->members) {
        owner->members = vm_new_container(vm, LANG_OBJECT, 0);
        owner->members->cell.permanent = true;
    }
    const Entry *known = vm_find(owner->members, key);
    if (known) {
        return known->value;
    }
    LangValue value = find_builtin(vm, owner, key->bytes);
    vm->steps -= 100;
    // A name in the source is kept anyway, so remembering that it is absent costs little.
    if (value.kind != KIND_UNSET || key->cell.permanent) {
        key->cell.permanent = true;
        vm_define(owner->members, key, value, 0);
    }
    return value;
}

Function *vm_prototype(LangVm *vm, LangValue value) {
    static const char *const names[] = {"Array.prototype", "String.prototype", "Number.prototype",
                                        "Object.prototype"};
    if (value.kind == LANG_FUNCTION && as_function(value)->builtin) {
        return as_function(value);
    }
    Prototype which = PROTOTYPE_OBJECT;
    if (value.kind == LANG_ARRAY) {
        which = PROTOTYPE_ARRAY;
    } else if (value.kind == LANG_STRING) {
        which = PROTOTYPE_STRING;
    } else if (value.kind == LANG_NUMBER) {
        which = PROTOTYPE_NUMBER;
    }
    if (!vm->prototypes[which]) {
        vm->prototypes[which] = as_function(vm_builtin(vm, names[which]));
    }
    return vm->prototypes[which];
}

void vm_offer_builtins(const Function *owner, Suggest *suggest) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Builtin *builtin = tables[i]; builtin->name; builtin++) {
            const char *name = member_name(builtin, owner);
            if (name) {
                suggest_offer(suggest, name);
            }
        }
    }
}

bool vm_is_callable(LangValue value) {
    if (value.kind != LANG_FUNCTION) {
        return false;
    }
    const Builtin *builtin = as_function(value)->builtin;
    return !builtin || builtin->native || builtin->math || builtin->source;
}

const Routine *vm_routine(LangVm *vm, Function *function) {
    if (!function->routine && function->builtin->source) {
        function->routine = vm_compile_builtin(vm, function->builtin->source);
    }
    return function->routine;
}
