// The shader library, embedded. Functions of one name belong in one file.
// To add a file, embed it here and list it in `files`.
#include "wgsl/passes.h"

static const char atomic_wgsl[] = {
#include "src/wgsl/library/atomic.wgsl.inc"
};
static const char color_wgsl[] = {
#include "src/wgsl/library/color.wgsl.inc"
};
static const char compensated_wgsl[] = {
#include "src/wgsl/library/compensated.wgsl.inc"
};
static const char hash_wgsl[] = {
#include "src/wgsl/library/hash.wgsl.inc"
};
static const char math_wgsl[] = {
#include "src/wgsl/library/math.wgsl.inc"
};
static const char noise_wgsl[] = {
#include "src/wgsl/library/noise.wgsl.inc"
};
static const char random_wgsl[] = {
#include "src/wgsl/library/random.wgsl.inc"
};
static const char workgroup_wgsl[] = {
#include "src/wgsl/library/workgroup.wgsl.inc"
};

#define FILE_OF(name)                                                                                        \
    { "(library)/" #name ".wgsl", name##_wgsl, sizeof name##_wgsl - 1 }

static const Source files[] = {FILE_OF(atomic), FILE_OF(color), FILE_OF(compensated), FILE_OF(hash),
                               FILE_OF(math),   FILE_OF(noise), FILE_OF(random),      FILE_OF(workgroup)};

_Static_assert(COUNT_OF(files) <= 32, "Module.library_files has a bit for each");

// The library starts each declaration on a line of its own, which lets a file be passed over unparsed.
static bool declares(const char *text, const char *name) {
    size_t length = strlen(name);
    for (const char *found = text; (found = strstr(found, name)); found++) {
        if (found - text < 3 || found[-1] != ' ' || !strchr(" (:", found[length])) {
            continue;
        }
        const char *keyword = found - 1;
        while (keyword > text && keyword[-1] != ' ' && keyword[-1] != '\n') {
            keyword--;
        }
        if ((keyword == text || keyword[-1] == '\n') && *keyword != '/') {
            return true;
        }
    }
    return false;
}

Node *wgsl_find_in_library(Module *module, Name *name) {
    for (size_t i = 0; i < COUNT_OF(files) && !(name && name->global[UNIT_LIBRARY]); i++) {
        if (!(module->library_files >> i & 1) && (!name || declares(files[i].text, name->text))) {
            module->library_files |= 1U << i;
            wgsl_parse(module, &files[i], UNIT_LIBRARY, NULL);
        }
    }
    return name ? name->global[UNIT_LIBRARY] : NULL;
}
