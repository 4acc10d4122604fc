#include "io/save.h"

#include "engine/host.h"

#include <errno.h>
#include <string.h>

const uint8_t *feed_at(Feed *feed, uint64_t offset) {
    while (!feed->failed && offset >= feed->end) {
        const void *bytes = NULL;
        size_t size = 0;
        orr_status status = orr_download_next(feed->download, &bytes, &size);
        if (status == ORR_WAITING) {
            orr_gpu_wait(sim_gpu(feed->sim));
            continue;
        }
        feed->failed = status != ORR_OK || !size;
        feed->piece = bytes;
        feed->start = feed->end;
        feed->end += size;
    }
    return feed->failed ? NULL : feed->piece + (offset - feed->start);
}

static bool write_file(Feed *feed, const char *path, Encoder *encode, const void *context) {
    orr_output *output = orr_output_open(path);
    if (output && !encode(feed, orr_output_stream(output), context)) {
        orr_output_abandon(output);
        return false;
    }
    return output && orr_output_commit(output);
}

orr_status save_download(orr_sim *sim, const orr_download_desc *desc, const char *path, Encoder *encode,
                         const void *context) {
    Feed feed = {.sim = sim, .download = orr_download_begin(sim, desc)};
    if (!feed.download) {
        return ORR_FAILED;
    }
    bool written = write_file(&feed, path, encode, context);
    int cause = errno;
    orr_download_end(feed.download);
    if (!written) {
        diag_error(sim_diags(sim), (Span){0}, "cannot write `%s`: %s", path,
                   feed.failed ? "its contents did not arrive from the GPU" : strerror(cause));
    }
    return written ? ORR_OK : ORR_FAILED;
}
