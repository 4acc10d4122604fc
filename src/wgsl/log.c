// `print` and `assert`. Each call becomes a function that appends a record to the log, which the host
// decodes.
//
// The log starts with how many words asserts and prints have each claimed, and how many records did not fit.
// Each kind has a region of its own. A record is its site's number from 1, the invocation, then the values.
#include "wgsl/passes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ASSERTS_CLAIMED,
    PRINTS_CLAIMED,
    DROPPED,
    ASSERTS_START,
    PRINTS_START = 1024,
    LOG_WORDS = WGSL_LOG_BYTES / 4,
    HEAD_WORDS = 4
};

static unsigned record_words(const LogSite *site) {
    unsigned words = HEAD_WORDS;
    for (size_t i = 0; i < site->values.count; i++) {
        words += (unsigned)wgsl_width(site->values.items[i]);
    }
    return words;
}

static void write_function(Module *module, const LogSite *site, size_t number) {
    Text *out = &module->helpers;
    text_addf(out, "fn orrery_log_%zu(%s", number, site->is_assert ? "holds: bool, " : "");
    for (size_t i = 0; i < site->values.count; i++) {
        text_addf(out, "value%zu: %s, ", i, site->values.items[i]->name);
    }
    unsigned start = site->is_assert ? ASSERTS_START : PRINTS_START;
    unsigned last = (site->is_assert ? PRINTS_START : LOG_WORDS) - start - record_words(site);
    unsigned claimed = site->is_assert ? ASSERTS_CLAIMED : PRINTS_CLAIMED;
    // Looking before claiming keeps the count from ever wrapping round.
    text_addf(out,
              ") {\n%svar at = atomicLoad(&orrery_log[%u]);\nif at <= %uu { at = atomicAdd(&orrery_log[%u], "
              "%uu); }\n"
              "if at > %uu { atomicAdd(&orrery_log[%d], 1u); return; }\n",
              site->is_assert ? "if holds { return; }\n" : "", claimed, last, claimed, record_words(site),
              last, DROPPED);
    text_addf(out, "atomicStore(&orrery_log[at + %uu], %zuu);\n", start++, number);
    for (unsigned axis = 0; axis < 3; axis++) {
        text_addf(out, "atomicStore(&orrery_log[at + %uu], orrery_place[%u]);\n", start++, axis);
    }
    for (size_t i = 0; i < site->values.count; i++) {
        const WgslType *type = site->values.items[i];
        for (unsigned part = 0; part < wgsl_width(type); part++) {
            text_addf(out, "atomicStore(&orrery_log[at + %uu], %s(value%zu%s)));\n", start++,
                      wgsl_is_float(wgsl_scalar_of(type)) ? "bitcast<u32>(f32" : "(u32", i,
                      wgsl_is_scalar(type) ? "" : arena_format(module->arena, "[%u]", part));
        }
    }
    text_add(out, "}\n");
}

static size_t count_holes(const char *format) {
    size_t count = 0;
    for (; format && (format = strstr(format, "{}")); format += 2) {
        count++;
    }
    return count;
}

static void lower(Node *call, void *context) {
    Module *module = context;
    const Predeclared *builtin = wgsl_called_builtin(call);
    if (!builtin || builtin->rule != RULE_LOG) {
        return;
    }
    LogSite site = {.at = call->at, .is_assert = same(call->kid[0]->text, "assert")};
    Node **link = site.is_assert ? &call->kid[1]->next : &call->kid[1];
    if (site.is_assert &&
        (call->kid[1]->kind == NODE_STRING || !wgsl_converts(call->kid[1]->type, wgsl_scalar(WGSL_BOOL)))) {
        diag_error(module->diags, call->kid[1]->at, "`assert` starts with a condition of type `bool`");
    }
    if (*link && (*link)->kind == NODE_STRING) {
        site.format = (*link)->text;
        *link = (*link)->next;
    }
    EACH (value, *link) {
        const WgslType *type = wgsl_concrete(module->arena, value->type);
        if (!wgsl_is_scalar(type) && !wgsl_is(type, WGSL_VECTOR)) {
            diag_error(module->diags, value->at, "only numbers, bools and vectors can be printed");
            diag_mend(module->diags,
                      "put all text first, with `{}` for each value, and pass fields or elements one by one");
            return;
        }
        LIST_ADD(module->arena, site.values, type);
    }
    if (count_holes(site.format) > site.values.count) {
        diag_error(module->diags, call->at, "the text has %zu `{}` but is given %zu values",
                   count_holes(site.format), site.values.count);
    }
    LIST_ADD(module->arena, module->details->sites, site);
    write_function(module, &site, module->details->sites.count);
    call->kid[0] =
        wgsl_text(module->arena, call->at,
                  arena_format(module->arena, "orrery_log_%zu", module->details->sites.count), NULL, NULL);
    wgsl_own(module, "orrery_log", call->at);
    wgsl_own(module, "orrery_place", call->at);
}

void wgsl_lower_log(Module *module, Node *function) {
    wgsl_walk(function->kid[KID_VALUE], lower, module);
}

// With the fewest digits that tell it from every other f32.
static void add_float(Text *out, float number) {
    char digits[32] = "";
    for (int precision = 1;
         isfinite(number) && (precision == 1 || (precision <= 9 && strtof(digits, NULL) != number));
         precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)number);
    }
    text_add_number(out, isfinite(number) ? strtod(digits, NULL) : number);
}

static const uint32_t *add_value(Text *out, const WgslType *type, const uint32_t *words) {
    const WgslType *scalar = wgsl_scalar_of(type);
    for (size_t i = 0; i < wgsl_width(type); i++, words++) {
        text_add(out, i ? ", " : type == scalar ? "" : "(");
        if (scalar->kind == WGSL_BOOL) {
            text_add(out, *words ? "true" : "false");
        } else if (wgsl_is_float(scalar)) {
            add_float(out, (float)wgsl_load(wgsl_scalar(WGSL_F32), words));
        } else {
            text_add_number(out, wgsl_load(scalar, words));
        }
    }
    text_add(out, type == scalar ? "" : ")");
    return words;
}

static const char *describe(Arena *arena, const WgslDetails *details, const LogSite *site,
                            const uint32_t *record) {
    Text text = {.arena = arena};
    const char *rest = site->format ? site->format : "";
    const uint32_t *words = record + HEAD_WORDS;
    if (site->is_assert) {
        text_add(&text, *rest || site->values.count ? "assertion failed: " : "assertion failed");
    }
    for (size_t i = 0; i < site->values.count; i++) {
        const char *hole = strstr(rest, "{}");
        text_add_bytes(&text, rest, hole ? (size_t)(hole - rest) : strlen(rest));
        text_add(&text, !hole && (i || *rest) ? " " : "");
        rest = hole ? hole + 2 : "";
        words = add_value(&text, site->values.items[i], words);
    }
    text_addf(&text, "%s [%s %u", rest, details->is_render ? "pixel" : "invocation", record[1]);
    if (details->is_render || record[2] || record[3]) {
        text_addf(&text, ", %u", record[2]);
    }
    if (record[3]) {
        text_addf(&text, ", %u", record[3]);
    }
    text_add(&text, "]");
    return text_string(&text);
}

WgslLog wgsl_read_log(Arena *arena, const WgslProgram *program, const void *bytes) {
    static const unsigned bounds[] = {ASSERTS_START, PRINTS_START, LOG_WORDS};
    const WgslDetails *details = program->details;
    const uint32_t *words = memcpy(ARENA_ARRAY(arena, uint32_t, LOG_WORDS), bytes, WGSL_LOG_BYTES);
    WgslLog log = {.dropped = words[DROPPED]};
    for (size_t region = 0; region < 2; region++) {
        for (unsigned at = bounds[region];
             at < bounds[region + 1] && words[at] && words[at] <= details->sites.count;) {
            const LogSite *site = &details->sites.items[words[at] - 1];
            if (at + record_words(site) > bounds[region + 1]) {
                break;
            }
            WgslLogLine line = {site->is_assert, site->at, describe(arena, details, site, &words[at])};
            LIST_ADD(arena, log.lines, line);
            at += record_words(site);
        }
    }
    return log;
}
