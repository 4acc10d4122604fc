// The machine as its host sees it. javascript.test.mjs checks what programs compute.
#include "base/map.h"
#include "lang/portable.h"
#include "support/check.h"

#include <string.h>

enum { EMIT = 1, DEVICE };

typedef struct Rig {
    Heap heap;
    Arena arena;
    Diags diags;
    LangVm *vm;
    Text log;
    bool quiet, ready;
} Rig;

static LangOutcome emit(void *context, uint64_t id, const LangArgument *arguments, size_t count, Span at,
                        LangValue *result) {
    Rig *rig = context;
    (void)id, (void)at, (void)result;
    for (size_t i = 0; i < count && !rig->quiet; i++) {
        LangValue value = arguments[i].value;
        if (value.kind == LANG_NUMBER) {
            text_addf(&rig->log, "%g ", value.number);
        } else {
            text_addf(&rig->log, "%s ",
                      arguments[i].spelling ? arguments[i].spelling : lang_kind_name(value.kind));
        }
    }
    return LANG_DONE;
}

// Answers 7, every second time that it is asked.
static LangOutcome get(void *context, uint64_t id, LangValue key, Span at, LangValue *result) {
    Rig *rig = context;
    (void)id, (void)key, (void)at;
    *result = lang_number(7);
    rig->ready = !rig->ready;
    return rig->ready ? LANG_BLOCKED : LANG_DONE;
}

static LangOutcome set(void *context, uint64_t id, LangValue key, LangValue value, Span at) {
    (void)key;
    return emit(context, id, &(LangArgument){.value = value}, 1, at, NULL);
}

static void check_call(void *context, uint64_t id, const LangArgument *arguments, size_t count, Span at) {
    emit(context, id, arguments, count, at, NULL);
}

static bool load_checking(Rig *rig, const char *text, bool checks) {
    *rig = (Rig){.arena.heap = &rig->heap, .diags.arena = &rig->arena, .log.arena = &rig->arena};
    rig->vm = lang_create(&rig->heap, &rig->diags);
    if (!lang_load(rig->vm, source_create(&rig->arena, "schema.ts", text, strlen(text), &rig->diags))) {
        return false;
    }
    lang_define(rig->vm, "emit", lang_host(EMIT));
    lang_define(rig->vm, "Device", lang_host(DEVICE));
    return lang_link(rig->vm, &(LangHost){rig, emit, get, set, checks ? check_call : NULL, NULL});
}

static bool load(Rig *rig, const char *text) {
    return load_checking(rig, text, false);
}

static LangValue named(Rig *rig, const char *name) {
    LangEntry entry = {0};
    assert_true(lang_top_level(rig->vm, name, &entry));
    return entry.value;
}

static void start(Rig *rig, unsigned thread, const char *name) {
    lang_start(rig->vm, thread, named(rig, name), NULL, 0);
}

// Logs `|` for a yield and `?` for a wait.
static LangOutcome finish(Rig *rig, unsigned thread) {
    LangOutcome outcome;
    while ((outcome = lang_resume(rig->vm, thread)) == LANG_YIELDED || outcome == LANG_BLOCKED) {
        text_add(&rig->log, rig->quiet ? "" : outcome == LANG_YIELDED ? "| " : "? ");
    }
    return outcome;
}

static void expect_log(const char *text, const char *log) {
    Rig rig;
    assert_true(load(&rig, text));
    start(&rig, 0, "f");
    assert_int_equal(finish(&rig, 0), LANG_DONE);
    assert_string_equal(text_string(&rig.log), log);
    heap_release(&rig.heap);
}

static void expect_error(const char *text, const char *part) {
    Rig rig;
    if (load(&rig, text)) {
        start(&rig, 0, "f");
        assert_int_equal(finish(&rig, 0), LANG_FAILED);
    }
    Text all = {.arena = &rig.arena};
    for (size_t i = 0; i < rig.diags.list.count; i++) {
        const Diag *diag = &rig.diags.list.items[i];
        text_addf(&all, "%u:%u %s; %s\n", diag->line, diag->column, diag->message,
                  diag->mend ? diag->mend : "");
    }
    assert_contains(text_string(&all), part);
    heap_release(&rig.heap);
}

static void yields_and_waits_at_any_depth(void **state) {
    (void)state;
    expect_log("const f = () => [1, 2].forEach(x => { emit(x + Device.x); yield })", "? 8 | ? 9 | ");
    expect_log("function* g(n) { yield; return n } function* f() { emit(1 + (yield* g(2))) }", "| 3 ");
    expect_log("const f = () => { Device.x += 1; const {y} = Device; emit(...[y, 2]) }", "? 8 ? 7 2 ");
    expect_log(
        "const f = () => { for (const i of range(5, 0, -2)) emit(i); emit(...range(1, 3), ...range(-1)) }",
        "5 3 1 1 2 ");
    // The quotients round to just above 3 and 7.
    expect_log("const f = () => emit(range(1, 1.3, 0.1).length, range(0, -2.1, -0.3).length)", "3 7 ");
}

static void accepts_the_looser_dialect(void **state) {
    (void)state;
    expect_log("import {A} from './a'; const o = {a: 1 b: [{c: 2} {c: 3}]} const N = 1\n"
               "export const f = () => { N = (N + 1); emit(o.a, o.b[1].c, N) }",
               "1 3 2 ");
    expect_log("const step = () => 0, f = () => emit(step, Device)", "step Device ");
}

static void threads_share_globals(void **state) {
    (void)state;
    Rig rig;
    assert_true(load(&rig, "let n = 1; const f = () => { emit(n); yield; emit(n) }, g = x => { n = x }"));
    start(&rig, 0, "f");
    assert_int_equal(lang_resume(rig.vm, 0), LANG_YIELDED);
    assert_int_equal(span_position(lang_resting_place(rig.vm, 0)).column, 39);
    lang_start(rig.vm, 1, named(&rig, "g"), (LangValue[]){lang_number(5)}, 1);
    assert_int_equal(finish(&rig, 1), LANG_DONE);
    assert_int_equal(finish(&rig, 0), LANG_DONE);
    assert_string_equal(text_string(&rig.log), "1 5 ");
    heap_release(&rig.heap);
}

static void linking_shows_known_arguments(void **state) {
    (void)state;
    Rig rig;
    assert_true(
        load_checking(&rig, "const N = 4; let m = 1; const f = k => emit(N, m++, m, k, -2, {a: 1})", true));
    assert_string_equal(text_string(&rig.log), "4 undefined m k -2 an object ");
    heap_release(&rig.heap);
}

static void pins_see_only_their_own_stores(void **state) {
    (void)state;
    Rig rig;
    assert_true(load(
        &rig,
        "const a = {x: 0, v: [0]}, b = {x: 0}, both = {a, b};"
        "const f = () => { a.x = 1; yield; a.v = [1]; yield; a.v[0]++; yield; b.x = 1; yield; a.y = 1 }"));
    lang_pin(rig.vm, named(&rig, "both"));
    LangPin a = lang_pin(rig.vm, named(&rig, "a")), b = lang_pin(rig.vm, named(&rig, "b"));
    assert_int_equal(lang_pin(rig.vm, named(&rig, "a")), a);
    start(&rig, 0, "f");
    for (int i = 0; i < 4; i++) {
        lang_put(rig.vm, lang_pinned(rig.vm, b), "x", lang_number(i));
        assert_int_equal(lang_resume(rig.vm, 0), LANG_YIELDED);
        assert_int_equal(lang_take_stored(rig.vm, a), i < 3);
        assert_int_equal(lang_take_stored(rig.vm, b), i == 3);
        assert_false(lang_take_stored(rig.vm, a));
    }
    assert_int_equal(lang_resume(rig.vm, 0), LANG_FAILED);
    assert_contains(rig.diags.list.items[0].message, "has no `y`");
    heap_release(&rig.heap);
}

static const char *generate(Arena *arena, uint64_t *seed, int depth) {
    static const char *const forms[][2] = {
        {"for (const i of range(2)) { s.n += i; ", "}"},
        {"for (let i = 0; i < 2; i++) { kept.push(() => ++i); ", "}"},
        {"[3, 1].forEach(x => { s[x] = Math.random(); ", "emit(x, s[x]) });"},
        {"emit(1, (function (...r) { ", "return r.length })(1, 2) + Device.x);"},
        {"emit([2, 1].sort((p, q) => { ", "return p - q })[0]);"},
        {"for (const c of 'é' + s.n % 3) { text += c; ", "}"},
    };
    const char *const *form = forms[random_below(seed, COUNT_OF(forms))];
    const char *inner = depth ? generate(arena, seed, depth - 1)
                              : "yield; emit(s.n, text.length, ...kept.slice(-2).map(k => k()));";
    return arena_format(arena, "%s%s%s", form[0], inner, form[1]);
}

// Forges one byte and the checksum. The machine may refuse it or run it, but a refusal changes nothing.
static void restore_forgery(Rig *rig, const Text *saved, uint64_t *seed) {
    char *forged = arena_copy(&rig->arena, saved->bytes, saved->length);
    size_t body = saved->length - 8, at = random_below(seed, body);
    forged[at] = (char)(forged[at] ^ (1 + (int)random_below(seed, 15)));
    assert_false(lang_restore(rig->vm, forged, saved->length));
    for (uint64_t hash = hash_bytes(forged, body), i = 0; i < 8; i++) {
        forged[body + i] = (char)(hash >> 8 * i);
    }
    if (lang_restore(rig->vm, forged, saved->length)) {
        lang_resume(rig->vm, 0);
        assert_true(lang_restore(rig->vm, saved->bytes, saved->length));
    }
    Text again = {.arena = &rig->arena};
    lang_save(rig->vm, &again);
    assert_int_equal(again.length, saved->length);
    assert_memory_equal(again.bytes, saved->bytes, saved->length);
}

static const char *spell_host(void *context, uint64_t id) {
    (void)context;
    return id == EMIT ? "emit" : "Device";
}

static bool find_host(void *context, const char *name, uint64_t *id) {
    (void)context;
    *id = strcmp(name, "emit") ? DEVICE : EMIT;
    return true;
}

// Runs on while the host blocks it.
static LangOutcome finish_step(Rig *rig) {
    LangOutcome outcome;
    while ((outcome = lang_resume(rig->vm, 0)) == LANG_BLOCKED) {
        text_add(&rig->log, "? ");
    }
    return outcome;
}

static LangNamed named_machine(const Rig *rig) {
    return (LangNamed){.vm = rig->vm, .spell = spell_host, .find = find_host};
}

// Loads `later` from `edited`, with the state that a run of `text` had packed.
static bool unpacks(Rig *later, const char *text, const char *edited, const void *bytes, size_t size) {
    Rig earlier;
    assert_true(load(&earlier, text));
    assert_true(load(later, edited));
    LangNamed from = named_machine(&earlier), to = named_machine(later);
    bool fits = !lang_unpack(&later->arena, &from, &to, bytes, size).text;
    heap_release(&earlier.heap);
    return fits;
}

// Runs a generated program to its end in `whole`, and starts it again in `rig`. Returns its text.
static const char *start_random_program(Arena *arena, uint64_t *seed, Rig *whole, Rig *rig) {
    const char *text =
        arena_format(arena, "const s = {n: 0}, kept = []; let text = ''; s.s = s; const f = () => { %s }",
                     generate(arena, seed, 3));
    assert_true(load(whole, text));
    assert_true(load(rig, text));
    start(whole, 0, "f");
    assert_int_equal(finish(whole, 0), LANG_DONE);
    start(rig, 0, "f");
    return text;
}

// Each edit moves every function, top-level name and place in the text. Forged bytes may be refused or run.
static void packing_at_every_pause_outlasts_edits(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 20; round++) {
        Heap heap = {0};
        Arena arena = {.heap = &heap};
        uint64_t seed = round;
        Rig whole, rig;
        const char *text = start_random_program(&arena, &seed, &whole, &rig);
        Text log = {.arena = &arena};
        for (int pause = 0; finish_step(&rig) == LANG_YIELDED; pause++) {
            text_addf(&log, "%s| ", text_string(&rig.log));
            Text packed = {.arena = &arena};
            LangNamed machine = named_machine(&rig);
            lang_pack(&machine, &packed);
            bool ready = rig.ready;
            heap_release(&rig.heap);
            const char *edited = arena_format(&arena, "const more%d = () => %d; %s", pause, pause, text);
            uint8_t *forged = (uint8_t *)arena_copy(&arena, packed.bytes, packed.length);
            forged[random_below(&seed, packed.length)] ^= (uint8_t)(1 + random_below(&seed, 15));
            if (unpacks(&rig, text, edited, forged, packed.length)) {
                lang_resume(rig.vm, 0);
            }
            heap_release(&rig.heap);
            assert_true(unpacks(&rig, text, edited, packed.bytes, packed.length));
            rig.ready = ready;
            text = edited;
        }
        text_add(&log, text_string(&rig.log));
        assert_string_equal(text_string(&log), text_string(&whole.log));
        heap_release(&rig.heap);
        heap_release(&whole.heap);
        heap_release(&heap);
    }
}

static void restoring_at_every_pause_changes_nothing(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 20; round++) {
        Heap heap = {0};
        Arena arena = {.heap = &heap};
        uint64_t seed = round;
        Rig whole, rig;
        const char *text = start_random_program(&arena, &seed, &whole, &rig);
        Text log = {.arena = &arena};
        for (LangOutcome outcome = LANG_YIELDED; outcome != LANG_DONE;) {
            Text saved = {.arena = &arena};
            bool ready = rig.ready;
            lang_save(rig.vm, &saved);
            for (int i = 0; i < 10; i++) {
                restore_forgery(&rig, &saved, &seed);
            }
            heap_release(&rig.heap);
            assert_true(load(&rig, text) && lang_restore(rig.vm, saved.bytes, saved.length));
            rig.ready = ready;
            outcome = lang_resume(rig.vm, 0);
            assert_int_not_equal(outcome, LANG_FAILED);
            text_addf(&log, "%s%s", text_string(&rig.log),
                      outcome == LANG_DONE      ? ""
                      : outcome == LANG_YIELDED ? "| "
                                                : "? ");
        }
        assert_string_equal(text_string(&log), text_string(&whole.log));
        Text saved = {.arena = &arena};
        lang_save(rig.vm, &saved);
        heap_release(&rig.heap);
        assert_true(load(&rig, arena_format(&arena, "%s; s.n = 1", text)));
        assert_false(lang_restore(rig.vm, saved.bytes, saved.length));
        heap_release(&rig.heap);
        heap_release(&whole.heap);
        heap_release(&heap);
    }
}

static void memory_stays_flat(void **state) {
    (void)state;
    Rig rig;
    assert_true(
        load(&rig, "let n = 0; const f = () => { const o = {k: `k${n++}`, f: () => o}; emit(o, [n]) }"));
    rig.quiet = true;
    for (int frame = 0; frame < 100000; frame++) {
        start(&rig, 0, "f");
        assert_int_equal(lang_resume(rig.vm, 0), LANG_DONE);
        assert_true(rig.heap.used < 1 << 20);
    }
    heap_release(&rig.heap);
}

static void errors_have_places_and_mends(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"const speed = 1\nconst f = () => { if (false) emit(sped) }",
         "2:35 unknown name `sped`; did you mean `speed`"},
        {"const f = () => Math.flor(1)",
         "1:22 `Math.flor` is not part of the schema language; did you mean `floor`"},
        {"const f = () => [].mapp(1)", "an array has no method `mapp`"},
        {"const a = {}\nconst b = a.b.c", "2:15 cannot read `c`: `a.b` is undefined"},
        {"const a = b, b = 1", "1:11 `b` is used before it has a value"},
        {"const a = ;\nconst b = 1 +* 2", "2:14 expected a value, not `*`"},
        {"const a = {\n b: [1, 2\n}", "3:1 expected `]`, not `}`; the `[` at line 2, column 5 is still open"},
        {"const PI = 3, a = {b: 2 PI}", "1:25 expected `}`, not `PI`"},
        {"class A {}", "1:1 `class` is not part"},
        {"const f = async () => {}", "1:11 `async` is not part"},
        {"'a'.split(/'/)", "1:11 regular expressions"},
        {"const a = new Float32Array(3)", "use a plain array"},
        {"const t = Date.now()", "there is no clock"},
        {"const a = -2 ** 2", "needs parentheses"},
        {"const a = 1; a = 2", "1:14 cannot assign to the constant `a`"},
        {"let a; let a", "1:12 `a` is declared twice"},
        {"const f = () => { for (const i of range(2.5)) {} }", "1:35 `range` takes whole numbers, not 2.5"},
        {"const f = () => { throw new Error(`bad ${1}`) }", "1:19 bad 1"},
        {"[].reduce((a, b) => a)", "1:1 reducing an empty array"},
        {"[1].forEach(() => { yield })", "1:21 `yield` was reached while"},
        {"const f = () => f()", "1:17 calls are nested more than"},
        {"Array(1e9)", "at most 1048576 elements"},
        {"let s = 'x'; for (;;) s += s", "at most 16 MiB"},
        {"const a = []; a.push(a); '' + a", "holds itself"},
        {"const a = []; for (;;) a.push(range(1e6))", "more than 64 MiB"},
        {"const f = () => {\n while (Device.x) for (const i of range(9)) {} }", "2:2 this loop ran for"},
        {"const a = range(1e5)\nwhile (true) a.reverse()", "2:1 this loop ran for"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_error(cases[i][0], cases[i][1]);
    }
}

static void deep_text_is_refused(void **state) {
    (void)state;
    static const char *const pieces[] = {"1+",  "x.",    "(",   "[",  "{",    "!",    "x=>",
                                         "2**", "if(1)", "`${", "a:", "1?1:", "<T>(", "x={a:"};
    Heap heap = {0};
    Arena arena = {.heap = &heap};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        Text text = {.arena = &arena};
        for (int k = 0; k < 20000; k++) {
            text_add(&text, pieces[i]);
        }
        text_add(&text, "x");
        expect_error(text_string(&text), i >= 2 ? "nested more than 256" : "too long");
    }
    heap_release(&heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yields_and_waits_at_any_depth),
        cmocka_unit_test(accepts_the_looser_dialect),
        cmocka_unit_test(threads_share_globals),
        cmocka_unit_test(linking_shows_known_arguments),
        cmocka_unit_test(pins_see_only_their_own_stores),
        cmocka_unit_test(restoring_at_every_pause_changes_nothing),
        cmocka_unit_test(packing_at_every_pause_outlasts_edits),
        cmocka_unit_test(memory_stays_flat),
        cmocka_unit_test(errors_have_places_and_mends),
        cmocka_unit_test(deep_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
