// Decides which file each block of a reply is.
#include "orrery/reply.h"

#include "reply/blocks.h"
#include "reply/code.h"
#include "reply/validate.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_REPLY_MIB = 16, MAX_BLOCKS = 4096 };

typedef struct Fragment {
    const char *name, *problem;
} Fragment;

typedef struct Reply {
    orr_reply result; // first, so that the caller's pointer is ours
    Heap heap;
    Arena arena;
    const char *text;
    size_t size;
    Reading reading;
    LIST(Block) unnamed;
    LIST(Fragment) fragments;
} Reply;

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || (unsigned char)letter >= 0x80 ||
           (letter && strchr("_-./\\", letter));
}

// Moves `*at` to the next word before `end`, and returns its length without any full stop; 0 after the last.
static size_t next_word(const char **at, const char *end) {
    while (*at < end && (!is_in_word(**at) || !strncmp(*at, "//", 2))) {
        *at += strncmp(*at, "//", 2) ? 1 : 2;
    }
    size_t length = 0;
    while (*at + length < end && is_in_word((*at)[length])) {
        length++;
    }
    return length - (length > 1 && (*at)[length - 1] == '.');
}

static bool ends_in(const char *word, size_t length, const char *ending) {
    return length > strlen(ending) && !memcmp(word + length - strlen(ending), ending, strlen(ending));
}

// The shader file that a piece of text names, by file name or else by id. NULL if it names none, or several.
static const char *name_in(Reply *reply, const char *text, size_t size) {
    const char *found[2] = {0};
    bool is_ambiguous[2] = {0};
    for (const char *at = text, *end = text + size; (size = next_word(&at, end)); at += size) {
        const char *id = map_get(&reply->reading.shader_files, at, size);
        if (id || ends_in(at, size, ".wgsl")) {
            const char *name = id ? id : arena_copy(&reply->arena, at, size);
            is_ambiguous[id != NULL] |= found[id != NULL] && strcmp(found[id != NULL], name) != 0;
            found[id != NULL] = name;
        }
    }
    return is_ambiguous[!found[0]] ? NULL : found[!found[0]];
}

static bool is_comment(const char *line) {
    line += strspn(line, " \t");
    return !strncmp(line, "//", 2) || !strncmp(line, "/*", 2);
}

static const char *line_after(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && !strncasecmp(at, word, length);
}

// As in "// see common.wgsl", which speaks of another file.
static bool refers_elsewhere(const char *at, size_t length) {
    static const char *const words[] = {"see", "from", "in", "like", "as", "uses", "needs", "matches", "per"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (is_word(at, length, words[i])) {
            return true;
        }
    }
    return false;
}

typedef enum Heading { HEADING_NONE, HEADING_SHADER, HEADING_SCHEMA } Heading;

// A comment that holds a file's name and little else, as `orrery skeleton` puts above each shader.
static Heading heading_of(const char *line) {
    size_t words = 0;
    Heading heading = HEADING_NONE;
    const char *end = line_after(line);
    size_t length;
    for (const char *at = line; is_comment(line) && (length = next_word(&at, end)); at += length) {
        words += strspn(at, "-_/.") < length;
        if (words > 2 || (!heading && refers_elsewhere(at, length))) {
            return HEADING_NONE;
        }
        if (ends_in(at, length, ".wgsl")) {
            heading = HEADING_SHADER;
        } else if (is_word(at, length, SCHEMA_FILE)) {
            heading = HEADING_SCHEMA;
        }
    }
    return heading;
}

// One block may hold several files, each under its heading.
static void split(Reply *reply, Block block, Blocks *parts) {
    const char *start = block.code;
    bool has_code = false;
    for (const char *line = start; *line; line = line_after(line)) {
        if (has_code && heading_of(line) && parts->count <= MAX_BLOCKS) {
            block.code = arena_copy(&reply->arena, start, (size_t)(line - start));
            LIST_ADD(&reply->arena, *parts, (Block){block.caption, block.info, block.code, true});
            block.caption = block.info = "";
            start = line;
            has_code = false;
        }
        has_code |= !is_comment(line) && *line != '\n';
    }
    block.code = start;
    LIST_ADD(&reply->arena, *parts, block);
}

static void offer(Reply *reply, const char *name, const Block *block) {
    const char *problem = validate_block(&reply->reading, name, block->info, block->code);
    if (problem) {
        LIST_ADD(&reply->arena, reply->fragments, (Fragment){name, problem});
    } else {
        reading_take(&reply->reading, name, block->code);
    }
}

// Beside the whole file, a fragment of it only illustrates a remark.
static void report_fragments(Reply *reply) {
    Map reported = {.arena = &reply->arena};
    for (size_t i = 0; i < reply->fragments.count; i++) {
        const char *name = reply->fragments.items[i].name;
        if (!reading_find(&reply->reading, name) && !map_get(&reported, name, strlen(name))) {
            reading_complain(&reply->reading, name, reply->fragments.items[i].problem);
            map_put(&reported, name, strlen(name), reply);
        }
    }
}

static bool is_schema(const Block *block) {
    return code_declares_schema(block->code) ||
           (heading_of(block->code) == HEADING_SCHEMA && !code_has_entry_point(block->code));
}

static const char *shader_name(Reply *reply, const Block *block) {
    const char *name = name_in(reply, block->info, strlen(block->info));
    const char *end = block->code;
    for (; !name && *end && (is_comment(end) || *end == '\n'); end = line_after(end)) {
        name =
            heading_of(end) == HEADING_SHADER ? name_in(reply, end, (size_t)(line_after(end) - end)) : NULL;
    }
    const char *in_prose = name ? NULL : name_in(reply, block->caption, strlen(block->caption));
    // A few lines that illustrate a remark about a shader are not that shader.
    bool is_whole = code_has_entry_point(block->code) || (in_prose && !strcmp(in_prose, COMMON_FILE));
    if (name || !is_whole) {
        return name;
    }
    if (in_prose) {
        return in_prose;
    }
    return name_in(reply, block->code, (size_t)(end - block->code));
}

static void add_shader(Reply *reply, const Block *block) {
    const char *name = shader_name(reply, block);
    if (!name) {
        if (code_has_entry_point(block->code)) {
            LIST_ADD(&reply->arena, reply->unnamed, *block);
        }
        return;
    }
    // "shaders/move.wgsl" is a model's habit; anything that climbs or starts at the root is not.
    const char *base = name + strlen(name);
    while (base > name && !strchr("/\\", base[-1])) {
        base--;
    }
    if (strstr(name, "..") || strchr("/\\", name[0]) || strchr(".-", base[0]) || strlen(base) > MAX_NAME) {
        reading_complain(&reply->reading, name, "is not the name of a file in the simulation's folder");
    } else {
        offer(reply, base, block);
    }
}

// Shaders that say nothing of their names are taken in the schema's order, if they are just enough.
static void match_unnamed(Reply *reply) {
    Names missing = {0};
    for (size_t i = 0; i < orr_sim_shader_count(reply->reading.sim); i++) {
        const char *name = reading_shader_file(&reply->reading, i);
        if (!reading_find(&reply->reading, name)) {
            LIST_ADD(&reply->arena, missing, name);
        }
    }
    if (reply->unnamed.count && reply->unnamed.count != missing.count) {
        reading_complain(&reply->reading, "a shader",
                         "does not say which it is: put `// NAME.wgsl` on its first line");
        return;
    }
    for (size_t i = 0; i < reply->unnamed.count; i++) {
        offer(reply, missing.items[i], &reply->unnamed.items[i]);
    }
}

static void read_files(Reply *reply) {
    Blocks blocks = blocks_find(&reply->arena, reply->text, reply->size);
    Blocks parts = {0};
    for (size_t i = 0; i < blocks.count; i++) {
        split(reply, blocks.items[i], &parts);
    }
    if (parts.count > MAX_BLOCKS) {
        reading_complain(&reply->reading, "the reply", "is past the limit of 4,096 blocks");
        return;
    }
    if (parts.count && !parts.items[parts.count - 1].is_closed) {
        parts.count--;
        reply->result.is_cut_off = true;
        reading_complain(&reply->reading, "the last block", "is cut off before its closing fence");
    }
    for (size_t i = 0; i < parts.count; i++) {
        if (is_schema(&parts.items[i]) && !code_is_only_comments(parts.items[i].code)) {
            offer(reply, SCHEMA_FILE, &parts.items[i]);
        }
    }
    validate_schema(&reply->reading);
    for (size_t i = 0; i < parts.count; i++) {
        if (!is_schema(&parts.items[i]) && !code_is_only_comments(parts.items[i].code)) {
            add_shader(reply, &parts.items[i]);
        }
    }
    match_unnamed(reply);
    report_fragments(reply);
    validate_shaders(&reply->reading);
}

static void parse(void *context) {
    Reply *reply = context;
    if (reply->size > (size_t)MAX_REPLY_MIB << 20) {
        reading_complain(&reply->reading, "the reply", "is larger than the limit of 16 MiB");
    } else {
        read_files(reply);
    }
    reply->result.files = reply->reading.files.items;
    reply->result.file_count = reply->reading.files.count;
    reply->result.problems = text_string(&reply->reading.problems);
}

const orr_reply *orr_reply_parse_for(const char *text, size_t size, const orr_files *present) {
    Reply *reply = calloc(1, sizeof *reply);
    if (!reply) {
        return NULL;
    }
    Arena *arena = &reply->arena;
    *reply = (Reply){.arena = {.heap = &reply->heap},
                     .text = text,
                     .size = size,
                     .reading = {.arena = arena,
                                 .present = *present,
                                 .present_texts = {.arena = arena},
                                 .problems = {.arena = arena}}};
    bool parsed = heap_guard(&reply->heap, parse, reply);
    orr_sim_destroy(reply->reading.sim);
    if (!parsed) {
        orr_reply_destroy(&reply->result);
    }
    return parsed ? &reply->result : NULL;
}

static const void *read_only_schema(void *schema, const char *name, size_t *size, const char **problem) {
    (void)problem;
    if (!schema || strcmp(name, SCHEMA_FILE) != 0) {
        return NULL;
    }
    *size = strlen(schema);
    return schema;
}

const orr_reply *orr_reply_parse(const char *text, size_t size, const char *schema) {
    return orr_reply_parse_for(text, size, &(orr_files){.read = read_only_schema, .context = (void *)schema});
}

void orr_reply_destroy(const orr_reply *reply) {
    if (reply) {
        heap_release(&((Reply *)reply)->heap);
        free((Reply *)reply);
    }
}
