// Loads each program of its input, in which a form feed ends each, and prints a line for it: its top-level
// `result` in the form that javascript.test.mjs gives too, or its first error.
#include "lang/lang.h"

#include <math.h>
#include <stdio.h>

static void show(Text *out, LangValue value) {
    if (value.kind == LANG_NUMBER) {
        text_add(out, value.number == 0 && signbit(value.number) ? "-" : "");
        text_add_number(out, value.number);
    } else if (value.kind == LANG_STRING) {
        text_add_json_string(out, lang_string(value));
    } else if (value.kind == LANG_ARRAY || value.kind == LANG_OBJECT) {
        text_add(out, value.kind == LANG_ARRAY ? "[" : "{");
        for (size_t i = 0; i < lang_count(value); i++) {
            LangEntry entry = lang_at(value, i);
            text_addf(out, "%s%s%s", i ? "," : "", entry.key ? entry.key : "", entry.key ? ":" : "");
            show(out, entry.value);
        }
        text_add(out, value.kind == LANG_ARRAY ? "]" : "}");
    } else {
        text_add(out, value.kind != LANG_BOOL ? lang_kind_name(value.kind)
                      : value.boolean         ? "true"
                                              : "false");
    }
}

static void evaluate(const char *program, size_t length) {
    Heap heap = {0};
    Arena arena = {.heap = &heap};
    Diags diags = {.arena = &arena};
    Text line = {.arena = &arena};
    LangVm *vm = lang_create(&heap, &diags);
    const Source *source = source_create(&arena, "schema.ts", program, length, &diags);
    LangEntry result = {0};
    if (source && lang_load(vm, source)) {
        lang_top_level(vm, "result", &result);
        show(&line, result.value);
    } else {
        text_addf(&line, "error %u:%u ", diags.list.items[0].line, diags.list.items[0].column);
        text_add_json_string(&line, diags.list.items[0].message);
    }
    puts(text_string(&line));
    heap_release(&heap);
}

int main(void) {
    Heap heap = {0};
    Arena arena = {.heap = &heap};
    Text program = {.arena = &arena};
    for (int c; (c = getchar()) != EOF;) {
        if (c == '\f') {
            evaluate(text_string(&program), program.length);
            program.length = 0;
        } else {
            text_add_bytes(&program, &(char){(char)c}, 1);
        }
    }
    heap_release(&heap);
    return 0;
}
