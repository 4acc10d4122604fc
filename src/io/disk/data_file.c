#include "io/disk/data_file.h"

#include "orrery/orrery.h"

#include <errno.h>
#include <fcntl.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct DataFile {
    FILE *stream;
    off_t size;
    // A picture is decoded at its first read, by when its size is known to be the resource's.
    png_structp png;
    png_infop info;
    unsigned char *pixels;
    bool is_damaged;
} DataFile;

static const char changed[] = "it has changed since it was opened";
static const char damaged[] = "it is a damaged PNG file";

static const char *read_bytes(void *context, uint64_t offset, void *bytes, size_t size) {
    const DataFile *file = context;
    struct stat status;
    if (fstat(fileno(file->stream), &status) || status.st_size != file->size) {
        return changed;
    }
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fileno(file->stream), (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got <= 0) {
            return got ? strerror(errno) : changed;
        }
        done += (size_t)got;
    }
    return NULL;
}

static void leave(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static void read_rows(DataFile *file) {
    size_t row_bytes = png_get_rowbytes(file->png, file->info);
    int passes = png_get_interlace_type(file->png, file->info) ? PNG_INTERLACE_ADAM7_PASSES : 1;
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < png_get_image_height(file->png, file->info); y++) {
            png_read_row(file->png, file->pixels + y * row_bytes, NULL);
        }
    }
}

static void read_header(DataFile *file) {
    png_init_io(file->png, file->stream);
    png_read_info(file->png, file->info);
    png_set_expand(file->png);
    png_set_gray_to_rgb(file->png);
    png_set_add_alpha(file->png, 0xffff, PNG_FILLER_AFTER);
    png_set_interlace_handling(file->png);
    png_read_update_info(file->png, file->info);
}

static void attempt(DataFile *file, void (*step)(DataFile *file)) {
    if (setjmp(png_jmpbuf(file->png))) {
        file->is_damaged = true;
    } else {
        step(file);
    }
}

static const char *read_pixels(void *context, uint64_t offset, void *bytes, size_t size) {
    DataFile *file = context;
    if (!file->pixels) {
        file->pixels =
            calloc(png_get_image_height(file->png, file->info), png_get_rowbytes(file->png, file->info));
        if (!file->pixels) {
            return strerror(ENOMEM);
        }
        attempt(file, read_rows);
    }
    memcpy(bytes, file->pixels + offset, size);
    return file->is_damaged ? damaged : NULL;
}

static void close_file(void *context) {
    DataFile *file = context;
    png_destroy_read_struct(&file->png, &file->info, NULL);
    fclose(file->stream);
    free(file->pixels);
    free(file);
}

static const char *open_picture(DataFile *file, orr_data *data) {
    file->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, leave, ignore);
    file->info = png_create_info_struct(file->png);
    if (!file->info) {
        return strerror(ENOMEM);
    }
    attempt(file, read_header);
    data->read = read_pixels;
    data->width = png_get_image_width(file->png, file->info);
    data->height = png_get_image_height(file->png, file->info);
    data->bits = png_get_bit_depth(file->png, file->info);
    data->size = (uint64_t)png_get_rowbytes(file->png, file->info) * data->height;
    return file->is_damaged ? damaged : NULL;
}

const char *data_file_open(int descriptor, orr_data *data) {
    struct stat status;
    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return "it is not a regular file";
    }
    DataFile *file = calloc(1, sizeof *file);
    if (!file || !(file->stream = fdopen(descriptor, "rb"))) {
        close(descriptor);
        free(file);
        return strerror(ENOMEM);
    }
    file->size = status.st_size;
    orr_data opened = {
        .read = read_bytes, .close = close_file, .context = file, .size = (uint64_t)status.st_size};
    unsigned char start[8];
    bool is_png = !read_bytes(file, 0, start, sizeof start) && !png_sig_cmp(start, 0, sizeof start);
    const char *problem = is_png ? open_picture(file, &opened) : NULL;
    if (problem) {
        close_file(file);
    } else {
        *data = opened;
    }
    return problem;
}

int data_file_descriptor(const orr_data *data) {
    return data->close == close_file ? fileno(((const DataFile *)data->context)->stream) : -1;
}

static const char *tell_problem(void *problem, uint64_t offset, void *bytes, size_t size) {
    (void)offset, (void)bytes, (void)size;
    return problem;
}

orr_status orr_sim_set_data_file(orr_sim *sim, const char *resource, const char *path) {
    orr_data data;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const char *problem = descriptor < 0 ? strerror(errno) : data_file_open(descriptor, &data);
    if (problem) {
        data = (orr_data){.read = tell_problem, .context = (void *)problem, .size = 1};
    }
    return orr_sim_set_data(sim, resource, path, &data);
}
