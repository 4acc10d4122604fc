// The canvases as PNG files.
#include "batch/batch.h"

#include <sys/stat.h>

const Option option_size = {"--size", "WxH", &type_size, "The main canvas's size in pixels", false};
const Option option_png = {"--png", "[CANVAS=]FILE", &type_text,
                           "Save the picture; further canvases go beside it as FILE-id.png", true};

typedef bool Visit(Batch *batch, size_t canvas, const char *path);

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

static bool visit_all_canvases(Batch *batch, const char *path, Visit *visit) {
    orr_sim *sim = batch->session->sim;
    struct stat status;
    bool has_room_beside = stat(path, &status) || S_ISREG(status.st_mode);
    bool ok = visit(batch, 0, path);
    for (size_t i = 1; ok && has_room_beside && i < orr_sim_canvas_count(sim); i++) {
        char *beside = path_beside(path, orr_sim_canvas(sim, i).id);
        ok = visit(batch, i, beside);
        free(beside);
    }
    return ok;
}

// `T=2.5.png` is a file's name, unless the part before `=` is a canvas or looks meant for one.
static bool visit_request(Batch *batch, const char *text, Visit *visit) {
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
    bool ok = equals && canvas < count ? visit(batch, canvas, equals + 1)
              : equals && near         ? session_fail(batch->session, near, "there is no canvas `%s`", id)
                                       : visit_all_canvases(batch, text, visit);
    free(id);
    return ok;
}

static bool visit_pictures(Batch *batch, Visit *visit) {
    bool ok = true;
    FOR_EACH_ARGUMENT(request, batch->arguments, &option_png) {
        ok = visit_request(batch, request->text, visit) && ok;
    }
    return ok;
}

static bool claim(Batch *batch, size_t canvas, const char *path) {
    (void)canvas;
    return batch_claim(batch, path);
}

static bool save(Batch *batch, size_t canvas, const char *path) {
    return session_check(batch->session, orr_sim_save_png(batch->session->sim, canvas, path));
}

static bool prepare(Batch *batch) {
    const Value *size = argument(batch->arguments, &option_size);
    orr_status status =
        size ? orr_sim_resize(batch->session->sim, 0, (uint32_t)size->x, (uint32_t)size->y) : ORR_OK;
    return session_check(batch->session, status) && visit_pictures(batch, claim);
}

static bool finish(Batch *batch) {
    return visit_pictures(batch, save);
}

const Stage stage_pictures = {.prepare = prepare, .finish = finish};
