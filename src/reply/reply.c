// Decides which file each block of a reply is.
#include "orrery/reply.h"

#include "base/map.h"
#include "base/text.h"
#include "orrery/sim.h"
#include "reply/blocks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPLY_MIB = 16, MAX_FILES = 256, MAX_NAME = 200, MAX_PROBLEM_BYTES = 4000 };

static const char schema_name[] = "schema.ts";

typedef struct Reply {
    orr_reply result; // first, so that the caller's pointer is ours
    Heap heap;
    Arena arena;
    const char *text, *schema;
    size_t size;
    orr_sim *sim; // of the schema, for its ids
    Map ids;
    LIST(orr_reply_file) files;
    LIST(const char *) unnamed;
    Text problems;
} Reply;

static void complain(Reply *reply, const char *name, const char *problem) {
    if (reply->problems.length < MAX_PROBLEM_BYTES) {
        text_addf(&reply->problems, "%.*s %s\n", MAX_NAME, name, problem);
    }
}

static orr_reply_file *find_file(Reply *reply, const char *name) {
    for (size_t i = 0; i < reply->files.count; i++) {
        if (!strcmp(reply->files.items[i].name, name)) {
            return &reply->files.items[i];
        }
    }
    return NULL;
}

static void add_file(Reply *reply, const char *name, const char *text) {
    orr_reply_file *earlier = find_file(reply, name);
    if (earlier) {
        earlier->text = text;
    } else if (reply->files.count < MAX_FILES) {
        LIST_ADD(&reply->arena, reply->files, (orr_reply_file){name, text});
    } else {
        complain(reply, name, "is past the limit of 256 files");
    }
}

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
        const char *id = map_get(&reply->ids, at, size);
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

// A comment that holds a file's name and little else, as `orrery skeleton` puts above each shader.
static bool is_heading(const char *line) {
    size_t words = 0;
    bool names_file = false;
    const char *end = line_after(line);
    size_t length;
    for (const char *at = line; is_comment(line) && words <= 2 && (length = next_word(&at, end));
         at += length) {
        words += strspn(at, "-_/.") < length;
        names_file |= ends_in(at, length, ".wgsl");
    }
    return names_file && words <= 2;
}

static bool has_entry_point(const char *code) {
    return strstr(code, "@compute") || strstr(code, "@vertex") || strstr(code, "@fragment");
}

static bool declares_schema(const char *code) {
    static const char *const forms[] = {"const schema", "let schema", "var schema", "export default"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        for (const char *at = code; (at = strstr(at, forms[i])); at++) {
            const char *after = at + strlen(forms[i]);
            after += strspn(after, " ");
            if (*after && strchr(":={", *after)) {
                return true;
            }
        }
    }
    return false;
}

// One block may hold several files, each under its heading.
static void split(Reply *reply, Block block, Blocks *parts) {
    const char *start = block.code;
    bool has_code = false;
    for (const char *line = start; *line; line = line_after(line)) {
        if (has_code && is_heading(line) && parts->count <= MAX_FILES) {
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

static const void *read_schema(void *text, const char *name, size_t *size, const char **problem) {
    (void)name, (void)problem;
    *size = strlen(text);
    return text;
}

static void learn_ids(Reply *reply, const char *schema) {
    reply->sim = orr_sim_load(
        &(orr_sim_desc){.files = {.read = read_schema, .context = (void *)schema}, .schema_only = true});
    if (!reply->sim) {
        heap_exhausted(&reply->heap);
    }
    for (size_t i = 0; i < orr_sim_shader_count(reply->sim); i++) {
        const char *id = orr_sim_shader_id(reply->sim, i);
        map_put(&reply->ids, id, strlen(id), (void *)arena_format(&reply->arena, "%s.wgsl", id));
    }
}

static const char *shader_name(Reply *reply, const Block *block) {
    const char *name = name_in(reply, block->info, strlen(block->info));
    const char *end = block->code;
    for (; !name && *end && (is_comment(end) || *end == '\n'); end = line_after(end)) {
        name = is_heading(end) ? name_in(reply, end, (size_t)(line_after(end) - end)) : NULL;
    }
    const char *in_prose = name ? NULL : name_in(reply, block->caption, strlen(block->caption));
    // A few lines that illustrate a remark about a shader are not that shader.
    bool is_whole = has_entry_point(block->code) || (in_prose && !strcmp(in_prose, "common.wgsl"));
    return name || !is_whole ? name
           : in_prose        ? in_prose
                             : name_in(reply, block->code, (size_t)(end - block->code));
}

static void add_shader(Reply *reply, const Block *block) {
    const char *name = shader_name(reply, block);
    if (!name) {
        if (has_entry_point(block->code)) {
            LIST_ADD(&reply->arena, reply->unnamed, block->code);
        }
        return;
    }
    // "shaders/move.wgsl" is a model's habit; anything that climbs or starts at the root is not.
    const char *base = name + strlen(name);
    while (base > name && !strchr("/\\", base[-1])) {
        base--;
    }
    if (strstr(name, "..") || strchr("/\\", name[0]) || strchr(".-", base[0]) || strlen(base) > MAX_NAME) {
        complain(reply, name, "is not the name of a file in the simulation's folder");
    } else {
        add_file(reply, base, block->code);
    }
}

// Shaders that say nothing of their names are taken in the schema's order, if they are just enough.
static void match_unnamed(Reply *reply) {
    LIST(const char *) missing = {0};
    for (size_t i = 0; reply->sim && i < orr_sim_shader_count(reply->sim); i++) {
        const char *id = orr_sim_shader_id(reply->sim, i);
        const char *name = map_get(&reply->ids, id, strlen(id));
        if (!find_file(reply, name)) {
            LIST_ADD(&reply->arena, missing, name);
        }
    }
    if (reply->unnamed.count && reply->unnamed.count != missing.count) {
        complain(reply, "a shader", "does not say which it is: put `// NAME.wgsl` on its first line");
        return;
    }
    for (size_t i = 0; i < reply->unnamed.count; i++) {
        add_file(reply, missing.items[i], reply->unnamed.items[i]);
    }
}

static void read_files(Reply *reply) {
    Blocks blocks = blocks_find(&reply->arena, reply->text, reply->size);
    Blocks parts = {0};
    for (size_t i = 0; i < blocks.count; i++) {
        split(reply, blocks.items[i], &parts);
    }
    if (parts.count && !parts.items[parts.count - 1].is_closed) {
        parts.count--;
        reply->result.is_cut_off = true;
        complain(reply, "the last block", "is cut off before its closing fence");
    }
    for (size_t i = 0; i < parts.count; i++) {
        if (declares_schema(parts.items[i].code)) {
            add_file(reply, schema_name, parts.items[i].code);
        }
    }
    if (reply->files.count || reply->schema) {
        learn_ids(reply, reply->files.count ? reply->files.items[0].text : reply->schema);
    }
    for (size_t i = 0; i < parts.count; i++) {
        if (!declares_schema(parts.items[i].code)) {
            add_shader(reply, &parts.items[i]);
        }
    }
    match_unnamed(reply);
}

static void parse(void *context) {
    Reply *reply = context;
    if (reply->size > (size_t)MAX_REPLY_MIB << 20) {
        complain(reply, "the reply", "is larger than the limit of 16 MiB");
    } else {
        read_files(reply);
    }
    reply->result.files = reply->files.items;
    reply->result.file_count = reply->files.count;
    reply->result.problems = text_string(&reply->problems);
}

const orr_reply *orr_reply_parse(const char *text, size_t size, const char *schema) {
    Reply *reply = calloc(1, sizeof *reply);
    if (!reply) {
        return NULL;
    }
    *reply = (Reply){.arena = {.heap = &reply->heap},
                     .text = text,
                     .size = size,
                     .schema = schema,
                     .ids = {.arena = &reply->arena},
                     .problems = {.arena = &reply->arena}};
    bool parsed = heap_guard(&reply->heap, parse, reply);
    orr_sim_destroy(reply->sim);
    if (!parsed) {
        orr_reply_destroy(&reply->result);
    }
    return parsed ? &reply->result : NULL;
}

void orr_reply_destroy(const orr_reply *reply) {
    if (reply) {
        heap_release(&((Reply *)reply)->heap);
        free((Reply *)reply);
    }
}
