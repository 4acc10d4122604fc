// Works out built-in functions and matrix arithmetic, in doubles, rounding once at the end.
#include "wgsl/constant/evaluate.h"

#include <math.h>

enum { MOST_NUMBERS = 16, MOST_ARGUMENTS = 4 };
static const double radians_in_a_degree = 0.017453292519943295;

// A scalar, a vector, or a matrix column after column.
typedef struct Numbers {
    size_t count;
    double at[MOST_NUMBERS];
} Numbers;

static void gather(const Value *value, const WgslType *type, Numbers *out) {
    for (uint64_t i = 0; i < type->count; i++) {
        gather(wgsl_item(value, i), type->element, out);
    }
    if (!type->count) {
        out->at[out->count++] = value->real;
    }
}

static bool scatter(Evaluation *evaluation, Value *out, const WgslType *type, const double **next) {
    if (type->count) {
        Value *items = NULL;
        *out = *wgsl_new_value(evaluation, type, &items);
        for (uint64_t i = 0; i < type->count; i++) {
            if (!scatter(evaluation, &items[i], wgsl_part(type, i).type, next)) {
                return false;
            }
        }
        return true;
    }
    double number = *(*next)++;
    const WgslType *scalar = wgsl_read_as(evaluation, type);
    return wgsl_is_float(scalar) || !isfinite(number) ? wgsl_set_real(evaluation, out, number, scalar)
                                                      : wgsl_set_integer(out, (int64_t)number, scalar);
}

static const Value *value_of(Evaluation *evaluation, const WgslType *type, const Numbers *numbers) {
    const double *next = numbers->at;
    Value *result = ARENA_NEW(evaluation->arena, Value);
    return scatter(evaluation, result, type, &next) ? result : NULL;
}

// A scalar stands for each component.
static double component(const Numbers *numbers, size_t index) {
    return numbers->at[numbers->count == 1 ? 0 : index];
}

static double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

// ---- One component at a time. NaN stands for no result.

static uint32_t bits_of(double integer) {
    return fabs(integer) <= UINT32_MAX ? (uint32_t)(int64_t)integer : 0;
}

// The `count` bits from `offset` up, which must lie within the word.
static double bit_field(uint32_t bits, uint32_t offset, uint32_t count, bool is_signed) {
    int64_t field = ((int64_t)bits >> offset) & (((int64_t)1 << count) - 1);
    return (double)(is_signed && count && field >> (count - 1) ? field - ((int64_t)1 << count) : field);
}

static double bit_function(const char *name, const double x[MOST_ARGUMENTS], bool is_signed) {
    uint32_t bits = bits_of(x[0]);
    bool inserts = same(name, "insertBits");
    if (inserts || same(name, "extractBits")) {
        uint32_t offset = bits_of(x[1 + inserts]);
        uint32_t count = bits_of(x[2 + inserts]);
        if ((uint64_t)offset + count > 32) {
            return NAN;
        }
        if (!inserts) {
            return bit_field(bits, offset, count, is_signed);
        }
        uint64_t mask = (((uint64_t)1 << count) - 1) << offset;
        return bit_field((uint32_t)((bits & ~mask) | ((uint64_t)bits_of(x[1]) << offset & mask)), 0, 32,
                         is_signed);
    }
    bits = same(name, "firstLeadingBit") && x[0] < 0 ? ~bits : bits;
    int ones = 0;
    int lowest = 32;
    int highest = -1;
    uint32_t reversed = 0;
    for (int bit = 0; bit < 32; bit++) {
        if ((bits >> bit) & 1) {
            lowest = ones++ ? lowest : bit;
            highest = bit;
            reversed |= 1U << (31 - bit);
        }
    }
    return same(name, "reverseBits")          ? bit_field(reversed, 0, 32, is_signed)
           : same(name, "countOneBits")       ? ones
           : same(name, "countTrailingZeros") ? lowest
           : same(name, "countLeadingZeros")  ? 31 - highest
           : same(name, "firstLeadingBit")    ? highest
           : ones                             ? lowest
                                              : -1;
}

// The bits of `number` as one scalar type, read as another.
static double reinterpret(double number, WgslKind from, WgslKind to) {
    uint32_t bits = 0;
    return wgsl_store(wgsl_scalar(from), &bits, number) ? wgsl_load(wgsl_scalar(to), &bits) : NAN;
}

static double scalar_function(const char *name, const double x[MOST_ARGUMENTS], bool is_signed) {
    static const struct {
        const char *name;
        double (*apply)(double);
    } plain[] = {{"abs", fabs},   {"acos", acos},   {"acosh", acosh}, {"asin", asin}, {"asinh", asinh},
                 {"atan", atan},  {"atanh", atanh}, {"ceil", ceil},   {"cos", cos},   {"cosh", cosh},
                 {"exp", exp},    {"exp2", exp2},   {"floor", floor}, {"log", log},   {"log2", log2},
                 {"round", rint}, {"sin", sin},     {"sinh", sinh},   {"sqrt", sqrt}, {"tan", tan},
                 {"tanh", tanh},  {"trunc", trunc}};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        if (same(name, plain[i].name)) {
            return plain[i].apply(x[0]);
        }
    }
    if (strstr(name, "Bit") || strstr(name, "Zeros")) {
        return bit_function(name, x, is_signed);
    }
    double t = x[0] == x[1] ? NAN : clamp((x[2] - x[0]) / (x[1] - x[0]), 0, 1);
    const struct {
        const char *name;
        double result;
    } others[] = {{"atan2", atan2(x[0], x[1])},
                  {"clamp", x[1] <= x[2] ? clamp(x[0], x[1], x[2]) : NAN},
                  {"degrees", x[0] / radians_in_a_degree},
                  {"fma", fma(x[0], x[1], x[2])},
                  {"fract", x[0] - floor(x[0])},
                  {"inverseSqrt", 1 / sqrt(x[0])},
                  {"ldexp", ldexp(x[0], (int)clamp(x[1], -9999, 9999))},
                  {"max", fmax(x[0], x[1])},
                  {"min", fmin(x[0], x[1])},
                  {"mix", x[0] * (1 - x[2]) + x[1] * x[2]},
                  {"pow", pow(x[0], x[1])},
                  {"quantizeToF16", reinterpret(x[0], WGSL_F16, WGSL_F16)},
                  {"radians", x[0] * radians_in_a_degree},
                  {"saturate", clamp(x[0], 0, 1)},
                  {"select", x[x[2] != 0]},
                  {"sign", (x[0] > 0) - (x[0] < 0)},
                  {"smoothstep", t * t * (3 - 2 * t)},
                  {"step", x[0] <= x[1]}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (same(name, others[i].name)) {
            return others[i].result;
        }
    }
    return NAN;
}

// ---- Whole vectors and matrices

static double dot(const Numbers *a, const Numbers *b) {
    double sum = 0;
    for (size_t i = 0; i < a->count; i++) {
        sum += a->at[i] * b->at[i];
    }
    return sum;
}

// p a + q b
static Numbers combine(double p, const Numbers *a, double q, const Numbers *b) {
    Numbers sum = {.count = a->count};
    for (size_t i = 0; i < a->count; i++) {
        sum.at[i] = p * a->at[i] + q * b->at[i];
    }
    return sum;
}

static Numbers single(double number) {
    return (Numbers){1, {number}};
}

// False if `name` is not such a function.
static bool vector_function(const char *name, const Numbers in[MOST_ARGUMENTS], Numbers *out) {
    const double *a = in[0].at;
    const double *b = in[1].at;
    double along = dot(&in[0], &in[1]);
    if (same(name, "dot")) {
        *out = single(along);
    } else if (same(name, "length") || same(name, "distance")) {
        Numbers gap = combine(1, &in[0], -1, &in[1]);
        *out = single(sqrt(dot(&gap, &gap)));
    } else if (same(name, "normalize")) {
        *out = combine(1 / sqrt(dot(&in[0], &in[0])), &in[0], 0, &in[1]);
    } else if (same(name, "cross")) {
        *out =
            (Numbers){3, {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
    } else if (same(name, "reflect")) {
        *out = combine(1, &in[0], -2 * along, &in[1]);
    } else if (same(name, "refract")) {
        double ratio = in[2].at[0];
        double k = 1 - ratio * ratio * (1 - along * along);
        *out = k < 0 ? (Numbers){0} : combine(ratio, &in[0], -ratio * along - sqrt(k), &in[1]);
    } else if (same(name, "faceForward")) {
        *out = combine(dot(&in[1], &in[2]) < 0 ? 1 : -1, &in[0], 0, &in[1]);
    } else if (same(name, "all") || same(name, "any")) {
        *out = single(dot(&in[0], &in[0]) >= (same(name, "all") ? (double)in[0].count : 1));
    } else {
        return false;
    }
    return true;
}

// Of the columns from `column` on, without the rows whose bits are in `taken`.
static double determinant(const Numbers *matrix, size_t side, size_t column, unsigned taken) {
    double sum = column == side;
    double sign = 1;
    for (size_t row = 0; column < side && row < side; row++) {
        if (!(taken >> row & 1)) {
            sum += sign * matrix->at[column * side + row] *
                   determinant(matrix, side, column + 1, taken | 1U << row);
            sign = -sign;
        }
    }
    return sum;
}

// ---- Several numbers in one word, in the format that the function's name ends with

static double pack(const char *format, const Numbers *parts) {
    int width = *format == '4' ? 8 : 16;
    bool is_signed = strstr(format, "snorm") || strchr(format, 'I');
    double most = exp2(width - is_signed) - 1;
    double word = 0;
    for (size_t i = 0; i < parts->count; i++) {
        double x = parts->at[i];
        x = strstr(format, "float")   ? reinterpret(x, WGSL_F16, WGSL_U32)
            : strstr(format, "norm")  ? floor(0.5 + most * clamp(x, is_signed ? -1 : 0, 1))
            : strstr(format, "Clamp") ? clamp(x, is_signed ? -most - 1 : 0, most)
                                      : x;
        word += ldexp(bit_field(bits_of(x), 0, (uint32_t)width, false), (int)i * width);
    }
    return word;
}

static Numbers unpack(const char *format, double word) {
    Numbers parts = {.count = *format == '4' ? 4 : 2};
    uint32_t width = 32 / (uint32_t)parts.count;
    bool is_signed = strstr(format, "snorm") || strchr(format, 'I');
    for (uint32_t i = 0; i < parts.count; i++) {
        double x = bit_field(bits_of(word), i * width, width, is_signed);
        parts.at[i] = strstr(format, "float")  ? reinterpret(x, WGSL_U32, WGSL_F16)
                      : strstr(format, "norm") ? fmax(x / (exp2(width - is_signed) - 1), -1)
                                               : x;
    }
    return parts;
}

static bool packing_function(const char *name, const Numbers in[MOST_ARGUMENTS], Numbers *out) {
    if (starts_with(name, "pack")) {
        *out = single(pack(name + strlen("pack"), &in[0]));
    } else if (starts_with(name, "unpack")) {
        *out = unpack(name + strlen("unpack"), in[0].at[0]);
    } else if (starts_with(name, "dot4")) {
        Numbers a = unpack(name + strlen("dot"), in[0].at[0]);
        Numbers b = unpack(name + strlen("dot"), in[1].at[0]);
        *out = single(dot(&a, &b));
    } else {
        return false;
    }
    return true;
}

// ---- Calls and operators

static void each_component(const Node *call, const Numbers in[MOST_ARGUMENTS], Numbers *out) {
    size_t count = in[0].count;
    for (size_t i = 0; i < count; i++) {
        double x[MOST_ARGUMENTS];
        for (size_t j = 0; j < MOST_ARGUMENTS; j++) {
            x[j] = component(&in[j], i);
        }
        if (same(call->text, "modf")) {
            out->at[i] = modf(x[0], &out->at[count + i]);
        } else if (same(call->text, "frexp")) {
            int exponent = 0;
            out->at[i] = frexp(x[0], &exponent);
            out->at[count + i] = exponent;
        } else {
            out->at[i] = scalar_function(call->text, x, !wgsl_holds(call->type, WGSL_U32));
        }
    }
}

// NULL, with no fault, for the bits of an infinity or a NaN: no constant is one, but the device can make it.
static const Value *bitcast(Evaluation *evaluation, const Node *call, const Numbers *in) {
    const WgslType *from = wgsl_scalar_of(call->kid[0]->type);
    const WgslType *to = wgsl_scalar_of(call->type);
    unsigned char bytes[sizeof(double[4])];
    for (size_t i = 0; i < in->count; i++) {
        wgsl_store(from, bytes + i * from->size, in->at[i]);
    }
    Numbers out = {0};
    for (size_t i = 0; i < wgsl_width(call->type); i++) {
        out.at[i] = wgsl_load(to, bytes + i * to->size);
        if (!isfinite(out.at[i])) {
            return NULL;
        }
    }
    // Nothing is rounded, so even the least of floats is what was asked for.
    return value_of(&(Evaluation){.arena = evaluation->arena}, call->type, &out);
}

static int64_t pick_integer(const char *name, const int64_t x[MOST_ARGUMENTS]) {
    int64_t larger = x[0] > x[1] ? x[0] : x[1];
    if (same(name, "clamp")) {
        return larger < x[2] ? larger : x[2];
    }
    if (same(name, "select")) {
        return x[x[2] != 0];
    }
    if (same(name, "sign")) {
        return (x[0] > 0) - (x[0] < 0);
    }
    return same(name, "max") ? larger : x[larger == x[0]];
}

// The functions of integers whose operands or results a double might not hold.
static const Value *integer_function(Evaluation *evaluation, const Node *call) {
    const WgslType *scalar = wgsl_read_as(evaluation, call->type);
    Value *items = NULL;
    Value *result = wgsl_new_value(evaluation, call->type, &items);
    bool fits = true;
    for (uint64_t i = 0; fits && i < wgsl_width(call->kid[0]->type); i++) {
        int64_t x[MOST_ARGUMENTS] = {0};
        size_t count = 0;
        EACH (argument, call->kid[0]) {
            x[count++] = wgsl_item(argument->value, i)->integer;
        }
        Value product;
        if (same(call->text, "dot")) {
            fits = wgsl_integer_operator(evaluation, &product, '*', scalar, x[0], x[1]) &&
                   wgsl_integer_operator(evaluation, result, '+', scalar, result->integer, product.integer);
        } else if (same(call->text, "abs")) {
            fits = wgsl_integer_operator(evaluation, &items[i], x[0] < 0 ? '-' : '+', scalar, 0, x[0]);
        } else {
            wgsl_set_integer(&items[i], pick_integer(call->text, x), scalar);
        }
    }
    return fits ? result : NULL;
}

const Value *wgsl_evaluate_builtin(Evaluation *evaluation, const Node *call) {
    const char *name = call->text;
    const WgslType *first = call->kid[0]->type;
    if (wgsl_is_integer(wgsl_read_as(evaluation, first)) &&
        wgsl_among(name, "abs clamp dot max min select sign")) {
        return integer_function(evaluation, call);
    }
    Numbers in[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    EACH (argument, call->kid[0]) {
        gather(argument->value, argument->type, &in[count++]);
    }
    Numbers out = {0};
    if (same(name, "bitcast")) {
        return bitcast(evaluation, call, &in[0]);
    }
    if (same(name, "determinant")) {
        out = single(determinant(&in[0], (size_t)first->count, 0, 0));
    } else if (same(name, "transpose")) {
        for (size_t i = 0; i < in[0].count; i++) {
            out.at[i] = in[0].at[i % first->count * first->element->count + i / first->count];
        }
    } else if (!vector_function(name, in, &out) && !packing_function(name, in, &out)) {
        each_component(call, in, &out);
    }
    return value_of(evaluation, call->type, &out);
}

const Value *wgsl_evaluate_matrix_constructor(Evaluation *evaluation, const Node *call) {
    Numbers all = {0};
    EACH (argument, call->kid[0]) {
        gather(argument->value, argument->type, &all);
    }
    return value_of(evaluation, call->type, &all);
}

const Value *wgsl_evaluate_matrix_operator(Evaluation *evaluation, char symbol, const WgslType *type,
                                           const Node *left, const Node *right) {
    Numbers a = {0};
    Numbers b = {0};
    Numbers out = {0};
    gather(left->value, left->type, &a);
    gather(right->value, right->type, &b);
    if (symbol != '*') {
        out = combine(1, &a, symbol == '+' ? 1 : -1, &b);
    } else if (a.count == 1 || b.count == 1) {
        out = a.count == 1 ? combine(a.at[0], &b, 0, &b) : combine(b.at[0], &a, 0, &a);
    } else {
        // A vector is one row on the left, and one column on the right.
        size_t inner = (size_t)left->type->count;
        size_t rows = a.count / inner;
        for (size_t i = 0; i < rows * (b.count / inner); i++) {
            for (size_t k = 0; k < inner; k++) {
                out.at[i] += a.at[k * rows + i % rows] * b.at[i / rows * inner + k];
            }
        }
    }
    return value_of(evaluation, type, &out);
}
