// Works out a uniform's struct from its object.
#include "base/suggest.h"
#include "schema/reader.h"

#include <math.h>

enum { MAX_UNIFORM_BYTES = 65536 };

// A value within the object, and what `types` says of it.
typedef struct Part {
    const char *key;
    const char *type_name; // for the struct, if it is an object
    LangValue value;
    Span at;
    const WgslType *scalar; // of the numbers in it
    Given types;            // of its fields
    int depth;
} Part;

static const WgslType *infer(Reader *reader, const Part *part);

static bool is_scalar(LangValue value) {
    return value.kind == LANG_NUMBER || value.kind == LANG_BOOL;
}

bool schema_check_number(const char *key, double number, const WgslType *scalar, Span at, Diags *diags) {
    WgslFit fit = wgsl_fit(scalar, number);
    if (fit == WGSL_FITS) {
        return true;
    }
    if (!wgsl_is_float(scalar)) {
        diag_error(diags, at, "`%s` cannot be %.15g, because it is %s `%s`", key, number,
                   scalar->kind == WGSL_U32 ? "a" : "an", scalar->name);
        diag_mend(diags, "use a whole number that fits, or another type in `types`");
        return false;
    }
    diag_error(diags, at, "`%s` cannot be %.15g, which as an `%s` would be %s", key, number, scalar->name,
               fit == WGSL_TOO_SMALL ? "0" : "infinite");
    diag_mend(diags, "choose units that bring it nearer to 1, or give its uniform `types: { %s: \"f64\" }`",
              key);
    return false;
}

static bool check_scalar(Reader *reader, const char *key, LangValue value, const WgslType *type, Span at) {
    if (!is_scalar(value)) {
        diag_error(reader->diags, at, "`%s` holds %s where `%s` needs a number", key,
                   lang_kind_name(value.kind), type->name);
        diag_mend(reader->diags, "make it a number or a boolean");
        return false;
    }
    if (value.kind == LANG_NUMBER && !schema_check_number(key, value.number, type, at, reader->diags)) {
        return false;
    }
    if (value.kind == LANG_NUMBER && isnan(value.number)) {
        diag_warning(reader->diags, at, "`%s` is NaN", key);
        diag_mend(reader->diags, "look for a division by zero, or a field that does not exist");
    }
    return true;
}

bool check_value(Reader *reader, const char *key, LangValue value, const WgslType *type, Span at) {
    if (!reader_spend(reader, 1, at)) {
        return false;
    }
    bool is_struct = type->kind == WGSL_STRUCT;
    if (!is_struct && !type->element) {
        return check_scalar(reader, key, value, type, at);
    }
    if (type->kind == WGSL_ATOMIC || !type->count) {
        diag_error(reader->diags, at, "a uniform cannot hold `%s`", type->name);
        diag_mend(reader->diags, "keep `%s` in a storage resource", key);
        return false;
    }
    if (type->kind == WGSL_MATRIX && value.kind == LANG_ARRAY &&
        lang_count(value) == type->count * type->element->count) {
        const WgslType *flat =
            wgsl_types_array(reader->schema->types, wgsl_scalar_of(type), lang_count(value));
        return check_value(reader, key, value, flat, at);
    }
    LangKind kind = is_struct ? LANG_OBJECT : LANG_ARRAY;
    bool ok = value.kind == kind && lang_count(value) == type->count;
    for (size_t i = 0; ok && i < type->count; i++) {
        LangEntry entry = lang_at(value, i);
        ok = !is_struct || lang_find(value, type->members[i].name, &entry);
        if (ok && !check_value(reader, key, entry.value, is_struct ? type->members[i].type : type->element,
                               span_or(entry.value_at, at))) {
            return false;
        }
    }
    if (!ok) {
        diag_error(reader->diags, at, "`%s` does not have the shape of `%s` here", key, type->name);
        Text mend = {.arena = reader->arena};
        const char *items = type->kind == WGSL_MATRIX ? "columns, each an array" : "elements";
        text_addf(&mend, "write %s of %zu %s", lang_kind_name(kind), (size_t)type->count,
                  is_struct ? "fields:" : items);
        for (size_t i = 0; is_struct && i < type->count && i < SUGGEST_MAX_LISTED; i++) {
            text_addf(&mend, "%s `%s`", i ? "," : "", type->members[i].name);
        }
        diag_mend(reader->diags, "%s", text_string(&mend));
    }
    return ok;
}

// The author's own structs keep their names.
static const WgslType *add_struct(Reader *reader, const char *name, const WgslMember *members, size_t count) {
    const char *free_name = name;
    for (int number = 2; wgsl_types_declared(reader->schema->types, free_name); number++) {
        free_name = arena_format(reader->arena, "%s%d", name, number);
    }
    return wgsl_types_struct(reader->schema->types, free_name, members, count, true);
}

// `type` is NULL if it was too large even to make.
static bool check_size(Reader *reader, const Part *part, const WgslType *type) {
    if (type && type->size <= MAX_UNIFORM_BYTES) {
        return true;
    }
    diag_error(reader->diags, part->at, "`%s` is above a uniform's limit of %d bytes", part->key,
               MAX_UNIFORM_BYTES);
    diag_mend(reader->diags,
              "move large arrays to a storage resource; here each element takes 16 bytes or more");
    return false;
}

static const WgslType *infer_array(Reader *reader, const Part *part) {
    size_t count = lang_count(part->value);
    Part first = *part;
    first.value = lang_at(part->value, 0).value;
    first.depth++;
    const WgslType *element = infer(reader, &first);
    if (!element) {
        return NULL;
    }
    const WgslType *type =
        is_scalar(first.value) && count >= 2 && count <= 4
            ? builtin_type(reader, arena_format(reader->arena, "vec%zu<%s>", count, element->name))
            : wgsl_types_array(reader->schema->types, element, count);
    return check_size(reader, part, type) && check_value(reader, part->key, part->value, type, part->at)
               ? type
               : NULL;
}

// `types` may give a field's whole type, the type of the numbers in it, or the types of its own fields.
static const WgslType *field_type(Reader *reader, const Part *owner, const LangEntry *entry) {
    Part part = {.key = entry->key,
                 .value = entry->value,
                 .at = entry->value_at,
                 .scalar = owner->scalar,
                 .depth = owner->depth + 1};
    if (!is_scalar(part.value)) {
        part.type_name = arena_format(reader->arena, "%s_%s", owner->type_name, entry->key);
    }
    LangEntry hint;
    if (!owner->types.ok || !lang_find(owner->types.value, entry->key, &hint)) {
        return infer(reader, &part);
    }
    KeyRule rule = {entry->key, hint.value.kind == LANG_OBJECT ? KEY_OBJECT : KEY_STRING,
                    .example = "\"u32\""};
    Given given = keys_judge(&rule, hint.value, span_or(hint.value_at, owner->types.at), reader->diags);
    if (rule.kind == KEY_OBJECT) {
        part.types = given;
        return infer(reader, &part);
    }
    const WgslType *type = given.ok ? read_buffer_type(reader, &given) : NULL;
    if (type && type->kind != WGSL_STRUCT && !type->element) {
        part.scalar = type;
        return infer(reader, &part);
    }
    return type && check_value(reader, entry->key, entry->value, type, entry->value_at) ? type : NULL;
}

static void check_typed_keys(Reader *reader, const Part *part) {
    for (size_t i = 0; i < given_count(&part->types) && reader_spend(reader, 1, part->at); i++) {
        LangEntry hint = given_entry(&part->types, i);
        if (lang_find(part->value, hint.key, &(LangEntry){0})) {
            continue;
        }
        diag_error(reader->diags, hint.key_at, "`types` names `%s`, which the object does not have",
                   hint.key);
        diag_mend(reader->diags, "add it to the object, or remove it here");
        Suggest suggest = {.wanted = hint.key};
        for (size_t j = 0; !reader->diags->dropped_last && j < lang_count(part->value); j++) {
            suggest_offer(&suggest, lang_at(part->value, j).key);
        }
        suggest_mend(&suggest, reader->diags);
    }
}

static const WgslType *infer_struct(Reader *reader, const Part *part) {
    Given object = {.ok = true, .value = part->value, .at = part->at};
    size_t count = lang_count(part->value);
    if (!reader_spend(reader, count, part->at)) {
        return NULL;
    }
    check_typed_keys(reader, part);
    WgslMember *members = ARENA_ARRAY(reader->arena, WgslMember, count);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        LangEntry entry = given_entry(&object, i);
        // WGSL knows a field whose name it reserves by that name and an underscore.
        if (!wgsl_is_identifier(entry.key) && !wgsl_is_reserved_name(entry.key)) {
            ok = diag_error(reader->diags, entry.key_at,
                            "`%s` cannot be a field of a uniform, because WGSL does not allow the name",
                            entry.key);
            diag_mend(reader->diags, "rename it, using letters, digits and `_`");
            continue;
        }
        members[i] = (WgslMember){.name = arena_string(reader->arena, entry.key),
                                  .type = field_type(reader, part, &entry),
                                  .at = entry.key_at};
        ok &= members[i].type != NULL;
    }
    const WgslType *type = ok ? add_struct(reader, part->type_name, members, count) : NULL;
    return ok && check_size(reader, part, type) ? type : NULL;
}

static const WgslType *infer(Reader *reader, const Part *part) {
    LangKind kind = part->value.kind;
    if (is_scalar(part->value)) {
        return check_scalar(reader, part->key, part->value, part->scalar, part->at) ? part->scalar : NULL;
    }
    if (kind != LANG_ARRAY && kind != LANG_OBJECT) {
        diag_error(reader->diags, part->at, "a uniform cannot hold %s, as `%s` does", lang_kind_name(kind),
                   part->key);
        diag_mend(reader->diags,
                  "use numbers, booleans, and arrays or objects of them; move the rest to another object");
        return NULL;
    }
    if (!lang_count(part->value)) {
        diag_error(reader->diags, part->at, "`%s` is empty, so it has no type in WGSL", part->key);
        diag_mend(reader->diags, "give it its first values, or remove it");
        return NULL;
    }
    if (part->depth > MAX_NESTING) {
        diag_error(reader->diags, part->at, "`%s` is nested deeper than the limit of %d levels", part->key,
                   MAX_NESTING);
        diag_mend(reader->diags, "flatten it, and see that it does not contain itself");
        return NULL;
    }
    return kind == LANG_ARRAY ? infer_array(reader, part) : infer_struct(reader, part);
}

const WgslType *read_uniform_type(Reader *reader, const char *name, const Given *object, const Given *types) {
    Part part = {.key = name,
                 .type_name = arena_format(reader->arena, "%sStruct", name),
                 .value = object->value,
                 .at = object->at,
                 .scalar = builtin_type(reader, "f32"),
                 .types = *types};
    if (!wgsl_is_identifier(part.type_name)) {
        diag_error(reader->diags, object->at, "the uniform's struct would be `%s`, which WGSL does not allow",
                   part.type_name);
        diag_mend(reader->diags, "rename `%s`, using letters, digits and `_`", name);
        return NULL;
    }
    return infer(reader, &part);
}

const WgslType *camera_type(Reader *reader) {
    const WgslType *matrix = builtin_type(reader, "mat4x4<f32>");
    const WgslMember members[] = {
        {.name = "viewProjection", .type = matrix},
        {.name = "view", .type = matrix},
        {.name = "projection", .type = matrix},
        {.name = "inverseViewProjection", .type = matrix},
        {.name = "eye", .type = builtin_type(reader, "vec3<f32>")},
    };
    return add_struct(reader, "CameraStruct", members, COUNT_OF(members));
}
