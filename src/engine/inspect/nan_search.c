#include "engine/inspect/nan_search.h"

#include "engine/core/scalars.h"
#include "engine/inspect/nan_shaders.h"
#include "engine/sim/sim.h"
#include "orrery/inspect.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SCANS_PER_TRIP = 256, WORKGROUP_SIZE = 256, ITEMS_PER_INVOCATION = 16, MAX_WORKGROUPS = 16384 };

// As in nan_search.wgsl.
typedef struct Finding {
    uint32_t first[3], count;
} Finding;

typedef enum Occasion { AFTER_DISPATCH, AFTER_COPY, AT_START, ON_REQUEST } Occasion;

typedef struct Scan {
    Occasion occasion;
    const SchemaResource *resource;
    const char *culprit; // the shader, or what was copied
    Span at;
    uint64_t frame;
    uint32_t dispatch;
    // A value that the shader was given and that is not finite itself.
    const SchemaResource *uniform;
    uint64_t uniform_offset;
    double uniform_value;
} Scan;

typedef struct ScanProgram {
    GpuKernel kernel; // 0 for a resource without floats
    Map groups;       // by what is scanned
} ScanProgram;

typedef struct Scanner {
    bool follows_commands;
    GpuHandle findings, staging;
    size_t bytes;
    ScanProgram **programs; // beside the resources
    Map programs_by_code;
    LIST(Scan) scans; // since the last trip
    bool is_fetching;
} Scanner;

static Scanner *scanner_of(orr_sim *sim) {
    if (!sim->scanner) {
        Scanner *scanner = ARENA_NEW(&sim->arena, Scanner);
        size_t resources = sim->schema->resources.count;
        // The last command that is admitted may write every state of every resource.
        scanner->bytes = (SCANS_PER_TRIP + resources * (SCHEMA_MAX_HISTORY + 1)) * sizeof(Finding);
        scanner->findings =
            gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, scanner->bytes, GPU_BUFFER_STORAGE));
        scanner->staging =
            gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, scanner->bytes, GPU_BUFFER_STAGING));
        scanner->programs = ARENA_ARRAY(&sim->arena, ScanProgram *, resources);
        scanner->programs_by_code = (Map){.arena = &sim->arena};
        sim->scanner = scanner;
    }
    return sim->scanner;
}

static void compile(orr_sim *sim, const SchemaResource *resource, const char *code, ScanProgram *program) {
    const GpuLayoutEntry entries[] = {
        {.binding = 0, .kind = GPU_BIND_UNIFORM_AT_OFFSET, .stages = GPU_STAGE_COMPUTE},
        {.binding = 1, .kind = GPU_BIND_STORAGE_READ_WRITE, .stages = GPU_STAGE_COMPUTE},
        {.binding = 2,
         .kind = resource->kind == RESOURCE_TEXTURE ? GPU_BIND_TEXTURE : GPU_BIND_STORAGE_READ,
         .stages = GPU_STAGE_COMPUTE,
         .format = resource->format,
         .is_3d = resource->depth != 0}};
    program->groups = (Map){.arena = &sim->arena};
    program->kernel = gpu_own_kernel(&sim->owner, code, "main", entries, COUNT_OF(entries));
}

static ScanProgram *program_for(orr_sim *sim, const SchemaResource *resource) {
    ScanProgram **program = &sim->scanner->programs[resource->index];
    if (*program) {
        return *program;
    }
    const char *code = scan_code(&sim->scratch, resource);
    const char *key = arena_format(&sim->scratch, "%d %s", resource->format, code ? code : "");
    *program = map_get(&sim->scanner->programs_by_code, key, strlen(key));
    if (!*program) {
        *program = ARENA_NEW(&sim->arena, ScanProgram);
        map_put(&sim->scanner->programs_by_code, key, strlen(key), *program);
        if (code) {
            compile(sim, resource, code, *program);
        }
    }
    return *program;
}

static GpuHandle group_for(orr_sim *sim, ScanProgram *program, GpuHandle scanned) {
    GpuHandle *group = map_get(&program->groups, &scanned, sizeof scanned);
    if (!group) {
        GpuGroupEntry entries[] = {{.binding = 0, .resource = sim->batch.ring, .size = sizeof(uint32_t)},
                                   {.binding = 1, .resource = sim->scanner->findings},
                                   {.binding = 2, .resource = scanned}};
        group = ARENA_NEW(&sim->arena, GpuHandle);
        *group = gpu_own(&sim->owner,
                         gpu_create_group(sim->gpu, program->kernel.layout, entries, COUNT_OF(entries)));
        map_put(&program->groups, &scanned, sizeof scanned, group);
    }
    return *group;
}

static void record(orr_sim *sim, GpuHandle scanned, Scan scan) {
    ScanProgram *program = program_for(sim, scan.resource);
    uint32_t slot = (uint32_t)sim->scanner->scans.count;
    if (!program->kernel.pipeline || !batch_reserve(sim, batch_ring_bytes(&sim->batch, sizeof slot))) {
        return;
    }
    scan.frame = sim->clock.frames;
    LIST_ADD(&sim->arena, sim->scanner->scans, scan);
    uint32_t offset = batch_place(&sim->batch, &(RingPlace){0}, &slot, sizeof slot);
    uint64_t workgroups = scan_item_count(scan.resource) / WORKGROUP_SIZE / ITEMS_PER_INVOCATION + 1;
    GpuCommands *commands = &sim->batch.commands;
    gpu_cmd_set_pipeline(commands, program->kernel.pipeline);
    gpu_cmd_set_group(commands, 0, group_for(sim, program, scanned), &offset, 1);
    gpu_cmd_dispatch(commands, workgroups < MAX_WORKGROUPS ? (uint32_t)workgroups : MAX_WORKGROUPS, 1, 1);
}

void scanner_follow_dispatch(orr_sim *sim, const Shader *shader, const Program *program, Span at) {
    if (!sim->scanner || !sim->scanner->follows_commands) {
        return;
    }
    const SchemaShader *schema = shader->schema;
    Scan scan = {
        .occasion = AFTER_DISPATCH, .culprit = schema->id, .at = at, .dispatch = sim->builtins.dispatch};
    for (size_t i = 0; i < schema->interface.binding_count && !scan.uniform; i++) {
        const Resource *given = shader->bound[i];
        if (program->wgsl->uses[i].used && given->schema->kind == RESOURCE_UNIFORM &&
            places_find_non_finite(given->schema->type, given->uniform.bytes, &scan.uniform_offset,
                                   &scan.uniform_value)) {
            scan.uniform = given->schema;
        }
    }
    for (size_t i = 0; i < schema->interface.binding_count; i++) {
        if (program->wgsl->uses[i].used && program_may_write(program, schema, i)) {
            scan.resource = shader->bound[i]->schema;
            record(sim, resource_state(shader->bound[i], schema->bindings[i].age), scan);
        }
    }
}

// Integers can become floats on the way, so the source is read as the target will be.
void scanner_follow_copy(orr_sim *sim, const Resource *from, const Resource *to) {
    if (sim->scanner && sim->scanner->follows_commands && from->schema->type != to->schema->type) {
        record(sim, resource_state(from, 0),
               (Scan){.occasion = AFTER_COPY,
                      .resource = to->schema,
                      .culprit = from->schema->name,
                      .at = sim->batch.last_at});
    }
}

static const char *describe(orr_sim *sim, const Scan *scan, const Finding *finding) {
    static const double kinds[] = {NAN, INFINITY, -INFINITY};
    size_t kind = 0;
    for (size_t i = 1; i < COUNT_OF(kinds); i++) {
        kind = finding->first[i] > finding->first[kind] ? i : kind;
    }
    Text text = {.arena = &sim->scratch};
    text_addf(&text, "%s in ", non_finite_name(kinds[kind]));
    scan_name_place(&text, scan->resource, ~finding->first[kind]);
    if (finding->count > 1) {
        text_addf(&text, " (the first of %u that are not finite)", finding->count);
    }
    return text_string(&text);
}

static void report_dispatch(orr_sim *sim, const Scan *scan, const char *found) {
    Diags *diags = sim_diags(sim);
    Text cause = {.arena = &sim->scratch};
    if (scan->uniform) {
        text_addf(&cause, ", having been given %s in `%s", non_finite_name(scan->uniform_value),
                  scan->uniform->name);
        place_name(&cause, scan->uniform->type, scan->uniform_offset);
        text_add(&cause, "`");
    }
    diag_error(diags, scan->at, "in frame %" PRIu64 ", dispatch %u of the run, `%s` wrote %s%s", scan->frame,
               scan->dispatch, scan->culprit, found, text_string(&cause));
    if (scan->uniform) {
        diag_mend(diags, "look at how that value is worked out; an f32 holds no more than 3.4e38");
    } else {
        diag_mend(diags,
                  "in %s.wgsl, guard divisions, `sqrt`, `log`, `pow` and `normalize`; if the values "
                  "grew without bound, shorten the time step",
                  scan->culprit);
    }
}

// Only a scan that was asked for leaves the simulation able to go on.
static orr_status report(orr_sim *sim, const Scan *scan, const Finding *finding) {
    Diags *diags = sim_diags(sim);
    const char *found = describe(sim, scan, finding);
    switch (scan->occasion) {
    case AFTER_DISPATCH:
        report_dispatch(sim, scan, found);
        break;
    case AFTER_COPY:
        diag_error(diags, scan->at, "in frame %" PRIu64 ", the copy from `%s` made %s", scan->frame,
                   scan->culprit, found);
        diag_mend(diags, "those bits are integers in `%s`; look at the shaders that write them",
                  scan->culprit);
        break;
    case AT_START:
        diag_error(diags, scan->resource->at, "before frame %" PRIu64 " there is already %s", scan->frame,
                   found);
        diag_mend(diags, "look at the data that the run starts from");
        break;
    case ON_REQUEST:
        diag_error(diags, scan->resource->at, "there is %s", found);
        diag_mend(diags, "--find-nan finds the dispatch that made it");
        return ORR_FAILED;
    }
    return sim_fail(sim);
}

static orr_status take_findings(orr_sim *sim, Scanner *scanner) {
    const Finding *findings = batch_fetched(sim, scanner->staging);
    orr_status status = status_of(findings != NULL);
    for (size_t i = 0; findings && status == ORR_OK && i < scanner->scans.count; i++) {
        status = findings[i].count ? report(sim, &scanner->scans.items[i], &findings[i]) : ORR_OK;
    }
    gpu_read_end(sim->gpu, scanner->staging);
    scanner->scans.count = 0;
    scanner->is_fetching = false;
    return status;
}

orr_status scanner_await(orr_sim *sim) {
    Scanner *scanner = sim->scanner;
    if (!scanner || !scanner->scans.count) {
        return ORR_OK;
    }
    if (!scanner->is_fetching) {
        gpu_cmd_copy_buffer(&sim->batch.commands, scanner->findings, 0, scanner->staging, 0, scanner->bytes);
        gpu_cmd_clear_buffer(&sim->batch.commands, scanner->findings);
        if (!batch_submit(sim)) {
            return ORR_FAILED;
        }
        gpu_read_begin(sim->gpu, scanner->staging, scanner->bytes);
        scanner->is_fetching = true;
    }
    gpu_poll(sim->gpu);
    return gpu_status(sim->gpu, scanner->staging, NULL) == GPU_PENDING ? ORR_WAITING
                                                                       : take_findings(sim, scanner);
}

orr_status scanner_admit(orr_sim *sim) {
    const Scanner *scanner = sim->scanner;
    return scanner->is_fetching || scanner->scans.count >= SCANS_PER_TRIP ? scanner_await(sim) : ORR_OK;
}

static orr_status find_nan(orr_sim *sim, void *context) {
    (void)context;
    Scanner *scanner = scanner_of(sim);
    orr_status status = scanner->follows_commands ? ORR_OK : scanner_await(sim);
    if (status != ORR_OK || scanner->follows_commands) {
        return status;
    }
    scanner->follows_commands = true;
    for (size_t i = 0; i < sim->schema->resources.count; i++) {
        const Resource *resource = &sim->resources[i];
        for (uint32_t age = 0; resource_holds_data(resource->schema) && age <= resource->schema->history;
             age++) {
            record(sim, resource_state(resource, age),
                   (Scan){.occasion = AT_START, .resource = resource->schema});
        }
    }
    return ORR_OK;
}

orr_status orr_sim_find_nan(orr_sim *sim) {
    return sim_enter_running(sim, find_nan, NULL);
}

static bool readback_is_finite(orr_sim *sim, const Resource *readback) {
    const SchemaResource *schema = readback->schema;
    uint64_t offset;
    double value;
    if (!places_find_non_finite(schema->type, readback->readback.bytes, &offset, &value)) {
        return true;
    }
    Text path = {.arena = &sim->scratch};
    place_name(&path, schema->type, offset);
    diag_error(sim_diags(sim), schema->at, "`%s%s` is %s", schema->name, text_string(&path),
               non_finite_name(value));
    diag_mend(sim_diags(sim), "--find-nan finds the dispatch that made it");
    return false;
}

static orr_status check_finite(orr_sim *sim, void *name) {
    if (!name) {
        bool finite = true;
        for (size_t i = 0; i < sim->readbacks.count; i++) {
            finite &= readback_is_finite(sim, sim->readbacks.items[i]);
        }
        return status_of(finite);
    }
    const Resource *resource = resources_find_data(sim, name, 0);
    if (!resource) {
        return ORR_FAILED;
    }
    const Scanner *scanner = scanner_of(sim);
    // A requested scan travels alone.
    bool is_on_its_way = scanner->scans.count == 1 && scanner->scans.items[0].occasion == ON_REQUEST &&
                         scanner->scans.items[0].resource == resource->schema;
    if (!is_on_its_way) {
        orr_status status = scanner_await(sim);
        if (status != ORR_OK) {
            return status;
        }
        record(sim, resource_state(resource, 0),
               (Scan){.occasion = ON_REQUEST, .resource = resource->schema});
    }
    return scanner_await(sim);
}

orr_status orr_sim_check_finite(orr_sim *sim, const char *resource) {
    return sim_enter_running(sim, check_finite, (void *)resource);
}
