// Finds and names what an edit of the file has changed.
#include "lang/portable/image.h"

// The two arguments by which a Map takes an address as its key.
#define ADDRESS_KEY(pointer) &(uintptr_t){(uintptr_t)(pointer)}, sizeof(uintptr_t)

// Two values that should be equal, and the way to them: a name, or a key or index of the parent.
typedef struct Step {
    LangValue earlier, later;
    const struct Step *parent;
    const char *key;
    uint32_t index;
    Span at;
} Step;

struct LangComparison {
    Arena *arena;
    const LangNamed *earlier, *later;
    RoutineMatcher matcher;
    CellPairs seen;
    Map only;          // from an object to its one key that counts, or to ""
    Map ignored;       // by the address of the entry
    bool *is_followed; // by routine
    LIST(Step *) steps;
};

enum { MOST_STEPS_NAMED = 12, MOST_LETTERS_QUOTED = 60 };

LangComparison *lang_comparison(Arena *arena, const LangNamed *earlier, const LangNamed *later) {
    LangComparison *comparison = ARENA_NEW(arena, LangComparison);
    *comparison = (LangComparison){.arena = arena,
                                   .earlier = earlier,
                                   .later = later,
                                   .matcher = vm_routine_matcher(arena, earlier->vm, later->vm),
                                   .seen = vm_cell_pairs(arena, earlier->vm, later->vm),
                                   .only.arena = arena,
                                   .ignored.arena = arena,
                                   .is_followed = ARENA_ARRAY(arena, bool, earlier->vm->routines.count)};
    return comparison;
}

void lang_compare_only(LangComparison *comparison, LangValue object, const char *key) {
    if (object.kind == LANG_OBJECT) {
        map_put(&comparison->only, ADDRESS_KEY(object.cell), arena_string(comparison->arena, key ? key : ""));
    }
}

void lang_compare_ignore(LangComparison *comparison, LangValue object, const char *key) {
    // Ordering is all that could move the entry.
    vm_order(as_container(object));
    const String *name = vm_existing_string(comparison->earlier->vm, key, strlen(key));
    Entry *entry = name ? vm_find(as_container(object), name) : NULL;
    map_put(&comparison->ignored, ADDRESS_KEY(entry), entry);
}

static void add_step(LangComparison *comparison, Step step) {
    if (!has_state(step.earlier) && step.earlier.kind != LANG_HOST &&
        vm_are_alike(step.earlier, step.later)) {
        return;
    }
    Step *added = ARENA_NEW(comparison->arena, Step);
    *added = step;
    LIST_ADD(comparison->arena, comparison->steps, added);
}

static void name_step(Text *out, const Step *step, int room) {
    if (step->parent && room) {
        name_step(out, step->parent, room - 1);
    }
    if (step->key) {
        text_addf(out, "%s%s", step->parent ? "." : "", step->key);
    } else {
        text_addf(out, "[%u]", step->index);
    }
}

static void describe(Text *out, const LangNamed *machine, LangValue value) {
    if (value.kind == LANG_NUMBER) {
        text_add_number(out, value.number);
    } else if (value.kind == LANG_BOOL) {
        text_add(out, value.boolean ? "true" : "false");
    } else if (value.kind == LANG_STRING && as_string(value)->length <= MOST_LETTERS_QUOTED) {
        text_add_json_string(out, lang_string(value));
    } else if (value.kind == LANG_ARRAY) {
        text_addf(out, "an array of %zu", lang_count(value));
    } else if (value.kind == LANG_HOST) {
        text_add(out, machine->spell(machine->context, value.host));
    } else {
        text_add(out, value.kind == LANG_UNDEFINED || value.kind > LANG_HOST ? "absent"
                                                                             : lang_kind_name(value.kind));
    }
}

static LangObstacle differs(const LangComparison *comparison, const Step *step) {
    Arena *arena = comparison->arena;
    Text name = {.arena = arena}, before = {.arena = arena}, now = {.arena = arena};
    name_step(&name, step, MOST_STEPS_NAMED);
    describe(&before, comparison->earlier, step->earlier);
    describe(&now, comparison->later, step->later);
    if (strcmp(text_string(&before), text_string(&now)) != 0) {
        return (LangObstacle){
            arena_format(arena, "`%s` was %s, and is now %s", name.bytes, before.bytes, now.bytes), step->at};
    }
    const char *part = step->earlier.kind == LANG_FUNCTION ? "the code of " : "";
    return (LangObstacle){arena_format(arena, "%s`%s` has changed", part, name.bytes), step->at};
}

static Span place_of(const LangVm *vm, uint32_t site, Span otherwise) {
    return site ? vm_span(vm, vm->sites.items[site].at) : otherwise;
}

static void follow_entry(LangComparison *comparison, const Step *step, const Entry *earlier,
                         const Entry *later, uint32_t index) {
    const String *key = (earlier ? earlier : later)->key;
    add_step(comparison, (Step){earlier ? earlier->value : UNSET, later ? later->value : UNSET, step,
                                key ? key->bytes : NULL, index,
                                place_of(comparison->later->vm, later ? later->site : 0, step->at)});
}

static void follow_object(LangComparison *comparison, const Step *step, const char *only) {
    Container *earlier = as_container(step->earlier), *later = as_container(step->later);
    vm_order(earlier);
    vm_order(later);
    for (uint32_t i = 0; i < earlier->count; i++) {
        const Entry *entry = &earlier->entries[i];
        if ((!only || !strcmp(only, entry->key->bytes)) &&
            !map_get(&comparison->ignored, ADDRESS_KEY(entry))) {
            follow_entry(comparison, step, entry, vm_entry_named(later, entry->key), i);
        }
    }
    for (uint32_t i = 0; !only && !later->cell.pin && i < later->count; i++) {
        if (!vm_entry_named(earlier, later->entries[i].key)) {
            follow_entry(comparison, step, NULL, &later->entries[i], i);
        }
    }
}

// To each top-level name that the routine uses, or any function within it.
static void follow_globals(LangComparison *comparison, const Routine *routine, Span at) {
    const LangVm *vm = comparison->earlier->vm, *later_vm = comparison->later->vm;
    if (comparison->is_followed[routine->index]) {
        return;
    }
    comparison->is_followed[routine->index] = true;
    for (size_t i = 0; i < routine->code.count; i++) {
        const Instruction *instruction = &routine->code.items[i];
        if (instruction->op == OP_CLOSURE) {
            follow_globals(comparison, vm->routines.items[instruction->a], at);
        } else if (names_global((Op)instruction->op)) {
            const Global *earlier = &vm->globals.items[instruction->a];
            const Global *later = vm_global_named(later_vm, earlier->name);
            add_step(comparison, (Step){earlier->value, later->value, .key = earlier->name->bytes,
                                        .at = place_of(later_vm, later->site, at)});
        }
    }
}

static bool follow_function(LangComparison *comparison, Step *step) {
    const Function *earlier = as_function(step->earlier), *later = as_function(step->later);
    if (!vm_routines_match(&comparison->matcher, earlier->routine, later->routine)) {
        step->at = vm_span(comparison->later->vm, comparison->matcher.difference);
        return false;
    }
    for (size_t i = 0; i < earlier->routine->captures.count; i++) {
        add_step(comparison, (Step){earlier->captures[i]->value, later->captures[i]->value,
                                    .key = earlier->routine->captures.items[i].name, .at = step->at});
    }
    follow_globals(comparison, earlier->routine, step->at);
    return true;
}

// False if the two differ in themselves. What they lead to is added to the steps.
static bool follow(LangComparison *comparison, Step *step, bool is_first) {
    LangValue earlier = step->earlier, later = step->later;
    if (earlier.kind == LANG_HOST && later.kind == LANG_HOST) {
        return !strcmp(comparison->earlier->spell(comparison->earlier->context, earlier.host),
                       comparison->later->spell(comparison->later->context, later.host));
    }
    if (earlier.kind != later.kind || !has_state(earlier) || !has_state(later)) {
        return false;
    }
    const char *only = is_first ? NULL : map_get(&comparison->only, ADDRESS_KEY(earlier.cell));
    if (only && !*only) {
        return true;
    }
    if (!vm_pair_cells(&comparison->seen, earlier, later)) {
        return vm_partner(&comparison->seen, earlier) == later.cell;
    }
    if (earlier.kind == LANG_FUNCTION) {
        return follow_function(comparison, step);
    }
    if (earlier.kind == LANG_OBJECT) {
        follow_object(comparison, step, only);
        return true;
    }
    bool fits = lang_count(earlier) == lang_count(later);
    for (uint32_t i = 0; fits && i < as_container(earlier)->count; i++) {
        follow_entry(comparison, step, &as_container(earlier)->entries[i], &as_container(later)->entries[i],
                     i);
    }
    return fits;
}

LangObstacle lang_compare(LangComparison *comparison, const char *name, LangValue earlier, LangEntry later) {
    comparison->steps.count = 0;
    add_step(comparison, (Step){earlier, later.value, .key = name, .at = later.key_at});
    for (size_t i = 0; i < comparison->steps.count; i++) {
        Step *step = comparison->steps.items[i];
        if (!follow(comparison, step, i == 0)) {
            return differs(comparison, step);
        }
    }
    return (LangObstacle){0};
}
