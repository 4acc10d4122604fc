// The values that a sweep gives one name: items between commas, each a value or a range.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SWEEP_MAX_RUNS = 1000000 };

typedef enum ItemKind { ITEM_VALUE, ITEM_LINEAR, ITEM_LOGARITHMIC } ItemKind;

typedef struct Item {
    ItemKind kind;
    uint64_t count;
    const char *text; // of a value, without brackets and spaces around it
    size_t length;
    // A linear range counts in units of 10^exponent, so that its values are exact decimals.
    double first, last;
    int exponent;
} Item;

// Reads one item, and moves `*text` past it and its comma, or to NULL after the last. Returns what is wrong,
// or NULL.
const char *item_read(const char **text, Item *item);
// The value at `index`, from 0, of a range.
double item_value(const Item *item, uint64_t index);
// Whether all of the text is one finite decimal number.
bool read_decimal(const char *text, size_t length, double *number);
