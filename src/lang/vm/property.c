// Reading, storing and listing properties, for values other than the host's.
#include "lang/vm/vm.h"

// An index, a name, or both.
typedef struct Key {
    uint32_t index;
    String *name;
} Key;

static Key to_key(LangVm *vm, LangValue owner, LangValue key) {
    if ((owner.kind == LANG_ARRAY || owner.kind == LANG_STRING) && key.kind == LANG_NUMBER &&
        key.number >= 0 && key.number < NO_INDEX && key.number == (uint32_t)key.number) {
        return (Key){.index = (uint32_t)key.number};
    }
    String *name = vm_to_string(vm, key);
    if (owner.kind == LANG_ARRAY && as_container(owner)->is_vector && name->length == 1 &&
        *name->bytes >= 'w' && *name->bytes <= 'z') {
        return (Key){.index = *name->bytes == 'w' ? 3 : (uint32_t)(*name->bytes - 'x')};
    }
    return (Key){name->index, name};
}

static LangValue fail_access(LangVm *vm, const char *verb, LangValue owner, LangValue key) {
    int length;
    const char *text = vm_quote(vm, &length), *name = vm_to_string(vm, key)->bytes;
    if (!length) {
        return vm_fail(vm, NULL, "cannot %s `%.60s` of %s", verb, name, lang_kind_name(owner.kind));
    }
    return vm_fail(vm, NULL, "cannot %s `%.60s`: `%.*s` is %s", verb, name, length, text,
                   lang_kind_name(owner.kind));
}

static LangValue get_own(LangVm *vm, LangValue owner, Key key) {
    if (owner.kind == LANG_OBJECT) {
        const Entry *entry = vm_find(as_container(owner), key.name);
        return entry ? entry->value : UNSET;
    }
    if (owner.kind != LANG_ARRAY && owner.kind != LANG_STRING) {
        return UNSET;
    }
    uint32_t length = owner.kind == LANG_ARRAY ? as_container(owner)->count : as_string(owner)->units;
    if (key.index >= length) {
        return key.name == vm->length_key ? lang_number(length) : UNSET;
    }
    return owner.kind == LANG_ARRAY ? as_container(owner)->entries[key.index].value
                                    : vm_substring(vm, as_string(owner), key.index, key.index + 1);
}

static LangValue get_any(LangVm *vm, LangValue owner, Key key) {
    LangValue value = get_own(vm, owner, key);
    if (value.kind != KIND_UNSET || key.index != NO_INDEX) {
        return value;
    }
    return vm_builtin_member(vm, vm_prototype(vm, owner), key.name);
}

LangValue vm_get(LangVm *vm, LangValue owner, LangValue key) {
    if (is_nullish(owner) || owner.kind == LANG_HOST) {
        return fail_access(vm, "read", owner, key);
    }
    Key found = to_key(vm, owner, key);
    LangValue value = get_any(vm, owner, found);
    if (value.kind == KIND_UNSET && owner.kind == LANG_FUNCTION && !vm->failed) {
        if (!as_function(owner)->builtin) {
            return fail_access(vm, "read", owner, key);
        }
        vm_fail_unknown_member(vm, as_function(owner), found.name->bytes,
                               vm_span(vm, vm->sites.items[vm->site].at));
    }
    return or_undefined(value);
}

static void fail_new_property(LangVm *vm, const Container *object, const String *name) {
    vm_fail(vm, NULL, "this object has no `%.60s`, and a script cannot add to an object that the schema uses",
            name->bytes);
    Suggest suggest = {.wanted = name->bytes};
    for (uint32_t i = 0; i < object->count; i++) {
        suggest_offer(&suggest, object->entries[i].key->bytes);
    }
    suggest_mend(&suggest, vm->diags);
}

void vm_set(LangVm *vm, LangValue owner, LangValue key, LangValue value) {
    Key found = to_key(vm, owner, key);
    bool is_element = owner.kind == LANG_ARRAY && found.index != NO_INDEX;
    if (!is_element && owner.kind != LANG_OBJECT &&
        (owner.kind != LANG_ARRAY || found.name != vm->length_key)) {
        fail_access(vm, "set", owner, key);
        return;
    }
    Container *container = as_container(owner);
    if (vm->failed || !vm_will_store(container)) {
        return;
    }
    if (is_element) {
        if (found.index < container->count || vm_resize(container, found.index + 1.0)) {
            container->entries[found.index] = (Entry){.value = value, .site = vm->site};
        }
    } else if (owner.kind == LANG_ARRAY) {
        vm_resize(container, vm_to_number(vm, value));
    } else if (container->cell.pin && !vm_find(container, found.name)) {
        fail_new_property(vm, container, found.name);
    } else {
        vm_define(container, found.name, value, vm->site);
    }
}

bool vm_has(LangVm *vm, LangValue owner, LangValue key) {
    if (!is_container(owner) && owner.kind != LANG_FUNCTION) {
        vm_fail(vm, NULL, "expected an object or an array, not %s", lang_kind_name(owner.kind));
        return false;
    }
    return get_any(vm, owner, to_key(vm, owner, key)).kind != KIND_UNSET;
}

bool vm_has_own(LangVm *vm, LangValue owner, LangValue key) {
    return get_own(vm, owner, to_key(vm, owner, key)).kind != KIND_UNSET;
}

void vm_delete(LangVm *vm, LangValue owner, LangValue key) {
    Key found = to_key(vm, owner, key);
    if (!is_container(owner) || (owner.kind == LANG_ARRAY && found.index == NO_INDEX)) {
        fail_access(vm, "delete", owner, key);
        return;
    }
    Container *container = as_container(owner);
    if (get_own(vm, owner, found).kind == KIND_UNSET || !vm_will_store(container)) {
        return;
    }
    if (owner.kind == LANG_ARRAY) {
        container->entries[found.index].value = UNSET;
    } else if (container->cell.pin) {
        vm_fail(vm, "assign it a value instead",
                "a script cannot delete from an object that the schema uses");
    } else {
        vm_remove(container, vm_find(container, found.name));
    }
}

Container *vm_elements(LangVm *vm, LangValue value) {
    if (value.kind == LANG_ARRAY) {
        return as_container(value);
    }
    Container *array = vm_new_container(vm, LANG_ARRAY, 0);
    if (value.kind != LANG_STRING) {
        const char *mend = NULL;
        if (value.kind == LANG_NUMBER) {
            mend = "`range(n)` counts from 0 to below n";
        } else if (value.kind == LANG_OBJECT) {
            mend = "use `Object.keys`, `Object.values` or `Object.entries`";
        }
        vm_fail(vm, mend, "expected an array to go through, not %s", lang_kind_name(value.kind));
        return array;
    }
    const String *string = as_string(value);
    for (size_t at = 0, length; at < string->length && vm_spend(vm, 4); at += length) {
        vm_code_point(string->bytes + at, &length);
        vm_append(array, cell_value(vm_string(vm, string->bytes + at, length)), vm->site);
    }
    return array;
}

Container *vm_keys(LangVm *vm, LangValue value) {
    Container *keys = vm_new_container(vm, LANG_ARRAY, 0);
    if (value.kind == LANG_OBJECT) {
        Container *object = as_container(value);
        vm_order(object);
        for (uint32_t i = 0; i < object->count; i++) {
            vm_append(keys, cell_value(object->entries[i].key), object->entries[i].site);
        }
    } else if (value.kind == LANG_ARRAY || value.kind == LANG_STRING) {
        uint32_t count = value.kind == LANG_ARRAY ? as_container(value)->count : as_string(value)->units;
        for (uint32_t i = 0; i < count && vm_spend(vm, 20); i++) {
            if (value.kind == LANG_STRING || as_container(value)->entries[i].value.kind != KIND_UNSET) {
                vm_append(keys, cell_value(vm_to_string(vm, lang_number(i))), vm->site);
            }
        }
    } else if (value.kind == LANG_HOST) {
        vm_fail(vm, "name the fields one by one", "cannot list the fields of %s", lang_kind_name(value.kind));
    }
    return keys;
}

void vm_define_all(LangVm *vm, Container *object, LangValue from) {
    const Container *keys = vm_keys(vm, from);
    for (uint32_t i = 0; i < keys->count && vm_spend(vm, 8); i++) {
        const Entry *key = &keys->entries[i];
        vm_define(object, as_string(key->value), vm_get(vm, from, key->value), key->site);
    }
}
