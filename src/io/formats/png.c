#include "io/writer/track.h"

#include <png.h>

typedef struct Picture {
    orr_canvas canvas;
    png_text texts[2];
} Picture;

// libpng would otherwise print to standard error; errno has the cause.
static void leave_quietly(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static bool write_rows(png_structp png, png_infop info, Job *job) {
    const Picture *picture = job->plan;
    orr_canvas canvas = picture->canvas;
    png_set_IHDR(png, info, canvas.width, canvas.height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(png, info, picture->texts, COUNT_OF(picture->texts));
    // Trying every filter on every row and searching hard would take longer than most runs.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, 2);
    png_write_info(png, info);
    for (uint64_t y = 0; y < canvas.height; y++) {
        const uint8_t *row = job_at(job, y * canvas.width * 4);
        if (!row) {
            return false;
        }
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    return true;
}

static bool try_writing(png_structp png, png_infop info, Job *job) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    return write_rows(png, info, job);
}

static bool encode(Job *job, FILE *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, leave_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    bool written = info && try_writing(png, info, job);
    png_destroy_write_struct(&png, &info);
    return written;
}

static bool plan(Track *track, Job *job) {
    Picture *picture = job->plan = ARENA_NEW(&job->arena, Picture);
    *picture = (Picture){
        .canvas = orr_sim_canvas(track->sim, track->desc.canvas),
        .texts = {
            {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Software", .text = "Orrery " ORRERY_VERSION},
            {.compression = PNG_ITXT_COMPRESSION_NONE,
             .key = "Comment",
             .text = arena_string(&job->arena, orr_sim_origin_json(track->sim))}}};
    job->encode = encode;
    track_add_source(track, job);
    return true;
}

static bool open_png(Track *track) {
    track_number_files(track);
    return track_find_canvas(track);
}

const Format format_png = {.is_picture = true, .open = open_png, .plan = plan};
