// The canvases as PNG files and videos.
#include "batch/batch.h"

#include <sys/stat.h>

const Option option_size = {"--size", "WxH", &type_size, "The main canvas's size in pixels", false};
const Option option_png = {"--png", "[CANVAS=]FILE", &type_text,
                           "Save the picture; further canvases go beside it as FILE-id.png", true};

const Option option_png_every = {"--png-every", "N", &type_interval, "Save numbered pictures, every N frames",
                                 false};
const Option option_video = {"--video", "[CANVAS=]FILE", &type_text,
                             "Film a canvas as .mp4 or .gif; needs ffmpeg", true};
const Option option_video_every = {"--video-every", "N", &type_interval, "Film only every Nth frame", false};
const Option option_fps = {"--fps", "N", &type_interval, "Its pictures a second (default 60; 25 for a GIF)",
                           false};

static bool record(Batch *batch, orr_format format, size_t canvas, const char *path) {
    const Value *fps = argument(batch->arguments, &option_fps);
    return batch_record(
        batch,
        (orr_recording){.format = format, .path = path, .canvas = canvas, .fps = fps ? fps->number : 0});
}

// The id comes from the schema, so it must not be able to choose the folder.
static char *path_beside(const char *path, const char *id) {
    int stem = (int)(strlen(path) - (ends_with(path, ".png") ? strlen(".png") : 0));
    char *beside = format_text("%.*s-%s.png", stem, path, id);
    for (char *at = beside + stem; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("/\\:", *at)) {
            *at = '_';
        }
    }
    return beside;
}

static bool record_all_canvases(Batch *batch, const char *path, orr_format format) {
    orr_sim *sim = batch->session->sim;
    struct stat status;
    bool has_room_beside = format == ORR_FORMAT_PNG && (stat(path, &status) || S_ISREG(status.st_mode));
    bool ok = record(batch, format, 0, path);
    for (size_t i = 1; ok && has_room_beside && i < orr_sim_canvas_count(sim); i++) {
        char *beside = path_beside(path, orr_sim_canvas(sim, i).id);
        ok = record(batch, format, i, beside);
        free(beside);
    }
    return ok;
}

// `T=2.5.png` is a file's name, unless the part before `=` is a canvas or looks meant for one.
static bool record_request(Batch *batch, const char *text, orr_format format) {
    const char *equals = strchr(text, '=');
    char *id = format_text("%.*s", equals ? (int)(equals - text) : 0, text);
    const char *near = NULL;
    size_t canvas = 0, count = orr_sim_canvas_count(batch->session->sim);
    for (; canvas < count; canvas++) {
        const char *known = orr_sim_canvas(batch->session->sim, canvas).id;
        if (!strcmp(id, known)) {
            break;
        }
        near = near ? near : orr_nearest_name(id, &known, 1);
    }
    bool ok;
    if (equals && canvas < count) {
        ok = record(batch, format, canvas, equals + 1);
    } else if (equals && near) {
        ok = session_fail(batch->session, near, "there is no canvas `%s`", id);
    } else {
        ok = record_all_canvases(batch, text, format);
    }
    free(id);
    return ok;
}

static bool record_requests(Batch *batch, const Option *option, orr_format format) {
    bool ok = true;
    FOR_EACH_ARGUMENT(request, batch->arguments, option) {
        ok = record_request(batch, request->text, format) && ok;
    }
    return ok;
}

static bool prepare(Batch *batch) {
    const Value *size = argument(batch->arguments, &option_size);
    orr_status status =
        size ? orr_sim_resize(batch->session->sim, 0, (uint32_t)size->x, (uint32_t)size->y) : ORR_OK;
    return session_check(batch->session, status) && record_requests(batch, &option_png, ORR_FORMAT_PNG) &&
           record_requests(batch, &option_video, ORR_FORMAT_VIDEO);
}

const BatchHooks picture_hooks = {.prepare = prepare};
