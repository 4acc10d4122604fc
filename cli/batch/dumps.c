// Buffers and textures as .npy files.
#include "batch/batch.h"

const Option option_dump = {"--dump", "RESOURCE=FILE", &type_assignment,
                            "Save a buffer or texture as a NumPy .npy file", true};

static bool prepare(Batch *batch) {
    bool ok = true;
    FOR_EACH_ARGUMENT(dump, batch->arguments, &option_dump) {
        orr_download *trial =
            orr_download_begin(batch->session->sim, &(orr_download_desc){.resource = dump->name});
        ok = session_check(batch->session, trial ? ORR_OK : ORR_FAILED) && batch_claim(batch, dump->rest) &&
             ok;
        if (trial) {
            orr_download_end(trial);
        }
    }
    return ok;
}

static bool finish(Batch *batch) {
    bool ok = true;
    FOR_EACH_ARGUMENT(dump, batch->arguments, &option_dump) {
        ok = session_check(batch->session, orr_sim_save_npy(batch->session->sim, dump->name, dump->rest)) &&
             ok;
    }
    return ok;
}

const Stage stage_dumps = {.prepare = prepare, .finish = finish};
