#include "engine/core/sources.h"

#include <string.h>

typedef struct KnownFile {
    bool is_absent;
    bool is_listed; // in `read`
    const Source *source;
} KnownFile;

const char *sources_path(Sources *sources, const char *name) {
    const char *folder = sources->files.folder;
    size_t length = strlen(folder);
    return arena_format(&sources->core->scratch, "%s%s%s", folder,
                        !length || folder[length - 1] == '/' ? "" : "/", name);
}

static bool stays_in_folder(const char *name) {
    size_t length = strlen(name);
    bool climbs = !strcmp(name, "..") || !strncmp(name, "../", 3) || strstr(name, "/../") ||
                  (length >= 3 && !strcmp(name + length - 3, "/.."));
    return length && name[0] != '/' && !strpbrk(name, "\\:") && !climbs;
}

static KnownFile *read_file(Sources *sources, const char *name, Span wanted_at) {
    const orr_files *files = &sources->files;
    KnownFile *known = ARENA_NEW(&sources->core->arena, KnownFile);
    size_t size = 0;
    const char *problem = NULL;
    const void *bytes = files->read ? files->read(files->context, name, &size, &problem) : NULL;
    if (bytes) {
        known->source = source_create(&sources->core->arena, sources_path(sources, name), bytes, size,
                                      core_diags(sources->core));
    } else if (problem) {
        diag_error(core_diags(sources->core), wanted_at, "cannot read `%s`: %s", sources_path(sources, name),
                   problem);
    } else {
        known->is_absent = true;
    }
    map_put(&sources->by_name, name, strlen(name), known);
    return known;
}

static KnownFile *find_file(Sources *sources, const char *name, Span wanted_at) {
    KnownFile *known = map_get(&sources->by_name, name, strlen(name));
    return known ? known : read_file(sources, name, wanted_at);
}

static const Source *preview(void *sources, const char *name, Span wanted_at, bool optional) {
    (void)optional;
    return stays_in_folder(name) ? find_file(sources, name, wanted_at)->source : NULL;
}

static const Source *load(void *context, const char *name, Span wanted_at, bool optional) {
    Sources *sources = context;
    if (wanted_at.source && !stays_in_folder(name)) {
        diag_error(core_diags(sources->core), wanted_at, "`%s` is not within the simulation's folder", name);
        diag_mend(core_diags(sources->core), "move the file into the folder, and name it from there");
        return NULL;
    }
    KnownFile *known = find_file(sources, name, wanted_at);
    if (known->source && !known->is_listed) {
        known->is_listed = true;
        sources->fingerprint =
            sources->fingerprint * 31 + hash_bytes(known->source->text, known->source->length);
        LIST_ADD(&sources->core->arena, sources->read,
                 (SourceRead){arena_string(&sources->core->arena, name), known->source});
    }
    if (known->is_absent && !optional) {
        diag_error(core_diags(sources->core), wanted_at, "there is no file `%s`",
                   sources_path(sources, name));
    }
    return known->source;
}

static const char *read_copy(void *copy, uint64_t offset, void *bytes, size_t size) {
    memcpy(bytes, (const char *)copy + offset, size);
    return NULL;
}

bool sources_open_data(Sources *sources, const char *name, Span wanted_at, orr_data *data) {
    const orr_files *files = &sources->files;
    const char *problem = NULL;
    if (files->open && files->open(files->open_context, name, data, &problem)) {
        return true;
    }
    size_t size = 0;
    const void *bytes = files->open ? NULL : files->read(files->context, name, &size, &problem);
    if (bytes) {
        *data = (orr_data){
            .read = read_copy, .context = arena_copy(&sources->core->arena, bytes, size), .size = size};
        return true;
    }
    return diag_error(core_diags(sources->core), wanted_at, "cannot read `%s`: %s",
                      sources_path(sources, name), problem ? problem : "there is no such file");
}

static const void *read_known(void *context, const char *name, size_t *size, const char **problem) {
    const Sources *sources = context;
    const KnownFile *known = map_get(&sources->by_name, name, strlen(name));
    if (!known) {
        return sources->files.read(sources->files.context, name, size, problem);
    }
    *size = known->source ? known->source->length : 0;
    return known->source ? known->source->text : NULL;
}

orr_files sources_lend(Sources *sources) {
    orr_files files = sources->files;
    files.read = read_known;
    files.close = NULL;
    files.context = sources;
    return files;
}

void sources_open(Sources *sources) {
    sources->files.folder =
        arena_string(&sources->core->arena, sources->files.folder ? sources->files.folder : "");
    sources->files.schema =
        sources->files.schema ? arena_string(&sources->core->arena, sources->files.schema) : NULL;
    sources->by_name = (Map){.arena = &sources->core->arena};
    sources->loader = (SourceLoader){.load = load, .context = sources};
    sources->previewer = (SourceLoader){.load = preview, .context = sources};
}

const Source *sources_load_schema(Sources *sources) {
    Span nowhere = {0};
    if (sources->files.schema) {
        return load(sources, sources->files.schema, nowhere, false);
    }
    const Source *source = load(sources, "schema.ts", nowhere, true);
    if (!source && !core_diags(sources->core)->error_count) {
        source = load(sources, "schema.js", nowhere, true);
    }
    if (!source && !core_diags(sources->core)->error_count) {
        diag_error(core_diags(sources->core), nowhere, "there is no file `%s`",
                   sources_path(sources, "schema.ts"));
        diag_mend(core_diags(sources->core),
                  "a simulation is a folder with schema.ts and a .wgsl file for each shader");
    }
    return source;
}
