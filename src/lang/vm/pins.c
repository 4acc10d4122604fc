// Values that the host keeps, and whether scripts have stored into them.
#include "lang/vm/vm.h"

void vm_inspect_pin(LangVm *vm, Pin *pin) {
    vm->visit++;
    vm->pending.count = 0;
    if (is_container(pin->value)) {
        vm_reach(vm, pin->value);
    }
    for (size_t i = 0; i < vm->pending.count; i++) {
        Container *container = (Container *)vm->pending.items[i];
        container->watched = true;
        vm->steps -= container->count;
        pin->stored |= container->stored_at > pin->seen_at;
        for (uint32_t k = 0; k < container->count; k++) {
            if (is_container(container->entries[k].value)) {
                vm_reach(vm, container->entries[k].value);
            }
        }
    }
    pin->seen_at = vm->store_clock;
}

LangPin lang_pin(LangVm *vm, LangValue value) {
    bool has_identity = is_container(value) || value.kind == LANG_FUNCTION;
    if (has_identity && value.cell->pin) {
        return value.cell->pin;
    }
    LIST_ADD(&vm->arena, vm->pins, (Pin){.value = value, .seen_at = vm->store_clock});
    if (has_identity) {
        value.cell->pin = (LangPin)vm->pins.count;
    }
    vm_inspect_pin(vm, &vm->pins.items[vm->pins.count - 1]);
    return (LangPin)vm->pins.count;
}

LangValue lang_pinned(const LangVm *vm, LangPin pin) {
    return pin ? vm->pins.items[pin - 1].value : UNDEFINED;
}

bool lang_take_stored(LangVm *vm, LangPin pin) {
    if (!pin) {
        return false;
    }
    Pin *kept = &vm->pins.items[pin - 1];
    if (kept->seen_at < vm->watched_store_at) {
        vm_inspect_pin(vm, kept);
    }
    bool stored = kept->stored;
    kept->stored = false;
    return stored;
}
