#include "sweep/items.h"

#include "orrery/sweep.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A double holds this many decimal digits faithfully. `pow` may spoil the last few.
enum { EXACT_DIGITS = 15, LOGARITHMIC_DIGITS = 12 };

_Static_assert(SWEEP_MAX_RUNS == 1000000, "the message names the limit");
static const char too_many[] = "there are more values than the limit of 1000000";
static const char malformed[] =
    "a range is written 1:10, 0:1:0.25 (a step), 0:1:lin5 or 1:1000:log4 (a count)";

bool read_decimal(const char *text, size_t length, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return length && end == text + length && strspn(text, "0123456789+-.eE") >= length && isfinite(*number);
}

// `number` rounded to so many digits, times 10^shift, as it would be read from text.
static double shifted(double number, int digits, int shift) {
    char text[48];
    snprintf(text, sizeof text, "%.*e", digits - 1, number);
    char *exponent = strchr(text, 'e') + 1;
    snprintf(exponent, sizeof text - (size_t)(exponent - text), "%ld", strtol(exponent, NULL, 10) + shift);
    return strtod(text, NULL);
}

// The power of ten of its last digit, or of `coarsest` if that is less.
static int last_place(double number, int coarsest) {
    int digits = 1;
    while (digits < EXACT_DIGITS && shifted(number, digits, 0) != number) {
        digits++;
    }
    char text[48];
    snprintf(text, sizeof text, "%.*e", digits - 1, number);
    int place = (int)strtol(strchr(text, 'e') + 1, NULL, 10) - digits + 1;
    return number != 0 && place < coarsest ? place : coarsest;
}

static const char *count_by_step(Item *item, double step) {
    double span = item->last - item->first;
    step = shifted(step, EXACT_DIGITS, -item->exponent);
    double steps = floor(span / step);
    if (step == 0 || (span != 0 && steps < 1)) {
        return "a range is FROM:TO:STEP, and its step must lead from the one to the other";
    }
    if (!(steps < SWEEP_MAX_RUNS)) {
        return too_many;
    }
    item->count = (uint64_t)steps + 1;
    item->last = item->first + steps * step;
    return NULL;
}

static const char *take_count(Item *item, double count) {
    if (count < 2 || count != floor(count)) {
        return "the count after `lin` or `log` is a whole number from 2 up";
    }
    if (count > SWEEP_MAX_RUNS) {
        return too_many;
    }
    item->count = (uint64_t)count;
    double ratio = item->last / item->first;
    bool is_logarithmic = item->kind == ITEM_LOGARITHMIC;
    return is_logarithmic && !(ratio > 0 && isfinite(ratio)) ? "a logarithmic range cannot reach or cross 0"
                                                             : NULL;
}

static const char *read_range(Item *item) {
    const char *end = item->text + item->length;
    const char *to = (const char *)memchr(item->text, ':', item->length) + 1;
    const char *colon = memchr(to, ':', (size_t)(end - to));
    if (!read_decimal(item->text, (size_t)(to - 1 - item->text), &item->first) ||
        !read_decimal(to, (size_t)((colon ? colon : end) - to), &item->last)) {
        return malformed;
    }
    bool is_logarithmic = colon && !strncmp(colon, ":log", 4);
    bool has_count = is_logarithmic || (colon && !strncmp(colon, ":lin", 4));
    const char *digits = NULL;
    if (colon) {
        digits = colon + (has_count ? 4 : 1);
    }
    double third = 1;
    if (digits && !read_decimal(digits, (size_t)(end - digits), &third)) {
        return malformed;
    }
    item->kind = is_logarithmic ? ITEM_LOGARITHMIC : ITEM_LINEAR;
    if (!is_logarithmic) {
        item->exponent = last_place(has_count ? 0 : third,
                                    last_place(item->first, last_place(item->last, DBL_MAX_10_EXP)));
        item->first = shifted(item->first, EXACT_DIGITS, -item->exponent);
        item->last = shifted(item->last, EXACT_DIGITS, -item->exponent);
    }
    const char *problem = has_count ? take_count(item, third) : count_by_step(item, third);
    bool fits = is_logarithmic || isfinite((fabs(item->first) + fabs(item->last)) * (double)item->count);
    if (problem) {
        return problem;
    }
    return fits ? NULL : "the numbers of a range are too far apart";
}

const char *item_read(const char **text, Item *item) {
    const char *start = *text + strspn(*text, " ");
    bool has_brackets = *start == '[';
    start += has_brackets;
    *item = (Item){.count = 1, .text = start, .length = strcspn(start, has_brackets ? "]" : ",")};
    const char *end = start + item->length;
    if (has_brackets && !*end) {
        return "a `[` is never closed";
    }
    end += has_brackets;
    end += strspn(end, " ");
    if (*end && *end != ',') {
        return "a comma must follow `]`";
    }
    *text = *end ? end + 1 : NULL;
    while (item->length && start[item->length - 1] == ' ') {
        item->length--;
    }
    if (!item->length) {
        return "a value is missing";
    }
    return !has_brackets && memchr(start, ':', item->length) ? read_range(item) : NULL;
}

double item_value(const Item *item, uint64_t index) {
    double steps = (double)(item->count - 1), taken = (double)index;
    if (item->kind == ITEM_LINEAR) {
        double units = index ? (item->first * (steps - taken) + item->last * taken) / steps : item->first;
        return shifted(units, EXACT_DIGITS, item->exponent) + 0.0;
    }
    if (!index) {
        return item->first;
    }
    if (taken == steps) {
        return item->last;
    }
    return shifted(item->first * pow(item->last / item->first, taken / steps), LOGARITHMIC_DIGITS, 0);
}

const char *orr_sweep_check_values(const char *values) {
    const char *problem = NULL;
    for (uint64_t count = 0; values && !problem;) {
        Item item;
        problem = item_read(&values, &item);
        count += item.count;
        problem = !problem && count > SWEEP_MAX_RUNS ? too_many : problem;
    }
    return problem;
}
