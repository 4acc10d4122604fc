#include "engine/host.h"
#include "io/save.h"

#include <png.h>

typedef struct Picture {
    size_t canvas;
    const char *path;
} Picture;

// libpng would otherwise print to standard error; errno has the cause.
static void leave_quietly(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static bool write_rows(png_structp png, png_infop info, Feed *feed, orr_canvas canvas) {
    png_set_IHDR(png, info, canvas.width, canvas.height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Trying every filter on every row and searching hard would take longer than most runs.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, 2);
    png_write_info(png, info);
    for (uint64_t y = 0; y < canvas.height; y++) {
        const uint8_t *row = feed_at(feed, y * canvas.width * 4);
        if (!row) {
            return false;
        }
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    return true;
}

static bool try_writing(png_structp png, png_infop info, Feed *feed, const Picture *picture) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    return write_rows(png, info, feed, orr_sim_canvas(feed->sim, picture->canvas));
}

static bool encode(Feed *feed, FILE *file, const void *picture) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, leave_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    bool written = info && try_writing(png, info, feed, picture);
    png_destroy_write_struct(&png, &info);
    return written;
}

static orr_status save(orr_sim *sim, void *context) {
    const Picture *picture = context;
    return save_download(sim, &(orr_download_desc){.canvas = picture->canvas}, picture->path, encode,
                         picture);
}

orr_status orr_sim_save_png(orr_sim *sim, size_t canvas, const char *path) {
    return sim_enter(sim, save, &(Picture){canvas, path});
}
