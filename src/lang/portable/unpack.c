// Carries a packed run's changes into a machine that may be of an edited file.
//
// There are three sets of cells: the `saved` ones, the `first` ones that the same text makes as it loads, and
// the `later` machine's. A saved cell that has a first one, and through it a later one, is merged into that:
// only what the run changed is stored. Any other is copied. Which cells are paired therefore decides only
// which edits are kept, and never what the run's own values are.
#include "lang/portable/image.h"

typedef struct Merger {
    Arena *arena;
    const LangNamed *earlier, *later;
    Image image;
    RoutineMatcher matcher;
    CellPairs to_first, to_later, copies;
    LangObstacle obstacle;
} Merger;

typedef void Pairer(Merger *merger, LangValue from, LangValue to);

// Where a later version of the function keeps that capture; past its last if it has none.
static size_t capture_in(Merger *merger, const Routine *earlier, size_t index, const Routine *later) {
    if (earlier == later || vm_routines_match(&merger->matcher, earlier, later)) {
        return index;
    }
    size_t found = 0;
    while (found < later->captures.count &&
           strcmp(later->captures.items[found].name, earlier->captures.items[index].name) != 0) {
        found++;
    }
    return found;
}

// The entry that corresponds to one of another container's, or NULL.
static Entry *entry_in(const Container *container, const Entry *entry, uint32_t index) {
    if (entry->key) {
        return vm_entry_named(container, entry->key);
    }
    return index < container->count ? &container->entries[index] : NULL;
}

static void pair_within(Merger *merger, CellPair pair, Pairer *pair_up) {
    if (pair.from.kind == KIND_BOX) {
        pair_up(merger, as_box(pair.from)->value, as_box(pair.to)->value);
    } else if (pair.from.kind == LANG_FUNCTION) {
        const Function *from = as_function(pair.from), *to = as_function(pair.to);
        for (size_t i = 0; i < from->routine->captures.count; i++) {
            size_t index = capture_in(merger, from->routine, i, to->routine);
            if (index < to->routine->captures.count) {
                pair_up(merger, cell_value(from->captures[i]), cell_value(to->captures[index]));
            }
        }
    } else {
        vm_order(as_container(pair.from));
        for (uint32_t i = 0; i < as_container(pair.from)->count; i++) {
            const Entry *from = &as_container(pair.from)->entries[i],
                        *to = entry_in(as_container(pair.to), from, i);
            pair_up(merger, from->value, to ? to->value : UNDEFINED);
        }
    }
}

static bool are_of_a_kind(LangValue a, LangValue b) {
    return a.kind == b.kind && has_state(a) && has_state(b);
}

// Merging stores values, and removes and reorders nothing.
static bool have_one_shape(Container *saved, Container *first) {
    vm_order(saved);
    vm_order(first);
    bool same = saved->count == first->count && saved->is_vector == first->is_vector &&
                saved->frozen >= first->frozen;
    for (uint32_t i = 0; same && i < saved->count; i++) {
        same = saved->entries[i].key == first->entries[i].key;
    }
    return same;
}

static void pair_with_first(Merger *merger, LangValue saved, LangValue first) {
    if (!are_of_a_kind(saved, first) || vm_partner(&merger->to_first, saved) ||
        (saved.kind == LANG_FUNCTION && as_function(saved)->routine != as_function(first)->routine)) {
        return;
    }
    // Only the host can add to a pinned object, and nobody can take from one.
    if (!is_container(saved) || (first.kind == LANG_OBJECT && first.cell->pin) ||
        have_one_shape(as_container(saved), as_container(first))) {
        vm_pair_cells(&merger->to_first, saved, first);
    }
}

static void pair_with_later(Merger *merger, LangValue first, LangValue later) {
    if (are_of_a_kind(first, later)) {
        vm_pair_cells(&merger->to_later, first, later);
    }
}

static LangValue value_named(const Container *object, const char *name) {
    LangEntry entry;
    return lang_find(cell_value((void *)object), name, &entry) ? entry.value : UNDEFINED;
}

// Roles come first, since the host must find the run's values in the cells that it holds.
static void pair_roots(Merger *merger) {
    const LangVm *earlier = merger->earlier->vm, *later = merger->later->vm;
    Map later_roles = {.arena = merger->arena};
    for (size_t i = 0; i < merger->later->roles.count; i++) {
        LangRole *role = &merger->later->roles.items[i];
        map_put(&later_roles, role->name, strlen(role->name), role);
    }
    for (size_t i = 0; i < merger->earlier->roles.count; i++) {
        const LangRole *role = &merger->earlier->roles.items[i];
        const LangRole *namesake = map_get(&later_roles, role->name, strlen(role->name));
        LangValue first = lang_pinned(earlier, role->pin);
        pair_with_first(merger, value_named(merger->image.roles, role->name), first);
        pair_with_later(merger, first, namesake ? lang_pinned(later, namesake->pin) : UNDEFINED);
    }
    for (size_t i = 0; i < earlier->top_level.count; i++) {
        const Global *first = &earlier->globals.items[earlier->top_level.items[i]];
        const Global *namesake = vm_global_named(later, first->name);
        pair_with_first(merger, value_named(merger->image.globals, first->name->bytes), first->value);
        pair_with_later(merger, first->value, namesake ? namesake->value : UNDEFINED);
    }
}

static void pair_everything(Merger *merger) {
    pair_roots(merger);
    for (size_t i = 0; i < merger->to_first.list.count; i++) {
        pair_within(merger, merger->to_first.list.items[i], pair_with_first);
    }
    for (size_t i = 0; i < merger->to_later.list.count; i++) {
        pair_within(merger, merger->to_later.list.items[i], pair_with_later);
    }
}

static LangValue miss_function(Merger *merger, const Routine *routine) {
    Position place = span_position((Span){merger->earlier->vm->source, routine->offset, 1});
    merger->obstacle.text =
        arena_format(merger->arena,
                     "the run holds the function that was at line %u, and its code has changed", place.line);
    return UNDEFINED;
}

static LangValue carry_host_value(Merger *merger, uint64_t id) {
    const char *name = merger->earlier->spell(merger->earlier->context, id);
    if (!merger->later->find(merger->later->context, name, &id)) {
        merger->obstacle.text = arena_format(merger->arena, "the run holds the %s, which is gone", name);
    }
    return lang_host(id);
}

// Empty, until fill_copy comes to it.
static LangValue new_copy(Merger *merger, LangValue saved) {
    LangVm *vm = merger->later->vm;
    if (is_container(saved)) {
        return cell_value(vm_new_container(vm, saved.kind, as_container(saved)->count));
    }
    if (saved.kind == KIND_BOX) {
        return cell_value(vm_new_cell(vm, KIND_BOX, sizeof(Box)));
    }
    const Routine *routine = vm_matching_routine(&merger->matcher, as_function(saved)->routine);
    return routine ? cell_value(vm_new_function(vm, routine))
                   : miss_function(merger, as_function(saved)->routine);
}

static String *carry_string(const Merger *merger, const String *string) {
    return vm_string(merger->later->vm, string->bytes, string->length);
}

// The later machine's value for a saved one.
static LangValue carry(Merger *merger, LangValue saved) {
    if (saved.kind == LANG_STRING) {
        return cell_value(carry_string(merger, as_string(saved)));
    }
    if (saved.kind == LANG_HOST) {
        return carry_host_value(merger, saved.host);
    }
    if (!has_state(saved)) {
        return saved.kind == LANG_FUNCTION ? vm_builtin(merger->later->vm, as_function(saved)->builtin->name)
                                           : saved;
    }
    Cell *first = vm_partner(&merger->to_first, saved);
    Cell *known = first ? vm_partner(&merger->to_later, cell_value(first)) : NULL;
    known = known ? known : vm_partner(&merger->copies, saved);
    if (known) {
        return cell_value(known);
    }
    LangValue copy = merger->obstacle.text ? UNDEFINED : new_copy(merger, saved);
    if (has_state(copy)) {
        vm_pair_cells(&merger->copies, saved, copy);
    }
    return copy;
}

static void fill_copy(Merger *merger, LangValue saved, LangValue copy) {
    if (saved.kind == KIND_BOX) {
        as_box(copy)->value = carry(merger, as_box(saved)->value);
        return;
    }
    if (saved.kind == LANG_FUNCTION) {
        for (size_t i = 0; i < as_function(saved)->routine->captures.count; i++) {
            as_function(copy)->captures[i] =
                as_box(carry(merger, cell_value(as_function(saved)->captures[i])));
        }
        return;
    }
    for (uint32_t i = 0; i < as_container(saved)->count; i++) {
        const Entry *entry = &as_container(saved)->entries[i];
        if (entry->key) {
            vm_define(as_container(copy), carry_string(merger, entry->key), carry(merger, entry->value), 0);
        } else {
            vm_append(as_container(copy), carry(merger, entry->value), 0);
        }
    }
    as_container(copy)->frozen = as_container(saved)->frozen;
    as_container(copy)->is_vector = as_container(saved)->is_vector;
}

static bool is_unchanged(const Merger *merger, LangValue saved, LangValue first) {
    if (has_state(saved)) {
        return has_state(first) && vm_partner(&merger->to_first, saved) == first.cell;
    }
    return vm_are_alike(saved, first);
}

static void merge_value(Merger *merger, LangValue saved, LangValue first, LangValue *later) {
    if (!is_unchanged(merger, saved, first)) {
        *later = carry(merger, saved);
    }
}

static void merge_container(Merger *merger, const Container *saved, const Container *first,
                            Container *later) {
    for (uint32_t i = 0; i < saved->count; i++) {
        const Entry *entry = &saved->entries[i], *before = entry_in(first, entry, i);
        Entry *place = entry_in(later, entry, i);
        if (place) {
            merge_value(merger, entry->value, before ? before->value : UNSET, &place->value);
        } else if (!before) {
            vm_define(later, carry_string(merger, entry->key), carry(merger, entry->value), 0);
        }
    }
    later->frozen |= saved->frozen && !first->frozen;
}

static void merge_function(Merger *merger, const Function *saved, const Function *first, Function *later) {
    for (size_t i = 0; i < saved->routine->captures.count; i++) {
        size_t index = capture_in(merger, saved->routine, i, later->routine);
        LangValue box = cell_value(saved->captures[i]);
        if (index < later->routine->captures.count &&
            !is_unchanged(merger, box, cell_value(first->captures[i]))) {
            later->captures[index] = as_box(carry(merger, box));
        }
    }
}

static void merge_cell(Merger *merger, LangValue saved, LangValue first) {
    Cell *later = vm_partner(&merger->to_later, first);
    if (!later) {
        return;
    }
    if (is_container(saved)) {
        merge_container(merger, as_container(saved), as_container(first), (Container *)later);
    } else if (saved.kind == LANG_FUNCTION) {
        merge_function(merger, as_function(saved), as_function(first), (Function *)later);
    } else {
        merge_value(merger, as_box(saved)->value, as_box(first)->value, &((Box *)later)->value);
    }
}

static void merge_globals(Merger *merger) {
    const Container *globals = merger->image.globals;
    for (uint32_t i = 0; i < globals->count; i++) {
        const Entry *saved = &globals->entries[i];
        const Global *first = vm_global_named(merger->earlier->vm, saved->key);
        Global *later = vm_global_named(merger->later->vm, saved->key);
        if (first && later && later->declared) {
            merge_value(merger, saved->value, first->value, &later->value);
        }
    }
}

// RoutineMatcher have the same instructions and slots, so a frame keeps its position and its layout.
static void carry_frame(Merger *merger, const ImageFrame *saved, Thread *thread) {
    LangVm *vm = merger->later->vm;
    const Routine *earlier = saved->function->routine;
    LangValue function = carry(merger, cell_value(saved->function));
    if (merger->obstacle.text) {
        return;
    }
    const Routine *routine = vm_routine(vm, as_function(function));
    if (!saved->function->builtin && !vm_routines_match(&merger->matcher, earlier, routine)) {
        miss_function(merger, earlier);
        return;
    }
    vm_reserve(vm, thread, (size_t)thread->top + routine->stack_size);
    const Frame *caller = &thread->frames[thread->depth - 1];
    uint32_t site = caller->next[-1].site ? caller->next[-1].site : caller->site;
    thread->frames[thread->depth++] =
        (Frame){as_function(function), routine->code.items + saved->pause->position, thread->top, site};
    for (uint32_t i = 0; i < routine->slot_count + saved->pause->operands; i++) {
        thread->stack[thread->top++] = carry(merger, saved->values[i]);
    }
}

static void carry_thread(Merger *merger) {
    LangVm *vm = merger->later->vm;
    if (!merger->image.frame_count) {
        return;
    }
    // The machine's own first frame has made its call, whose operands are now the second frame's.
    Thread *thread = &vm->threads[0];
    lang_start(vm, 0, UNDEFINED, NULL, 0);
    thread->frames[0].next++;
    thread->top = 0;
    for (uint32_t i = 0; i < merger->image.frame_count && !merger->obstacle.text; i++) {
        carry_frame(merger, &merger->image.frames[i], thread);
    }
}

LangObstacle lang_unpack(Arena *arena, const LangNamed *earlier, const LangNamed *later, const void *bytes,
                         size_t size) {
    Merger merger = {.arena = arena,
                     .earlier = earlier,
                     .later = later,
                     .matcher = vm_routine_matcher(arena, earlier->vm, later->vm)};
    if (!vm_read_image(arena, earlier, (Wire){.at = bytes, .end = (const unsigned char *)bytes + size},
                       &merger.image)) {
        return (LangObstacle){.text = "it is damaged: its script's state does not fit its schema"};
    }
    merger.to_first = vm_cell_pairs(arena, earlier->vm, earlier->vm);
    merger.to_later = vm_cell_pairs(arena, earlier->vm, later->vm);
    merger.copies = vm_cell_pairs(arena, earlier->vm, NULL);
    pair_everything(&merger);
    merge_globals(&merger);
    for (size_t i = 0; i < merger.to_first.list.count; i++) {
        merge_cell(&merger, merger.to_first.list.items[i].from, merger.to_first.list.items[i].to);
    }
    carry_thread(&merger);
    for (size_t i = 0; i < merger.copies.list.count; i++) {
        fill_copy(&merger, merger.copies.list.items[i].from, merger.copies.list.items[i].to);
    }
    LangVm *vm = later->vm;
    vm->random = merger.image.random;
    for (size_t i = 0; i < vm->pins.count; i++) {
        vm_inspect_pin(vm, &vm->pins.items[i]);
    }
    return merger.obstacle;
}
