// A picture that the host has decoded, into a grid of its size.
#include "data/reader.h"

#include "wgsl/layout.h"

#include <inttypes.h>

static uint64_t channels_of(const ArrayShape *shape) {
    return shape->rank == 3 ? shape->axes[2].count : 1;
}

static bool refuse_pixel(DataReader *reader, uint64_t pixel, const char *fault, const char *mend) {
    data_error(reader, "the pixel at %" PRIu64 ", %" PRIu64 " is %s", pixel % reader->file->width,
               pixel / reader->file->width, fault);
    diag_mend(reader->diags, "%s, or load it into a resource with four channels", mend);
    return false;
}

static bool fill(DataReader *reader) {
    const ArrayShape *shape = &reader->shape;
    size_t sample_bytes = reader->file->bits / 8, channels = (size_t)channels_of(shape);
    unsigned most = (1U << reader->file->bits) - 1;
    uint64_t stride = shape->axes[1].stride;
    double divisor = 1;
    if (!shape->item) {
        divisor = (double)most / UINT8_MAX;
    } else if (wgsl_is_float(shape->item)) {
        divisor = most;
    }
    for (uint64_t pixel = reader->begin / stride; pixel < reader->end / stride; pixel++) {
        const unsigned char *bytes = data_at(reader, pixel * 4 * sample_bytes, 4 * sample_bytes);
        if (!bytes) {
            return false;
        }
        unsigned rgba[4];
        for (size_t i = 0; i < 4; i++) {
            rgba[i] = sample_bytes == 1 ? bytes[i] : (unsigned)bytes[2 * i] << 8 | bytes[2 * i + 1];
        }
        if (channels < 4 && rgba[3] != most) {
            return refuse_pixel(reader, pixel, "transparent", "give the picture a background");
        }
        if (channels == 1 && (rgba[0] != rgba[1] || rgba[0] != rgba[2])) {
            return refuse_pixel(reader, pixel, "coloured, but a cell holds one number",
                                "make the picture grey");
        }
        unsigned char *cell = reader->bytes + (pixel * stride - reader->begin);
        for (size_t i = 0; i < channels; i++) {
            double value = rgba[i] / divisor;
            array_store(shape->item, cell + i * array_scalar_size(shape->item),
                        shape->item ? value : (unsigned)(value + 0.5));
        }
    }
    return true;
}

bool image_open(DataReader *reader) {
    const ArrayShape *shape = &reader->shape;
    const orr_data *file = reader->file;
    uint64_t channels = channels_of(shape);
    if (shape->grid_rank != 2 || shape->rank > 3 || wgsl_is(shape->item, WGSL_STRUCT) || channels == 2 ||
        channels > 4) {
        data_error(reader, "a picture needs a flat grid with 1, 3 or 4 numbers in each cell");
        diag_mend(reader->diags, "give it `width: %u, height: %u` and a format such as `f32` or `vec4f`",
                  file->width, file->height);
        return false;
    }
    if (file->width != shape->axes[1].count || file->height != shape->axes[0].count) {
        data_error(reader, "the picture is %u by %u, but the grid is %u by %u", file->width, file->height,
                   reader->resource->width, reader->resource->height);
        diag_mend(reader->diags, "resize one of them");
        return false;
    }
    reader->fill = fill;
    reader->unit = shape->axes[1].stride;
    return file->bits == 8 || file->bits == 16 || data_error(reader, "its samples have %u bits", file->bits);
}
