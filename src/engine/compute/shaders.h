// The schema's shaders, translated and compiled.
#pragma once

#include "engine/compute/resources.h"

// The least that every device allows along an axis.
enum { MAX_PHYSICAL_WORKGROUPS = 65535 };

enum { SLOT_BUILTINS = -1, SLOT_LOG = -2 };

// A binding that the translated code declares.
typedef struct Slot {
    uint32_t group, binding;
    int source; // the index of the schema's binding, SLOT_BUILTINS or SLOT_LOG
} Slot;

// One translation of a shader.
typedef struct Program {
    const WgslProgram *wgsl;
    WgslSizing sizing;
    LIST(Slot) slots; // in order of group and binding
    uint32_t group_count;
    const char *recipe; // all but the code that its objects were made from
    GpuHandle module;
    GpuHandle layouts[GPU_MAX_GROUPS];
    GpuHandle pipelines[GPU_CULL_FRONT + 1]; // a compute shader has only the first
    Map bind_groups;
} Program;

typedef struct ShaderLog {
    GpuHandle buffer, staging;
    const Program *written_by; // since it was last fetched
    const Program *fetching_for;
} ShaderLog;

typedef struct Shader {
    const SchemaShader *schema;
    const Source *source;
    Program plain, counted, folded; // one for each WgslSizing, of which the last two are made when needed
    // What the next dispatch binds, beside the schema's bindings, and room for the key of its bind groups.
    Resource **bound;
    uint32_t *key;
    ShaderLog log;
} Shader;

static inline Program *shader_variant(Shader *shader, WgslSizing sizing) {
    return (Program *[]){&shader->plain, &shader->counted, &shader->folded}[sizing];
}

void shaders_describe(orr_sim *sim);
// NULL if there is no such file, or after reporting that it cannot be read.
const Source *shader_source(orr_sim *sim, const SchemaShader *shader);
// These three report every shader's errors before they fail.
bool shaders_translate(orr_sim *sim);
bool shaders_compile(orr_sim *sim);
orr_status shaders_status(orr_sim *sim);

// Compiles at its first use. Returns NULL after reporting errors.
Program *shader_program(orr_sim *sim, Shader *shader, WgslSizing sizing, GpuCull cull);
// By the schema's `access`, or by the shader's own declaration.
bool program_may_write(const Program *program, const SchemaShader *shader, size_t binding);
