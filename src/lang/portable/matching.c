// What corresponds between two machines that were loaded from versions of one file.
#include "lang/portable/image.h"

bool vm_are_alike(LangValue a, LangValue b) {
    if (a.kind != b.kind) {
        return false;
    }
    switch (a.kind) {
    case LANG_BOOL:
        return a.boolean == b.boolean;
    case LANG_NUMBER:
        return number_bits(a.number) == number_bits(b.number);
    case LANG_HOST:
        return a.host == b.host;
    case LANG_STRING:
        return as_string(a)->length == as_string(b)->length &&
               !memcmp(as_string(a)->bytes, as_string(b)->bytes, as_string(a)->length);
    case LANG_FUNCTION:
        return as_function(a)->builtin == as_function(b)->builtin;
    default:
        return true;
    }
}

Global *vm_global_named(const LangVm *vm, const String *name) {
    const String *own = vm_existing_string(vm, name->bytes, name->length);
    return own && own->global ? &vm->globals.items[own->global - 1] : NULL;
}

Entry *vm_entry_named(const Container *object, const String *key) {
    const String *own = vm_existing_string(object->vm, key->bytes, key->length);
    return own ? vm_find(object, own) : NULL;
}

static uint32_t number_cells(const LangVm *vm) {
    uint32_t count = 0;
    for (Cell *cell = vm->cells; cell; cell = cell->next) {
        cell->number = count++;
    }
    return count;
}

CellPairs vm_cell_pairs(Arena *arena, LangVm *from, LangVm *to) {
    return (CellPairs){.arena = arena,
                       .partners = ARENA_ARRAY(arena, Cell *, number_cells(from)),
                       .is_taken = to ? ARENA_ARRAY(arena, bool, number_cells(to)) : NULL};
}

Cell *vm_partner(const CellPairs *pairs, LangValue from) {
    return pairs->partners[from.cell->number];
}

bool vm_pair_cells(CellPairs *pairs, LangValue from, LangValue to) {
    if (vm_partner(pairs, from) || (pairs->is_taken && pairs->is_taken[to.cell->number])) {
        return false;
    }
    pairs->partners[from.cell->number] = to.cell;
    if (pairs->is_taken) {
        pairs->is_taken[to.cell->number] = true;
    }
    LIST_ADD(pairs->arena, pairs->list, (CellPair){from, to});
    return true;
}

RoutineMatcher vm_routine_matcher(Arena *arena, const LangVm *earlier, const LangVm *later) {
    return (RoutineMatcher){
        earlier, later, ARENA_ARRAY(arena, const Routine *, earlier->routines.count), {0}};
}

static bool closures_agree(RoutineMatcher *matcher, const Routine *a, const Routine *b) {
    bool agree = vm_routines_match(matcher, a, b);
    for (size_t i = 0; agree && i < a->captures.count; i++) {
        agree = a->captures.items[i].from_slot == b->captures.items[i].from_slot &&
                a->captures.items[i].index == b->captures.items[i].index;
    }
    return agree;
}

static bool operands_agree(RoutineMatcher *matcher, const Routine *earlier, const Routine *later,
                           size_t position) {
    int32_t a = earlier->code.items[position].a, b = later->code.items[position].a;
    Op op = (Op)earlier->code.items[position].op;
    if (names_global(op)) {
        return vm_are_alike(cell_value(matcher->earlier->globals.items[a].name),
                            cell_value(matcher->later->globals.items[b].name));
    }
    if (op == OP_CLOSURE) {
        return closures_agree(matcher, matcher->earlier->routines.items[a],
                              matcher->later->routines.items[b]);
    }
    return op == OP_CONSTANT ? vm_are_alike(earlier->constants.items[a], later->constants.items[b]) : a == b;
}

// The first place in the text from this instruction on, else the function's start.
static Extent place_near(const LangVm *vm, const Routine *routine, size_t position) {
    while (position < routine->code.count && !routine->code.items[position].site) {
        position++;
    }
    return position < routine->code.count ? vm->sites.items[routine->code.items[position].site].at
                                          : (Extent){routine->offset, 1};
}

bool vm_routines_match(RoutineMatcher *matcher, const Routine *earlier, const Routine *later) {
    if (matcher->found[earlier->index] == later) {
        return true;
    }
    matcher->difference = (Extent){0};
    size_t same = 0;
    while (same < earlier->code.count && same < later->code.count &&
           earlier->code.items[same].op == later->code.items[same].op &&
           operands_agree(matcher, earlier, later, same)) {
        same++;
    }
    if (same == earlier->code.count && same == later->code.count &&
        earlier->parameter_count == later->parameter_count && earlier->has_rest == later->has_rest &&
        earlier->slot_count == later->slot_count && earlier->captures.count == later->captures.count) {
        matcher->found[earlier->index] = later;
        return true;
    }
    // A function within this one may have given a closer place.
    if (!matcher->difference.length) {
        matcher->difference = place_near(matcher->later, later, same);
    }
    return false;
}

const Routine *vm_matching_routine(RoutineMatcher *matcher, const Routine *earlier) {
    // Most edits leave a function at its index, or a little beyond it.
    size_t count = matcher->later->routines.count;
    for (size_t i = 0; i < count && !matcher->found[earlier->index]; i++) {
        size_t index = (earlier->index + i) % count;
        if (index) {
            vm_routines_match(matcher, earlier, matcher->later->routines.items[index]);
        }
    }
    return matcher->found[earlier->index];
}
