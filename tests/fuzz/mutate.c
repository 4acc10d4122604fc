// Changing bytes at random seldom gets a program past its parser. Changing words, numbers, bracketed parts
// and lines often does.
#include "fuzz/harness.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct Piece {
    const char *start;
    size_t length;
} Piece;

static size_t below(uint64_t *dice, size_t count) {
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*dice >> 33) % count;
}

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool is_in_line(char letter) {
    return letter != '\n';
}

static bool is_in_operator(char letter) {
    return letter && strchr("+-*/%<>=!&|^?", letter);
}

// The first run of such letters at or after a random place.
static Piece any_run(Piece text, uint64_t *dice, bool (*belongs)(char letter)) {
    const char *end = text.start + text.length;
    const char *first = text.start + below(dice, text.length);
    while (first < end && !belongs(*first)) {
        first++;
    }
    const char *last = first;
    while (first > text.start && belongs(first[-1])) {
        first--;
    }
    while (last < end && belongs(*last)) {
        last++;
    }
    return (Piece){first, (size_t)(last - first)};
}

static Piece any_number(Piece text, uint64_t *dice) {
    Piece word = any_run(text, dice, is_in_word);
    for (int tries = 0; tries < 20 && !(word.length && isdigit((unsigned char)*word.start)); tries++) {
        word = any_run(text, dice, is_in_word);
    }
    return word;
}

// A word, or a word with the brackets that follow it.
static Piece any_term(Piece text, uint64_t *dice) {
    Piece term = any_run(text, dice, is_in_word);
    size_t most = (size_t)(text.start + text.length - term.start);
    for (int depth = 0; term.length < most; term.length++) {
        char letter = term.start[term.length];
        depth += letter == '(' || letter == '[';
        if (!depth && !is_in_word(letter) && letter != '.') {
            break;
        }
        depth -= letter == ')' || letter == ']';
    }
    return term;
}

static Piece odd_number(uint64_t *dice) {
    static const char numbers[] =
        "0 1 2 3 -1 0.5 7 255 256 4096 65535 65536 16777216 2147483647 2147483648 -2147483648 4294967295 "
        "4294967296 9007199254740993 9223372036854775807 1e38 1e308 1e-45 1e-320 (0/0) (1/0) 0u 32u "
        "0xffffffffu";
    const char *start = numbers + below(dice, sizeof numbers - 1);
    while (start > numbers && start[-1] != ' ') {
        start--;
    }
    return (Piece){start, strcspn(start, " ")};
}

// run.mjs leaves the dictionary in the working folder.
static Piece known_word(Piece text, uint64_t *dice) {
    static char words[1 << 17];
    static size_t length;
    FILE *file = length ? NULL : fopen("dictionary", "rb");
    if (file) {
        length = fread(words, 1, sizeof words, file);
        fclose(file);
    }
    return any_run(length ? (Piece){words, length} : text, dice, is_in_word);
}

static void choose(Piece text, Piece donor, uint64_t *dice, Piece *old, Piece *replacement) {
    switch (below(dice, 8)) {
    case 0:
        *old = any_number(text, dice), *replacement = odd_number(dice);
        break;
    case 1:
        *old = any_run(text, dice, is_in_word), *replacement = known_word(text, dice);
        break;
    case 2:
        *old = any_run(text, dice, is_in_word), *replacement = any_run(donor, dice, is_in_word);
        break;
    case 3:
        *old = any_run(text, dice, is_in_operator), *replacement = any_run(donor, dice, is_in_operator);
        break;
    case 4:
        *old = any_run(text, dice, is_in_line), *replacement = (Piece){"", 0};
        break;
    case 5:
        *old = (Piece){any_run(text, dice, is_in_line).start, 0};
        *replacement = any_run(donor, dice, is_in_line);
        break;
    default:
        *old = any_term(text, dice), *replacement = any_term(donor, dice);
    }
}

size_t mutate_text(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    // An earlier input lends its parts.
    static char earlier[1 << 14], inserted[1 << 14];
    static size_t earlier_size;
    uint64_t dice = seed;
    if (!size || size > sizeof earlier || below(&dice, 5) == 0) {
        return LLVMFuzzerMutate(bytes, size, capacity);
    }
    char *start = (char *)bytes;
    if (!earlier_size || below(&dice, 20) == 0) {
        memcpy(earlier, start, earlier_size = size);
    }
    Piece text = {start, size}, old, replacement;
    choose(text, below(&dice, 3) ? text : (Piece){earlier, earlier_size}, &dice, &old, &replacement);
    if (size - old.length + replacement.length > capacity) {
        return LLVMFuzzerMutate(bytes, size, capacity);
    }
    size_t at = (size_t)(old.start - start);
    memcpy(inserted, replacement.start, replacement.length);
    memmove(start + at + replacement.length, start + at + old.length, size - at - old.length);
    memcpy(start + at, inserted, replacement.length);
    return size - old.length + replacement.length;
}
