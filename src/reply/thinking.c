// Reasoning models think aloud before they answer, and some services leave that in the reply.
#include "orrery/reply.h"

#include "base/arena.h"

#include <string.h>
#include <strings.h>

typedef struct Tags {
    const char *opening, *closing;
} Tags;

static const Tags known_tags[] = {
    {"<think>", "</think>"},     {"<thinking>", "</thinking>"},
    {"<thought>", "</thought>"}, {"<reasoning>", "</reasoning>"},
    {"[THINK]", "[/THINK]"},     {"<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
};

static bool starts_with(const char *text, const char *tag) {
    return *text == *tag && !strncasecmp(text, tag, strlen(tag));
}

// The pair that has one of its tags at the start of `text`, or NULL.
static const Tags *tags_at(const char *text) {
    for (size_t i = 0; i < COUNT_OF(known_tags); i++) {
        if (starts_with(text, known_tags[i].opening) || starts_with(text, known_tags[i].closing)) {
            return &known_tags[i];
        }
    }
    return NULL;
}

// Where the answer goes on. Thinking that was cut off has no closing tag, and no answer.
static const char *after_closing_tag(const char *text, const Tags *tags) {
    while (*text && !starts_with(text, tags->closing)) {
        text++;
    }
    text += *text ? strlen(tags->closing) : 0;
    return text + strspn(text, "\r\n");
}

void orr_reply_remove_thinking(char *text) {
    char *out = text;
    bool in_comment = false;
    for (const char *at = text; *at;) {
        in_comment = *at != '\n' && *at != '\r' && (in_comment || !strncmp(at, "// ", 3));
        const Tags *tags = tags_at(at);
        if (!tags) {
            *out++ = *at++;
            continue;
        }
        bool opens = starts_with(at, tags->opening);
        const char *end = at + strlen(opens ? tags->opening : tags->closing);
        bool is_quoted = out > text && out[-1] == *end && strchr("`'\"", *end);
        if (is_quoted || in_comment) {
            *out++ = *at++;
            continue;
        }
        // A closing tag stands alone where the opening one was part of the model's prompt.
        out = opens ? out : text;
        at = after_closing_tag(at, tags);
    }
    *out = '\0';
}
