#include "reply/blocks.h"

#include "base/text.h"
#include "orrery/reply.h"

#include <string.h>

typedef struct Fence {
    char mark;
    size_t length, indent;
} Fence;

static char *answer_of(Arena *arena, const char *text, size_t size) {
    char *answer = arena_copy(arena, text, size);
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\r' && (i + 1 == size || text[i + 1] != '\n')) {
            answer[length++] = '\n';
        } else if (text[i] != '\r' && text[i] != '\0') {
            answer[length++] = text[i];
        }
    }
    answer[length] = '\0';
    orr_reply_remove_thinking(answer);
    return answer + (strncmp(answer, "\xef\xbb\xbf", 3) ? 0 : 3);
}

static size_t run_of(const char *text, char mark) {
    size_t length = 0;
    while (text[length] == mark) {
        length++;
    }
    return length;
}

// Returns what follows the fence, or NULL. A fence may end a line of prose, if a bare word follows it.
static const char *opens_block(char *line, Fence *fence) {
    size_t indent = strspn(line, " \t");
    char *start = run_of(line + indent, '~') >= 3 ? line + indent : strstr(line, "```");
    if (!start) {
        return NULL;
    }
    *fence = (Fence){.mark = *start, .length = run_of(start, *start), .indent = indent};
    const char *info = start + fence->length;
    if (strchr(info, '`') || (start != line + indent && (!*info || strpbrk(info, " .,")))) {
        return NULL;
    }
    *start = '\0';
    return info;
}

// Cuts the fence off the line, which it may share with the last of the code.
static bool closes_block(char *line, const Fence *fence) {
    size_t end = strlen(line);
    while (end && (line[end - 1] == ' ' || line[end - 1] == '\t')) {
        end--;
    }
    size_t start = end;
    while (start && line[start - 1] == fence->mark) {
        start--;
    }
    bool closes =
        end - start >= fence->length && (strspn(line, " \t") == start || strchr("};", line[start - 1]));
    if (closes) {
        line[start] = '\0';
    }
    return closes;
}

static char *next_line(char **rest) {
    char *line = *rest;
    char *end = line ? strchr(line, '\n') : NULL;
    *rest = end ? end + 1 : NULL;
    if (end) {
        *end = '\0';
    }
    return line;
}

static bool is_blank(const char *line) {
    return !line[strspn(line, " \t")];
}

static void read_code(Arena *arena, char **rest, const Fence *fence, Block *block) {
    Text code = {.arena = arena};
    for (char *line; !block->is_closed && (line = next_line(rest));) {
        block->is_closed = closes_block(line, fence);
        size_t indent = strspn(line, " \t");
        if (!block->is_closed || !is_blank(line)) {
            text_add(&code, line + (indent < fence->indent ? indent : fence->indent));
            text_add(&code, "\n");
        }
    }
    block->code = text_string(&code);
}

Blocks blocks_find(Arena *arena, const char *text, size_t size) {
    const char *answer = answer_of(arena, text, size);
    char *rest = arena_string(arena, answer);
    Blocks blocks = {0};
    const char *caption = "";
    for (char *line; (line = next_line(&rest));) {
        Fence fence;
        const char *info = opens_block(line, &fence);
        caption = is_blank(line) ? caption : line;
        if (info) {
            Block block = {.caption = caption, .info = info};
            read_code(arena, &rest, &fence, &block);
            LIST_ADD(arena, blocks, block);
            caption = "";
        }
    }
    if (!blocks.count) {
        LIST_ADD(arena, blocks, (Block){.caption = "", .info = "", .code = answer, .is_closed = true});
    }
    return blocks;
}
