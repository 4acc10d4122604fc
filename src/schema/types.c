// The `structs` string, and the types that resources name.
#include "schema/reader.h"

#include <string.h>

static const char *find_in_file(const Reader *reader, const char *text, Span near) {
    const char *file = reader->source->text;
    const char *found = near.source == reader->source ? strstr(file + near.offset, text) : NULL;
    return found ? found : strstr(file, text);
}

// The text, pushed to the line and column at which the schema file has it.
static const Source *source_in_place(Reader *reader, const char *text, const char *place) {
    Position position = span_position((Span){reader->source, (uint32_t)(place - reader->source->text), 0});
    size_t lines = position.line - 1;
    size_t margin = lines + position.column - 1;
    size_t length = strlen(text);
    char *padded = arena_alloc(reader->arena, margin + length + 1, 1);
    memset(padded, ' ', margin);
    memset(padded, '\n', lines);
    memcpy(padded + margin, text, length + 1);
    Source *source = ARENA_NEW(reader->arena, Source);
    *source = (Source){reader->source->path, padded, (uint32_t)(margin + length)};
    return source;
}

// For a string that was put together: at the line if the file has it whole, else at the string.
static void report_in_file(Reader *reader, const Diag *diag, const Source *structs, Span string_at) {
    Span place = source_span_at(structs, diag->line, diag->column);
    Position position = span_position(place);
    const char *line = arena_copy(reader->arena, position.line_start, position.line_length);
    size_t indent = strspn(line, " \t");
    size_t column = (size_t)(structs->text + place.offset - position.line_start);
    const char *found =
        line[indent] && column >= indent ? find_in_file(reader, line + indent, string_at) : NULL;
    if (found) {
        Span at = {reader->source, (uint32_t)((size_t)(found - reader->source->text) + column - indent), 1};
        diag_error(reader->diags, at, "%s", diag->message);
    } else {
        diag_error(reader->diags, string_at, "%s, in the line `%.200s`", diag->message, line + indent);
    }
    if (diag->mend) {
        diag_mend(reader->diags, "%s", diag->mend);
    }
}

static WgslTypes *parse_structs(Reader *reader, const Given *structs) {
    const char *text = reader_string(reader, structs, "");
    const char *place = find_in_file(reader, text, structs->at);
    if (place) {
        return wgsl_types_parse(reader->arena, source_in_place(reader, text, place), reader->diags);
    }
    Source *source = ARENA_NEW(reader->arena, Source);
    *source = (Source){arena_format(reader->arena, "%s (structs)", reader->source->path), text,
                       (uint32_t)strlen(text)};
    Diags inner = {.arena = reader->arena};
    WgslTypes *types = wgsl_types_parse(reader->arena, source, &inner);
    for (size_t i = 0; i < inner.list.count; i++) {
        if (inner.list.items[i].is_error) {
            report_in_file(reader, &inner.list.items[i], source, structs->at);
        }
    }
    return types;
}

void read_structs(Reader *reader, const Given *structs) {
    WgslTypes *types = structs->ok ? parse_structs(reader, structs) : NULL;
    reader->lost_structs |= structs->ok && !types;
    reader->schema->types = types ? types : wgsl_types_parse(reader->arena, NULL, reader->diags);
}

const WgslType *builtin_type(Reader *reader, const char *spelling) {
    return wgsl_types_find(reader->schema->types, spelling, reader->schema->at, reader->diags);
}

// The part of a type that no buffer can hold, or NULL.
static const WgslType *unstorable_part(Reader *reader, const WgslType *type) {
    if (type->kind == WGSL_BOOL || type->kind == WGSL_HANDLE || (type->kind == WGSL_ARRAY && !type->count)) {
        return type;
    }
    if (type->kind != WGSL_STRUCT) {
        return type->element ? unstorable_part(reader, type->element) : NULL;
    }
    // Structs share their members' types, so each is walked once. A sound one is noted as itself.
    const WgslType *part = map_get(&reader->unstorable_parts, (const void *)&type, sizeof type);
    for (size_t i = 0; !part && i < type->count; i++) {
        part = unstorable_part(reader, type->members[i].type);
    }
    map_put(&reader->unstorable_parts, (const void *)&type, sizeof type, (void *)(part ? part : type));
    return part == type ? NULL : part;
}

const WgslType *read_buffer_type(Reader *reader, const Given *spelling) {
    Diags unheard = {.arena = reader->arena};
    const WgslType *type = wgsl_types_find(reader->schema->types, lang_string(spelling->value), spelling->at,
                                           reader->lost_structs ? &unheard : reader->diags);
    const WgslType *part = NULL;
    if (type) {
        part = unstorable_part(reader, type->kind == WGSL_ARRAY ? type->element : type);
    }
    if (part) {
        diag_error(reader->diags, spelling->at, "a buffer cannot hold `%s`%s", part->name,
                   part == type ? "" : arena_format(reader->arena, ", which is part of `%s`", type->name));
        const char *mend = "declare a resource with `type: \"texture\"` or `\"sampler\"`";
        if (part->kind == WGSL_BOOL) {
            mend = "use `u32`, with 0 and 1";
        } else if (part->kind == WGSL_ARRAY) {
            mend = "give the array a length, or a resource of its own";
        }
        diag_mend(reader->diags, "%s", mend);
        return NULL;
    }
    return type;
}
