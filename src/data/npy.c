// Matches a .npy file's array with a resource, and copies it in the order in which the file holds it.
#include "data/npy_header.h"

#include "wgsl/layout.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// A file in Fortran order is read through once for each piece.
enum { FORTRAN_PIECE_BYTES = 64 << 20 };

// `count` items, each of which is its `parts`, or a number to convert, or else `size` bytes to copy.
typedef struct Part {
    uint64_t from, to; // offsets in the file and in the resource
    uint64_t count, from_stride, to_stride;
    uint64_t size; // how far one item reaches in the resource
    const struct Part *parts;
    size_t part_count;
    const NpyArray *number;
    const WgslType *scalar;
} Part;

static bool is_plain(const Part *part) {
    return part->count == 1 && !part->parts && !part->number;
}

static uint64_t reach(const Part *part) {
    return part->to + (part->count - 1) * part->to_stride + part->size;
}

static Part repeated(Arena *arena, Part item, Axis from, Axis to) {
    if (is_plain(&item) && item.size == from.stride && item.size == to.stride) {
        item.size *= to.count;
        return item;
    }
    if (item.count > 1 && item.count * item.from_stride == from.stride &&
        item.count * item.to_stride == to.stride) {
        item.count *= to.count;
        return item;
    }
    if (item.count > 1) {
        Part *inner = ARENA_NEW(arena, Part);
        *inner = item;
        item = (Part){.size = reach(inner), .parts = inner, .part_count = 1};
    }
    item.count = to.count;
    item.from_stride = from.stride;
    item.to_stride = to.stride;
    return item;
}

static const char *spell_dtype(Arena *arena, char letter, uint64_t size) {
    const char *family = NULL;
    if (letter == 'f') {
        family = "float";
    } else if (letter == 'i') {
        family = "int";
    } else if (letter == 'u') {
        family = "uint";
    } else if (letter == 'c') {
        family = "complex";
    }
    if (family) {
        return arena_format(arena, "%s%" PRIu64, family, size * 8);
    }
    if (letter == 'b') {
        return "bool";
    }
    if (letter == 'O') {
        return "Python objects";
    }
    return "not numbers";
}

static const char *subject(DataReader *reader, const NpyArray *array) {
    return array->name ? arena_format(reader->arena, "the field `%s`", data_quote(reader, array->name))
                       : "the array";
}

static char letter_of(const NpyArray *array) {
    return (char)(array->descr ? array->descr[1] : 'V');
}

// A long double is left out, since its layout depends on the machine that wrote it.
static bool is_numeric(const NpyArray *array) {
    char letter = letter_of(array);
    uint64_t size = letter == 'c' ? array->item_size / 2 : array->item_size;
    bool is_wide = size == 2 || size == 4 || size == 8;
    return letter == 'f' || letter == 'c' ? is_wide && array->item_size % 2 == 0
                                          : strchr("iub", letter) && (is_wide || size == 1);
}

static bool plan_scalar(DataReader *reader, const NpyArray *array, const WgslType *scalar, Part *part) {
    char letter = letter_of(array), wanted = array_scalar_letter(scalar);
    *part = (Part){.count = 1, .size = array_scalar_size(scalar), .scalar = scalar};
    bool is_same = letter == wanted && array->item_size == part->size;
    // In a channel of one byte, full brightness might be 1 or 255.
    if (!is_numeric(array) || (!scalar && letter != 'i' && letter != 'u')) {
        const char *dtype = spell_dtype(reader->arena, wanted, part->size);
        data_error(reader, "the values of %s are %s, but %s is needed", subject(reader, array),
                   array->descr ? spell_dtype(reader->arena, letter, array->item_size) : "structures", dtype);
        diag_mend(reader->diags, "convert them with `.astype(numpy.%s)`, or change the `format`", dtype);
        return false;
    }
    part->number = !is_same || array->descr[0] == '>' ? array : NULL;
    reader->is_sound &= is_same;
    return true;
}

// A complex number fills the two components of `pair`.
static bool plan_complex(DataReader *reader, const NpyArray *array, const WgslType *scalar, Axis pair,
                         Part *part) {
    NpyArray *half = ARENA_NEW(reader->arena, NpyArray);
    *half = (NpyArray){.name = array->name,
                       .item_size = array->item_size / 2,
                       .descr = array->descr[0] == '>' ? ">f" : "<f"};
    if (!plan_scalar(reader, half, scalar, part)) {
        return false;
    }
    *part = repeated(reader->arena, *part, (Axis){2, half->item_size}, pair);
    return true;
}

static bool plan_array(DataReader *reader, const NpyArray *array, const ArrayShape *shape, Part *part);

static bool refuse_missing(DataReader *reader, const NpyArray *array, const WgslType *type,
                           const char *name) {
    Text fields = {.arena = reader->arena};
    for (size_t i = 0; i < type->count; i++) {
        text_addf(&fields, "%s`%s`", i ? ", " : "", type->members[i].name);
    }
    data_error(reader, "%s has no field `%s`", subject(reader, array), name);
    diag_mend(reader->diags, "`%s` needs a structured dtype with the fields %s", type->name,
              text_string(&fields));
    return false;
}

// NumPy calls fields that have no names f0, f1 and so on. So does a dump of a struct with very many.
static bool is_numbered(DataReader *reader, const NpyArray *array, const WgslType *type) {
    bool numbered = array->fields.count == type->count, are_own_names = true;
    for (size_t i = 0; numbered && i < type->count; i++) {
        const char *name = array->fields.items[i].name;
        numbered = !strcmp(name, arena_format(reader->arena, "f%zu", i));
        are_own_names = are_own_names && wgsl_member(type, name);
    }
    return numbered && !are_own_names;
}

static bool plan_struct(DataReader *reader, const NpyArray *array, const WgslType *type, Part *whole) {
    Part *parts = ARENA_ARRAY(reader->arena, Part, type->count);
    bool *is_given = ARENA_ARRAY(reader->arena, bool, type->count);
    ArrayShape *shape = ARENA_NEW(reader->arena, ArrayShape);
    bool goes_by_order = is_numbered(reader, array, type);
    size_t count = 0;
    for (size_t i = 0; i < array->fields.count; i++) {
        const NpyArray *field = &array->fields.items[i];
        const WgslMember *member = wgsl_member(type, goes_by_order ? type->members[i].name : field->name);
        if (!member || is_given[member - type->members]) {
            if (reader->warns && *field->name) {
                diag_warning(reader->diags, reader->at, "%s of `%s` is not used: `%s` has no place for it",
                             subject(reader, field), reader->path, type->name);
            }
            continue;
        }
        is_given[member - type->members] = true;
        *shape = array_of_type(member->type);
        Part part;
        if (!plan_array(reader, field, shape, &part)) {
            return false;
        }
        part.to = member->offset;
        Part *last = count ? &parts[count - 1] : NULL;
        if (last && is_plain(last) && is_plain(&part) && last->from + last->size == part.from &&
            reach(last) == part.to) {
            last->size += part.size;
        } else {
            parts[count++] = part;
        }
    }
    for (size_t i = 0; i < type->count; i++) {
        if (!is_given[i]) {
            return refuse_missing(reader, array, type, type->members[i].name);
        }
    }
    *whole = count == 1 && !parts->from
                 ? *parts
                 : (Part){.count = 1, .size = type->size, .parts = parts, .part_count = count};
    return true;
}

// Axes of length 1 say nothing about where a value belongs.
static size_t squeeze(const Axis *axes, size_t rank, Axis *kept) {
    size_t count = 0;
    for (size_t i = 0; i < rank; i++) {
        if (axes[i].count != 1) {
            kept[count++] = axes[i];
        }
    }
    return count;
}

// Returns whether the shapes agree, and their axes side by side.
static bool pair_axes(Arena *arena, const NpyArray *array, const ArrayShape *shape, Axis **from, Axis **to,
                      size_t *rank) {
    *from = ARENA_ARRAY(arena, Axis, array->axes.count);
    *to = ARENA_ARRAY(arena, Axis, shape->rank);
    *rank = squeeze(array->axes.items, array->axes.count, *from);
    bool same = *rank == squeeze(shape->axes, shape->rank, *to);
    for (size_t i = 0; same && i < *rank; i++) {
        same = (*from)[i].count == (*to)[i].count;
    }
    return same;
}

static bool plan_array(DataReader *reader, const NpyArray *array, const ArrayShape *shape, Part *part) {
    Axis *from, *to;
    size_t rank;
    bool agree = pair_axes(reader->arena, array, shape, &from, &to, &rank);
    const char *wanted = array_spell_axes(reader->arena, shape->axes, shape->rank);
    bool is_grid = shape->grid_rank;
    bool is_struct = wgsl_is(shape->item, WGSL_STRUCT);
    bool fills_pairs = !agree && !is_struct && letter_of(array) == 'c' && is_numeric(array) &&
                       shape->rank > shape->grid_rank && shape->axes[shape->rank - 1].count == 2;
    if (fills_pairs) {
        ArrayShape *pairs = ARENA_NEW(reader->arena, ArrayShape);
        *pairs = *shape;
        pairs->rank--;
        agree = pair_axes(reader->arena, array, pairs, &from, &to, &rank);
    }
    bool is_planned;
    if (fills_pairs) {
        is_planned = plan_complex(reader, array, shape->item, shape->axes[shape->rank - 1], part);
    } else {
        is_planned = (is_struct ? plan_struct : plan_scalar)(reader, array, shape->item, part);
    }
    if (!is_planned) {
        return false;
    }
    if (!agree) {
        data_error(reader, "%s has the shape %s, but %s is needed", subject(reader, array),
                   array_spell_axes(reader->arena, array->axes.items, array->axes.count), wanted);
        diag_mend(reader->diags, is_grid ? "a grid's axes are (height, width), after any depth: reshape the "
                                           "array, or change `width` and `height`"
                                         : "reshape the array, or change the resource's `count` or `format`; "
                                           "`width` and `height` make it a grid");
        return false;
    }
    for (size_t i = 0; i < rank; i++) {
        size_t axis = array->is_fortran ? i : rank - 1 - i;
        *part = repeated(reader->arena, *part, from[axis], to[axis]);
    }
    part->from = array->offset;
    return true;
}

// One of the file's numbers. A double cannot hold every whole one.
typedef struct Number {
    double real, imaginary;
    bool is_whole;
    uint64_t magnitude; // of a whole one
} Number;

static uint64_t read_bits(const NpyArray *array, const unsigned char *bytes, size_t size) {
    uint64_t bits = 0;
    if (array->descr[0] != '>') {
        memcpy(&bits, bytes, size);
        return bits;
    }
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | bytes[i];
    }
    return bits;
}

static double read_float(const NpyArray *array, const unsigned char *bytes, size_t size) {
    union {
        uint64_t bits;
        double real;
    } value = {read_bits(array, bytes, size)};
    if (size == 8) {
        return value.real;
    }
    return wgsl_load(wgsl_scalar(size == 4 ? WGSL_F32 : WGSL_F16), &value);
}

static Number read_number(const NpyArray *array, const unsigned char *bytes) {
    size_t size = (size_t)array->item_size;
    char letter = letter_of(array);
    if (letter == 'f') {
        return (Number){.real = read_float(array, bytes, size)};
    }
    if (letter == 'c') {
        return (Number){.real = read_float(array, bytes, size / 2),
                        .imaginary = read_float(array, bytes + size / 2, size / 2)};
    }
    uint64_t bits = read_bits(array, bytes, size), sign = size ? UINT64_C(1) << (size * 8 - 1) : 0;
    if (letter == 'i' && (bits & sign)) {
        uint64_t magnitude = sign - (bits - sign);
        return (Number){.real = -(double)magnitude, .is_whole = true, .magnitude = magnitude};
    }
    bits = letter == 'b' ? bits != 0 : bits;
    return (Number){.real = (double)bits, .is_whole = true, .magnitude = bits};
}

// A float may be rounded, but a whole number must stay exact.
static bool store_number(Number number, const WgslType *scalar, unsigned char *out) {
    if (number.imaginary != 0 || !array_store(scalar, out, number.real)) {
        return false;
    }
    double stored = scalar && number.is_whole ? fabs(wgsl_load(scalar, out)) : fabs(number.real);
    return !number.is_whole || (stored < 0x1p64 && (uint64_t)stored == number.magnitude);
}

static const char *spell_number(Arena *arena, Number number) {
    if (number.is_whole) {
        return arena_format(arena, "%s%" PRIu64, number.real < 0 ? "-" : "", number.magnitude);
    }
    Text text = {.arena = arena};
    text_add_number(&text, number.real);
    if (number.imaginary != 0) {
        text_addf(&text, "%+gj", number.imaginary);
    }
    return text_string(&text);
}

static bool convert(DataReader *reader, const Part *part, uint64_t from, unsigned char *out) {
    const NpyArray *array = part->number;
    const unsigned char *in = data_at(reader, from, (size_t)array->item_size);
    if (!in) {
        return false;
    }
    Number number = read_number(array, in);
    if (store_number(number, part->scalar, out)) {
        return true;
    }
    data_error(reader, "%s holds %s, which does not fit %s", subject(reader, array),
               spell_number(reader->arena, number), array_scalar_name(part->scalar));
    diag_mend(reader->diags, "mend the value, or change the resource's `format`");
    return false;
}

static bool copy(DataReader *reader, uint64_t from, uint64_t to, uint64_t size) {
    uint64_t begin = to > reader->begin ? to : reader->begin;
    size_t length = (size_t)((to + size < reader->end ? to + size : reader->end) - begin);
    unsigned char *out = reader->bytes + (begin - reader->begin);
    if (length > DATA_CACHE_BYTES / 2) {
        return data_read(reader, from + (begin - to), out, length);
    }
    const unsigned char *in = data_at(reader, from + (begin - to), length);
    return in && memcpy(out, in, length);
}

// Only the items that reach into the piece.
static bool fill_part(DataReader *reader, const Part *part, uint64_t from, uint64_t to) {
    to += part->to;
    uint64_t item = 0;
    if (to + part->size <= reader->begin) {
        item = part->count > 1 ? (reader->begin - to - part->size) / part->to_stride + 1 : 1;
    }
    from += part->from + item * part->from_stride;
    to += item * part->to_stride;
    bool ok = true;
    for (; ok && item < part->count && to < reader->end; item++) {
        for (size_t i = 0; ok && i < part->part_count; i++) {
            ok = fill_part(reader, &part->parts[i], from, to);
        }
        if (!part->parts) {
            ok = part->number ? convert(reader, part, from, reader->bytes + (to - reader->begin))
                              : copy(reader, from, to, part->size);
        }
        from += part->from_stride;
        to += part->to_stride;
    }
    return ok;
}

static bool fill(DataReader *reader) {
    return fill_part(reader, reader->format, 0, 0);
}

bool npy_open(DataReader *reader) {
    NpyArray *array = ARENA_NEW(reader->arena, NpyArray);
    Part *part = reader->format = ARENA_NEW(reader->arena, Part);
    if (!npy_read_header(reader, array)) {
        return false;
    }
    ArrayShape shape = reader->shape;
    if (array->axes.count == 2 && array->axes.items[1].count > 1) {
        array_of_drawn(reader->resource, &shape);
    }
    reader->is_sound = true;
    if (!plan_array(reader, array, &shape, part)) {
        return false;
    }
    if (array->offset + array->size != reader->file->size) {
        data_error(reader, "its header promises %" PRIu64 " bytes of data, but %" PRIu64 " follow",
                   array->size, reader->file->size - array->offset);
        diag_mend(reader->diags, "copy or save the file again, with one array in it");
        return false;
    }
    reader->fill = fill;
    reader->has_no_padding = is_plain(part) && part->size == reader->resource->size;
    reader->piece_size = array->is_fortran ? FORTRAN_PIECE_BYTES : reader->piece_size;
    return true;
}
