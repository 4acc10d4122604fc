#include "support/simulation.h"

#include "support/check.h"
#include "support/device.h"

#include <stdio.h>
#include <string.h>

static const void *read_file(void *context, const char *name, size_t *size, const char **problem) {
    (void)problem;
    for (const char *const *pair = context; *pair; pair += 2) {
        if (!strcmp(pair[0], name)) {
            *size = strlen(pair[1]);
            return pair[1];
        }
    }
    return NULL;
}

const char *test_sim_messages(orr_sim *sim) {
    static char all[16384];
    all[0] = '\0';
    for (const orr_message *message; (message = orr_sim_next_message(sim));) {
        size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s", message->formatted);
    }
    return all;
}

static void require(orr_sim *sim, bool succeeded) {
    if (!succeeded) {
        fail_msg("%s", test_sim_messages(sim));
    }
}

orr_sim *test_sim_load(const char *const *files, const orr_sim_desc *desc) {
    orr_sim_desc whole = desc ? *desc : (orr_sim_desc){0};
    whole.files = (orr_files){.read = read_file, .context = (void *)files};
    return orr_sim_load(&whole);
}

orr_status test_sim_try_start(orr_sim *sim, const orr_start_desc *desc) {
    orr_status status;
    AWAIT(status, orr_sim_start(sim, test_gpu(), desc));
    return status;
}

orr_status test_sim_try_frames(orr_sim *sim, int frames, double seconds) {
    orr_status status = ORR_OK;
    for (int frame = 0; frame < frames && status == ORR_OK; frame++) {
        AWAIT(status, orr_sim_frame(sim, seconds));
    }
    AWAIT(status, orr_sim_finish(sim));
    return status;
}

orr_sim *test_sim_start(const char *const *files, const orr_sim_desc *desc) {
    orr_sim *sim = test_sim_load(files, desc);
    require(sim, test_sim_try_start(sim, NULL) == ORR_OK);
    return sim;
}

void test_sim_frames(orr_sim *sim, int frames) {
    require(sim, test_sim_try_frames(sim, frames, 0) == ORR_OK);
}

double test_sim_get(orr_sim *sim, const char *name) {
    double value = 0;
    require(sim, orr_sim_get(sim, name, &value, 1) == 1);
    return value;
}

void test_sim_download(orr_sim *sim, const orr_download_desc *desc, void *bytes, size_t size) {
    orr_download *download = orr_download_begin(sim, desc);
    require(sim, download != NULL);
    assert_int_equal(orr_download_size(download), size);
    for (size_t got = 0, piece_size; got < size; got += piece_size) {
        const void *piece;
        orr_status status;
        AWAIT(status, orr_download_next(download, &piece, &piece_size));
        require(sim, status == ORR_OK && piece_size > 0);
        memcpy((char *)bytes + got, piece, piece_size);
    }
    orr_download_end(download);
}
