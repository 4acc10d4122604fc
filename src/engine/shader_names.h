// What the shaders make of the schema's names: which constants they use, and which fields they may read.
#pragma once

#include "orrery/sim.h"
#include "schema/schema.h"

// The words of some texts, outside comments, and how each is used. Start one as (Words){.uses.arena = arena}.
typedef struct Words {
    Map uses;
    bool declares_uniform; // so that the schema's names for the variables may not hold
} Words;

void words_add(Words *words, const Source *source);
// Those of every shader file that has been read, includes too.
void words_add_shaders(Words *words, const orr_sim *sim);
bool words_have(const Words *words, const char *word);
// Where a `const` of this name is declared outside any function, or nowhere.
Span words_own_constant(const Words *words, const char *name);

// The rest need translated shaders, and `words` from them.
bool shaders_use_uniforms(const orr_sim *sim);
// False only if it is certain that no shader reads this field of the uniform.
bool shaders_may_read_field(orr_sim *sim, const Words *words, const SchemaResource *uniform, const char *key);
// The first shader into which this top-level number of the schema is compiled, or NULL.
const SchemaShader *shader_using_constant(orr_sim *sim, const Words *words, const char *name);
