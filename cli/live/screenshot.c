#include "live/live.h"

#include <ctype.h>
#include <sys/stat.h>

enum { MAX_STEM_BYTES = 40 };

// The name comes from the schema, so only its plain letters and digits go into a path.
static void make_stem(const char *name, char stem[MAX_STEM_BYTES]) {
    size_t length = 0;
    for (; *name && length < MAX_STEM_BYTES - 1; name++) {
        if (isalnum((unsigned char)*name)) {
            stem[length++] = (char)tolower((unsigned char)*name);
        } else if (length && stem[length - 1] != '-') {
            stem[length++] = '-';
        }
    }
    length -= length && stem[length - 1] == '-';
    stem[length] = '\0';
}

static char *unused_path(const char *stem) {
    for (unsigned number = 1;; number++) {
        char *path = format_text("%s-%03u.png", *stem ? stem : "orrery", number);
        struct stat status;
        if (lstat(path, &status)) {
            return path;
        }
        free(path);
    }
}

void screenshot_save(Live *live, orr_sim *sim) {
    char *saved = format_text("%s", "");
    for (size_t i = 0; i < orr_sim_canvas_count(sim); i++) {
        char stem[MAX_STEM_BYTES];
        char *name = format_text("%s %s", orr_sim_name(sim), i ? orr_sim_canvas(sim, i).id : "");
        make_stem(name, stem);
        char *path = unused_path(stem);
        char *whole_path = orr_sim_save_png(sim, i, path) == ORR_OK ? realpath(path, NULL) : NULL;
        if (whole_path) {
            extend_text(&saved, "%s%s", *saved ? ", " : "", whole_path);
        }
        free(whole_path);
        free(path);
        free(name);
    }
    if (*saved) {
        live_announce(live, "saved %s", saved);
    }
    free(saved);
}
