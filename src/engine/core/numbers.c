#include "engine/core/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool numbers_equal(Numbers a, Numbers b) {
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

bool numbers_parse(Arena *arena, const char *text, Numbers *numbers) {
    for (char *end;; text = end + 1) {
        double number = strtod(text, &end);
        if (end == text || !isfinite(number)) {
            return false;
        }
        LIST_ADD(arena, *numbers, number);
        end += strspn(end, " ");
        if (*end != ',') {
            return !*end;
        }
    }
}
