#include "base/suggest.h"
#include "orrery/common.h"

const char *orr_nearest_name(const char *wanted, const char *const *names, size_t count) {
    Suggest suggest = {.wanted = wanted};
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&suggest, names[i]);
    }
    return suggest.nearest;
}
