#include "fixture.h"

#include <stdlib.h>
#include <string.h>

int fixture_create(void **state) {
    *state = calloc(1, sizeof(Fixture));
    return !*state;
}

int fixture_release(void **state) {
    heap_release(&((Fixture *)*state)->heap);
    free(*state);
    return 0;
}

const char *fixture_report(Fixture *fixture) {
    Text text = {.arena = &fixture->arena};
    for (size_t i = 0; i < fixture->diags.list.count; i++) {
        diag_format(&fixture->diags.list.items[i], &text);
    }
    return text_string(&text);
}

const Schema *fixture_try(Fixture *fixture, const char *text) {
    heap_release(&fixture->heap);
    *fixture = (Fixture){.arena = {.heap = &fixture->heap}, .diags = {.arena = &fixture->arena}};
    const Source *source = source_create(&fixture->arena, "schema.ts", text, strlen(text), &fixture->diags);
    fixture->vm = lang_create(&fixture->heap, &fixture->diags);
    if (!lang_load(fixture->vm, source)) {
        fail_msg("%s", fixture_report(fixture));
    }
    return schema_read(&fixture->arena, fixture->vm, source, NULL, &fixture->diags);
}

const Schema *fixture_read(Fixture *fixture, const char *text) {
    const Schema *schema = fixture_try(fixture, text);
    assert_string_equal(fixture_report(fixture), "");
    assert_non_null(schema);
    return schema;
}
