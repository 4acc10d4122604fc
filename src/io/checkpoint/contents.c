// A checkpoint's list of contents: how it describes a resource, and reading it in each format.
#include "io/checkpoint/checkpoint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

uint64_t json_whole_at(const json_t *object, const char *key) {
    double number = json_number_value(json_object_get(object, key));
    return number >= 0 && number < 0x1p63 ? (uint64_t)number : 0;
}

// Each struct once, after those that it holds.
static void declare_structs(Text *out, Map *declared, const WgslType *type) {
    while (type->kind != WGSL_STRUCT && type->element) {
        type = type->element;
    }
    if (type->kind != WGSL_STRUCT || map_get(declared, type->name, strlen(type->name))) {
        return;
    }
    map_put(declared, type->name, strlen(type->name), out);
    for (size_t i = 0; i < type->count; i++) {
        declare_structs(out, declared, type->members[i].type);
    }
    text_addf(out, "%sstruct %s {", out->length ? " " : "", type->name);
    for (size_t i = 0; i < type->count; i++) {
        const WgslMember *member = &type->members[i];
        text_add(out, i ? ", " : " ");
        if (member->align && member->align != member->type->align) {
            text_addf(out, "@align(%" PRIu64 ") ", member->align);
        }
        if (member->size && member->size != member->type->size) {
            text_addf(out, "@size(%" PRIu64 ") ", member->size);
        }
        text_addf(out, "%s: %s", member->name, member->type->name);
    }
    text_add(out, " }");
}

StoredResource stored_resource(Arena *arena, const SchemaResource *resource) {
    bool is_texture = resource->kind == RESOURCE_TEXTURE;
    Text structs = {.arena = arena};
    if (!is_texture) {
        declare_structs(&structs, &(Map){.arena = arena}, resource->type);
    }
    return (StoredResource){.name = resource->name,
                            .type =
                                is_texture ? gpu_format_info(resource->format)->name : resource->type->name,
                            .structs = text_string(&structs),
                            .is_texture = is_texture,
                            .is_readback = resource->kind == RESOURCE_READBACK,
                            .width = resource->width,
                            .height = resource->height,
                            .depth = resource->depth,
                            .states = resource->history + 1,
                            .bytes = resource->size,
                            .section = NO_SECTION};
}

void stored_resource_write(JsonWriter *json, const StoredResource *resource) {
    const char *kind = resource->is_readback ? "readback" : "storage";
    json_begin_object(json, NULL);
    json_write_string(json, "name", resource->name);
    json_write_string(json, "kind", resource->is_texture ? "texture" : kind);
    json_write_string(json, "type", resource->type);
    if (*resource->structs) {
        json_write_string(json, "structs", resource->structs);
    }
    if (resource->width) {
        json_write_whole(json, "width", resource->width);
        json_write_whole(json, "height", resource->height);
        json_write_whole(json, "depth", resource->depth);
    }
    json_write_whole(json, "bytes", resource->bytes);
    json_write_whole(json, "states", resource->states);
    if (resource->section != NO_SECTION) {
        json_write_whole(json, "section", resource->section);
    }
    json_end_object(json);
}

static size_t section_of(const json_t *entry) {
    return json_object_get(entry, "section") ? json_whole_at(entry, "section") : NO_SECTION;
}

static StoredResource read_resource(const json_t *entry) {
    return (StoredResource){.name = json_text_at(entry, "name"),
                            .type = json_text_at(entry, "type"),
                            .structs = json_text_at(entry, "structs"),
                            .is_texture = !strcmp(json_text_at(entry, "kind"), "texture"),
                            .is_readback = !strcmp(json_text_at(entry, "kind"), "readback"),
                            .width = (uint32_t)json_whole_at(entry, "width"),
                            .height = (uint32_t)json_whole_at(entry, "height"),
                            .depth = (uint32_t)json_whole_at(entry, "depth"),
                            .states = (uint32_t)json_whole_at(entry, "states"),
                            .bytes = json_whole_at(entry, "bytes"),
                            .section = section_of(entry)};
}

static void read_format_2(orr_checkpoint *checkpoint) {
    Arena *arena = &checkpoint->arena;
    size_t index;
    const json_t *entry;
    json_array_foreach(json_object_get(checkpoint->contents, "resources"), index, entry) {
        LIST_ADD(arena, checkpoint->resources, read_resource(entry));
    }
    json_array_foreach(json_object_get(checkpoint->contents, "sources"), index, entry) {
        size_t section = json_whole_at(entry, "section");
        uint32_t sum = section < checkpoint->sections.count ? checkpoint->sections.items[section].sum : 0;
        LIST_ADD(arena, checkpoint->sources, (StoredSource){json_text_at(entry, "name"), section, sum});
    }
    json_array_foreach(json_object_get(checkpoint->contents, "inputs"), index, entry) {
        LIST_ADD(arena, checkpoint->inputs,
                 (StoredInput){.resource = json_text_at(entry, "resource"),
                               .name = json_text_at(entry, "name"),
                               .is_given = json_is_true(json_object_get(entry, "given")),
                               .width = (uint32_t)json_whole_at(entry, "width"),
                               .height = (uint32_t)json_whole_at(entry, "height"),
                               .bits = (uint32_t)json_whole_at(entry, "bits"),
                               .section = section_of(entry)});
    }
}

// Format 1 spells a texture's type as "r32uint 8x4x0". No WGSL type has a space without a bracket.
static void split_texture_type(Arena *arena, StoredResource *resource) {
    const char *space = strchr(resource->type, ' ');
    if (!space || strchr(resource->type, '<')) {
        return;
    }
    resource->is_texture = true;
    resource->type = arena_copy(arena, resource->type, (size_t)(space - resource->type));
    uint32_t *sides[] = {&resource->width, &resource->height, &resource->depth};
    char *end = (char *)space;
    for (size_t i = 0; i < COUNT_OF(sides) && *end; i++) {
        *sides[i] = (uint32_t)strtoul(end + 1, &end, 10);
    }
}

static void read_format_1(orr_checkpoint *checkpoint) {
    Arena *arena = &checkpoint->arena;
    size_t index, section = SECTION_STATE + 1;
    const char *name;
    json_t *entry, *files = json_object_get(checkpoint->contents, "files");
    json_array_foreach(json_object_get(checkpoint->contents, "resources"), index, entry) {
        StoredResource resource = read_resource(entry);
        resource.structs = NULL;
        resource.is_readback = false;
        resource.section = section;
        section += resource.states;
        split_texture_type(arena, &resource);
        LIST_ADD(arena, checkpoint->resources, resource);
    }
    LIST_ADD(arena, checkpoint->sources, (StoredSource){"", NO_SECTION, (uint32_t)json_whole_at(files, "")});
    json_object_foreach(files, name, entry) {
        if (*name) {
            LIST_ADD(arena, checkpoint->sources,
                     (StoredSource){name, NO_SECTION, (uint32_t)json_whole_at(files, name)});
        }
    }
    json_t *data = json_object_get(checkpoint->origin, "data");
    json_object_foreach(data, name, entry) {
        LIST_ADD(arena, checkpoint->inputs,
                 (StoredInput){.resource = name, .name = json_text_at(data, name), .section = NO_SECTION});
    }
}

// Counts it, and returns whether the file has it.
static bool count_section(const orr_checkpoint *checkpoint, size_t section, size_t *count) {
    *count += section != NO_SECTION;
    return section == NO_SECTION || section < checkpoint->sections.count;
}

static bool input_is_whole(const orr_checkpoint *checkpoint, const StoredInput *input) {
    if (input->section == NO_SECTION || !(input->width | input->height | input->bits)) {
        return true;
    }
    double bytes = (double)input->width * input->height * input->bits / 2; // four samples to a pixel
    return (input->bits == 8 || input->bits == 16) && bytes > 0 &&
           bytes == (double)checkpoint->sections.items[input->section].size;
}

// The file must have each section that is listed, and no more.
static bool sections_agree(const orr_checkpoint *checkpoint) {
    size_t count = checkpoint->format == 1 ? SECTION_SCRIPT : LEADING_SECTIONS;
    bool agree = checkpoint->sources.count;
    for (size_t i = 0; agree && i < checkpoint->resources.count; i++) {
        const StoredResource *resource = &checkpoint->resources.items[i];
        agree = resource->states && (resource->section != NO_SECTION || resource->is_readback);
        for (size_t age = 0; agree && resource->section != NO_SECTION && age < resource->states; age++) {
            agree = count_section(checkpoint, resource->section + age, &count) &&
                    checkpoint->sections.items[resource->section + age].size == resource->bytes;
        }
    }
    for (size_t i = 0; agree && i < checkpoint->sources.count; i++) {
        agree = count_section(checkpoint, checkpoint->sources.items[i].section, &count);
    }
    for (size_t i = 0; agree && i < checkpoint->inputs.count; i++) {
        const StoredInput *input = &checkpoint->inputs.items[i];
        agree = count_section(checkpoint, input->section, &count) && input_is_whole(checkpoint, input);
    }
    return agree && count == checkpoint->sections.count;
}

bool checkpoint_read_contents(orr_checkpoint *checkpoint) {
    (checkpoint->format == 1 ? read_format_1 : read_format_2)(checkpoint);
    return sections_agree(checkpoint) ||
           checkpoint_fail(checkpoint,
                           "it is truncated or damaged: its sections are not those that it lists");
}
