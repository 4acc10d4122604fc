#include "draw/font.h"

#include <math.h>

enum { GLYPH_COUNT = FONT_MISSING + 1 - FONT_FIRST, BASELINE = 3, CURVE_STEPS = 4 };

// Spaces part the strokes. A point is two hexadecimal digits, x and y, with the baseline at a y of 3, small
// letters reaching a and capitals d. The stroke bends towards a point marked ~, without touching it.
// clang-format off
static const char *const glyphs[GLYPH_COUNT] = {
    "", "1d16 1313", "0d0a 3d3a", // space ! "
    "133d 536d 0676 0a7a", "6b~5c3c~0c0a~0838~6866~6434~1405 3e32", "2d~4d4b~4929~090b~0d2d 77~9795~9373~5355~5777 138d", // # $ %
    "832a~1d3d~6c48~0705~0333~6378", "0d0a", "3e~0b07~0431", // & ' (
    "0e~3b37~3401", "3d37 0c68 086c", "0868 3b35", // ) * +
    "1401", "0858", "1313", // , - .
    "025d", "3d~6d68~6333~0308~0d3d", "1b4d43", // / 0 1
    "0b~1d3d~6d6a~68460363", "0c~1d3d~6d6b~6828~6866~6333~1304", "535d0666", // 2 3 4
    "6d1d08~1939~6966~6333~1304", "5d~0d06~0333~6366~6939~0906", "0d6d23", // 5 6 7
    "38~080b~0d3d~6d6b~6838~0806~0333~6366~6838", "13~636a~6d3d~0d0a~0737~676a", "1313 1919", // 8 9 :
    "1401 1919", "6b0865", "0666 0a6a", // ; < =
    "0b6805", "0b~1d3d~6d6b~6a49~3836 3333", "68~6a5a~3a38~3656~6668 6a67~6686~9698~9d5d~0d08~0252", // > ? @
    "034d83 1676", "0838~787b~7d3d0d0333~7376~7838", "7c~6d4d~0d08~0343~6374", // A B C
    "030d3d~7d78~733303", "6d0d0363 0858", "6d0d03 0858", // D E F
    "7c~6d4d~0d08~0343~73757848", "0d03 7d73 0878", "1d13", // G H I
    "5d56~5323~1304", "0d03 7d07 2973", "0d0363", // J K L
    "030d458d83", "030d737d", "4d~8d88~8343~0308~0d4d", // M N O
    "030d3d~7d7a~773707", "4d~8d88~8343~0308~0d4d 5582", "030d3d~7d7a~773707 4773", // P Q R
    "6c~5d3d~0d0b~0938~6765~6333~1304", "0d8d 4d43", "0d07~0343~83878d", // S T U
    "0d438d", "0d235b83ad", "0d73 037d", // V W X
    "0d488d 4843", "0d7d0373", "3e0e0131", // Y Z [
    "0d52", "0e3e3101", "093d69", // backslash ] ^
    "0272", "0d2b", "1a3a~5a5853 5727~0705~0323~4355", // _ ` a
    "0d03 08~1a3a~6a67~6333~1305", "59~4a3a~0a07~0333~4354", "6d63 68~5a3a~0a07~0333~5365", // b c d
    "0767~6a3a~0a07~0333~5364", "4d~1d1a13 0a4a", "6a63~6030~2011 68~5a3a~0a07~0333~5365", // e f g
    "0d03 08~1a3a~5a5753", "1a13 1d1d", "2a22~2000 2d2d", // h i j
    "0d03 5a05 2753", "1d15~1323", "0a03 08~1a2a~4a4843 48~5a6a~8a8883", // k l m
    "0a03 08~1a3a~5a5753", "3a~6a67~6333~0307~0a3a", "0a00 08~1a3a~6a67~6333~1305", // n o p
    "6a60 68~5a3a~0a07~0333~5365", "0a03 07~1a4a", "59~4a2a~0a09~0727~5755~5333~1304", // q r s
    "1c15~133343 0a4a", "5a53 55~4323~03060a", "0a336a", // t u v
    "0a234a638a", "0a63 036a", "0a33 6a33~2000", // w x y
    "0a5a0353", "4e~2e2b~2808~2825~2141", "1e11", // z { |
    "0e~2e2b~2848~2825~2101", "07~2a38~4669", "155a 1a55", // } ~ times
    "030d6d6303", // missing
};
// clang-format on

typedef struct Point {
    float x, y;
} Point;

typedef struct Segment {
    Point from, to;
} Segment;

typedef LIST(Segment) Segments;

static float digit(char c) {
    return (float)(c >= 'a' ? c - 'a' + 10 : c - '0');
}

static Point take_point(const char **text) {
    *text += 2;
    return (Point){digit((*text)[-2]), digit((*text)[-1]) - BASELINE};
}

float font_advance(uint32_t letter) {
    // Digits are all as wide, so that columns of numbers line up.
    float width = 2.0F;
    if (letter >= '0' && letter <= '9') {
        width = 6.0F;
    } else if (letter == ' ') {
        width = 3.0F;
    }
    for (const char *text = glyphs[letter - FONT_FIRST]; *text;) {
        text += *text == ' ' || *text == '~';
        width = fmaxf(width, take_point(&text).x);
    }
    return width + (letter == '.' || letter == 'i' || letter == 'l' ? 2.0F : 2.5F);
}

// A conic arc, which is nearly a quarter of an ellipse when `bend` is a box's corner.
static void add_curve(Arena *arena, Segments *segments, Point from, Point bend, Point to) {
    Point last = from;
    for (int i = 1; i <= CURVE_STEPS; i++) {
        float t = (float)i / CURVE_STEPS, a = (1 - t) * (1 - t), b = 1.7F * t * (1 - t), c = t * t;
        Point next = {(a * from.x + b * bend.x + c * to.x) / (a + b + c),
                      (a * from.y + b * bend.y + c * to.y) / (a + b + c)};
        LIST_ADD(arena, *segments, (Segment){last, next});
        last = next;
    }
}

static void add_strokes(Arena *arena, Segments *segments, const char *text) {
    while (*text) {
        Point from = take_point(&text);
        while (*text && *text != ' ') {
            bool is_curve = *text == '~';
            text += is_curve;
            Point next = take_point(&text), to = is_curve ? take_point(&text) : next;
            if (is_curve) {
                add_curve(arena, segments, from, next, to);
            } else {
                LIST_ADD(arena, *segments, (Segment){from, to});
            }
            from = to;
        }
        text += *text == ' ';
    }
}

GpuHandle font_create_buffer(GpuOwner *owner) {
    Segments table = {0};
    for (size_t i = 0; i < GLYPH_COUNT; i++) {
        LIST_ADD(owner->arena, table, (Segment){0});
    }
    for (uint32_t i = 0; i < GLYPH_COUNT; i++) {
        size_t first = table.count;
        add_strokes(owner->arena, &table, glyphs[i]);
        table.items[i] =
            (Segment){{(float)first, (float)(table.count - first)}, {font_advance(FONT_FIRST + i), 0}};
    }
    GpuHandle buffer = make_buffer(owner, table.count * sizeof(Segment), GPU_BUFFER_STORAGE);
    gpu_write_buffer(owner->gpu, buffer, 0, table.items, table.count * sizeof(Segment));
    return buffer;
}
