// Arrays and `range`.
#include "lang/vm/vm.h"

#include <math.h>
#include <string.h>

uint32_t vm_position(const NativeCall *call, size_t index, uint32_t length, uint32_t absent) {
    if (argument(call, index).kind == LANG_UNDEFINED) {
        return absent;
    }
    double position = vm_to_whole(call->vm, call->arguments[index]);
    return (uint32_t)(position < 0 ? fmax(position + length, 0) : fmin(position, length));
}

// Rounding can put the quotient just above a whole number, which would let the end itself in.
static double range_length(double start, double end, double step) {
    double length = ceil((end - start) / step), last = start + (length - 1) * step;
    return fmax(length - (step > 0 ? last >= end : last <= end), 0);
}

void vm_range(LangVm *vm, const LangValue arguments[3], LangValue iterator[ITERATOR_SLOTS]) {
    size_t count = 1;
    if (arguments[2].kind != LANG_UNDEFINED) {
        count = 3;
    } else if (arguments[1].kind != LANG_UNDEFINED) {
        count = 2;
    }
    for (size_t i = 0; i < count; i++) {
        double number = arguments[i].number;
        if (arguments[i].kind != LANG_NUMBER) {
            vm_fail(vm, NULL, "`range` takes numbers, not %s", lang_kind_name(arguments[i].kind));
        } else if (!isfinite(number) || (count < 3 && number != trunc(number))) {
            vm_fail(vm, "round it with `Math.floor` or `Math.ceil`", "`range` takes whole numbers, not %s",
                    vm_to_string(vm, arguments[i])->bytes);
        } else if (i == 2 && number == 0) {
            vm_fail(vm, NULL, "the step of a `range` cannot be 0");
        }
    }
    double start = count > 1 ? arguments[0].number : 0, step = count > 2 ? arguments[2].number : 1;
    iterator[ITERATOR_SOURCE] =
        lang_number(vm->failed ? 0 : range_length(start, arguments[count > 1].number, step));
    iterator[ITERATOR_INDEX] = lang_number(0);
    iterator[ITERATOR_START] = lang_number(start);
    iterator[ITERATOR_STEP] = lang_number(step);
}

static LangValue range(const NativeCall *call) {
    LangValue arguments[] = {argument(call, 0), argument(call, 1), argument(call, 2)},
              iterator[ITERATOR_SLOTS];
    vm_range(call->vm, arguments, iterator);
    Container *array = vm_new_container(call->vm, LANG_ARRAY, 0);
    vm_resize(array, iterator[ITERATOR_SOURCE].number);
    for (uint32_t i = 0; i < array->count; i++) {
        double number = iterator[ITERATOR_START].number + i * iterator[ITERATOR_STEP].number;
        array->entries[i] = (Entry){.value = lang_number(number), .site = call->vm->site};
    }
    return cell_value(array);
}

static void append_arguments(Container *array, const NativeCall *call) {
    for (size_t i = 0; i < call->count; i++) {
        vm_append(array, call->arguments[i], call->vm->site);
    }
}

static LangValue construct(const NativeCall *call) {
    Container *array = vm_new_container(call->vm, LANG_ARRAY, 0);
    if (call->count == 1 && call->arguments[0].kind == LANG_NUMBER) {
        vm_resize(array, call->arguments[0].number);
    } else {
        append_arguments(array, call);
    }
    return cell_value(array);
}

static LangValue is_array(const NativeCall *call) {
    return lang_bool(argument(call, 0).kind == LANG_ARRAY);
}

// After a failure, a spare array.
static Container *this_array(const NativeCall *call, bool will_change) {
    if (call->self.kind != LANG_ARRAY) {
        vm_fail(call->vm, "call it as `array.method(...)`", "a method of arrays is called on %s",
                lang_kind_name(call->self.kind));
    } else if (!will_change || vm_will_store(as_container(call->self))) {
        return as_container(call->self);
    }
    return vm_new_container(call->vm, LANG_ARRAY, 0);
}

static LangValue push(const NativeCall *call) {
    Container *array = this_array(call, true);
    append_arguments(array, call);
    return lang_number(array->count);
}

static LangValue pop(const NativeCall *call) {
    Container *array = this_array(call, true);
    return array->count ? or_undefined(array->entries[--array->count].value) : UNDEFINED;
}

static LangValue fill(const NativeCall *call) {
    Container *array = this_array(call, true);
    for (uint32_t i = vm_position(call, 1, array->count, 0),
                  end = vm_position(call, 2, array->count, array->count);
         i < end; i++) {
        array->entries[i] = (Entry){.value = argument(call, 0), .site = call->vm->site};
        call->vm->steps--;
    }
    return call->self;
}

static LangValue copy_of(const Container *array, uint32_t from, uint32_t count) {
    Container *copy = vm_new_container(array->vm, LANG_ARRAY, count);
    memcpy(copy->entries, array->entries + from, count * sizeof(Entry));
    copy->count = count;
    return cell_value(copy);
}

static LangValue slice(const NativeCall *call) {
    const Container *array = this_array(call, false);
    uint32_t from = vm_position(call, 0, array->count, 0),
             to = vm_position(call, 1, array->count, array->count);
    return copy_of(array, from, to > from ? to - from : 0);
}

static LangValue splice(const NativeCall *call) {
    Container *array = this_array(call, true);
    uint32_t from = vm_position(call, 0, array->count, 0), after = array->count - from;
    double asked = call->count == 1 ? after : vm_to_whole(call->vm, argument(call, 1));
    uint32_t removed = (uint32_t)fmin(fmax(asked, 0), after),
             added = call->count > 2 ? (uint32_t)call->count - 2 : 0;
    LangValue result = copy_of(array, from, removed);
    if (vm_splice(array, from, removed, added)) {
        for (uint32_t i = 0; i < added; i++) {
            array->entries[from + i] = (Entry){.value = call->arguments[i + 2], .site = call->vm->site};
        }
    }
    return result;
}

static LangValue reverse(const NativeCall *call) {
    Container *array = this_array(call, true);
    for (uint32_t i = 0; i < array->count / 2; i++) {
        Entry first = array->entries[i];
        array->entries[i] = array->entries[array->count - 1 - i];
        array->entries[array->count - 1 - i] = first;
    }
    vm_spend(call->vm, array->count);
    return call->self;
}

static void flatten(Container *into, const Container *array, double levels, unsigned depth) {
    if (depth > MAX_NESTING) {
        vm_fail(into->vm, NULL, "this array holds itself, or is nested more than %d deep", MAX_NESTING);
    }
    for (uint32_t i = 0; i < array->count && vm_spend(into->vm, 2); i++) {
        Entry entry = array->entries[i];
        if (entry.value.kind == LANG_ARRAY && depth < levels) {
            flatten(into, as_container(entry.value), levels, depth + 1);
        } else if (entry.value.kind != KIND_UNSET) {
            vm_append(into, entry.value, entry.site);
        }
    }
}

static LangValue flat(const NativeCall *call) {
    Container *result = vm_new_container(call->vm, LANG_ARRAY, 0);
    LangValue levels = argument(call, 0);
    flatten(result, this_array(call, false),
            levels.kind == LANG_UNDEFINED ? 1 : vm_to_whole(call->vm, levels), 0);
    return cell_value(result);
}

static LangValue concat(const NativeCall *call) {
    const Container *array = this_array(call, false);
    Container *result = as_container(copy_of(array, 0, array->count));
    for (size_t i = 0; i < call->count; i++) {
        if (call->arguments[i].kind != LANG_ARRAY) {
            vm_append(result, call->arguments[i], call->vm->site);
            continue;
        }
        const Container *more = as_container(call->arguments[i]);
        for (uint32_t k = 0; k < more->count && vm_spend(call->vm, 1); k++) {
            vm_append(result, more->entries[k].value, more->entries[k].site);
        }
    }
    return cell_value(result);
}

static LangValue join(const NativeCall *call) {
    LangVm *vm = call->vm;
    const String *separator = argument(call, 0).kind == LANG_UNDEFINED ? vm_string(vm, ",", 1)
                                                                       : vm_to_string(vm, call->arguments[0]);
    size_t start = vm->text.length;
    vm_add_joined(vm, this_array(call, false), separator, 0);
    return vm_take_text(vm, start);
}

#define METHOD(name, ...)                                                                                    \
    { "Array.prototype." name, .source = __VA_ARGS__ }
// Holes are skipped.
#define PRESENT "if (this[i] !== undefined || i in this) "
#define UPWARDS "for (let i = 0, n = this.length; i < n; i++) "
#define DOWNWARDS "for (let i = this.length - 1; i >= 0; i--) "
#define FROM                                                                                                 \
    "from = Math.trunc(from) || 0; for (let i = Math.max(from < 0 ? from + this.length : from, 0); i < "     \
    "this.length; i++) "
#define REDUCE(loop)                                                                                         \
    "(f, ...start) { let has = start.length, sum = start[0];" loop PRESENT                                   \
    "{ sum = has ? f(sum, this[i], i, this) : this[i]; has = true }"                                         \
    "  if (!has) throw 'reducing an empty array needs a starting value'; return sum }"

const Builtin vm_array_builtins[] = {
    {"range", .native = range},
    {"Array", .native = construct},
    {"Array.isArray", .native = is_array},
    {"Array.of", .source = "(...items) { return items }"},
    {"Array.from", .source = "(items, f) { if (typeof items === 'string') items = [...items];"
                             "  const result = Array(Math.max(Math.trunc(items.length) || 0, 0));"
                             "  for (const i of range(result.length)) result[i] = f ? f(items[i], i) : "
                             "items[i]; return result }"},
    {.name = "Array.prototype"},
    {"Array.prototype.push", .native = push},
    {"Array.prototype.pop", .native = pop},
    {"Array.prototype.fill", .native = fill},
    {"Array.prototype.slice", .native = slice},
    {"Array.prototype.splice", .native = splice},
    {"Array.prototype.reverse", .native = reverse},
    {"Array.prototype.flat", .native = flat},
    {"Array.prototype.concat", .native = concat},
    {"Array.prototype.join", .native = join},
    METHOD("toString", "() { return this.join() }"),
    METHOD("at", "(i) { i = Math.trunc(i) || 0; return this[i < 0 ? i + this.length : i] }"),
    METHOD("shift", "() { return this.splice(0, 1)[0] }"),
    METHOD("unshift", "(...items) { this.splice(0, 0, ...items); return this.length }"),
    METHOD("keys", "() { return range(this.length) }"),
    METHOD("values", "() { return [...this] }"),
    METHOD("entries", "() { const result = [];" UPWARDS "result.push([i, this[i]]); return result }"),
    METHOD("forEach", "(f) {" UPWARDS PRESENT "f(this[i], i, this) }"),
    METHOD("map", "(f) { const result = Array(this.length);" UPWARDS PRESENT
                  "result[i] = f(this[i], i, this); return result }"),
    METHOD("flatMap", "(f) { return this.map(f).flat() }"),
    METHOD("filter", "(f) { const result = [];" UPWARDS PRESENT
                     "{ const x = this[i]; if (f(x, i, this)) result.push(x) } return result }"),
    METHOD("some", "(f) {" UPWARDS PRESENT "if (f(this[i], i, this)) return true; return false }"),
    METHOD("every", "(f) {" UPWARDS PRESENT "if (!f(this[i], i, this)) return false; return true }"),
    METHOD("find", "(f) {" UPWARDS "{ const x = this[i]; if (f(x, i, this)) return x } }"),
    METHOD("findLast", "(f) {" DOWNWARDS "{ const x = this[i]; if (f(x, i, this)) return x } }"),
    METHOD("findIndex", "(f) {" UPWARDS "if (f(this[i], i, this)) return i; return -1 }"),
    METHOD("findLastIndex", "(f) {" DOWNWARDS "if (f(this[i], i, this)) return i; return -1 }"),
    METHOD("reduce", REDUCE(UPWARDS)),
    METHOD("reduceRight", REDUCE(DOWNWARDS)),
    METHOD("indexOf", "(x, from) {" FROM "if (this[i] === x && i in this) return i; return -1 }"),
    METHOD("lastIndexOf",
           "(x, end = -1) { end = Math.trunc(end) || 0; if (end < 0) end += this.length;" DOWNWARDS
           "if (i <= end && this[i] === x && i in this) return i; return -1 }"),
    METHOD("includes", "(x, from) {" FROM
                       "if (this[i] === x || x !== x && this[i] !== this[i]) return true; return false }"),
    METHOD("toReversed", "() { return [...this].reverse() }"),
    METHOD("toSorted", "(f) { return [...this].sort(f) }"),
    // A stable merge sort. Undefined values go last, and holes after them.
    METHOD("sort", "(f) { let a = [], b = [], present = 0; const length = this.length;" UPWARDS PRESENT
                   "{ present++; if (this[i] !== undefined) a.push(this[i]) }"
                   "  for (let width = 1, n = a.length; width < n; width *= 2, [a, b] = [b, a])"
                   "    for (let k = 0; k < n;) { let i = k, j = Math.min(k + width, n); const middle = j, "
                   "end = Math.min(j + width, n);"
                   "      while (k < end) b[k++] = i === middle || j < end && (f ? f(a[j], a[i]) < 0 : '' + "
                   "a[j] < '' + a[i]) ? a[j++] : a[i++] }"
                   "  for (const i of range(length)) if (i < present) this[i] = a[i]; else delete this[i]; "
                   "return this }"),
    {0},
};
