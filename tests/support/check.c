#include "support/check.h"

#include <math.h>
#include <string.h>

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_msg("%s:%d: %.17g is not within %g of %.17g", file, line, actual, tolerance, expected);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        fail_msg("%s:%d: \"%s\" is not in:\n%s", file, line, part, text ? text : "(null)");
    }
}

// SplitMix64.
uint64_t random_below(uint64_t *seed, uint64_t bound) {
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return (mixed ^ (mixed >> 31)) % bound;
}
