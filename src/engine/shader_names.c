#include "engine/shader_names.h"

#include "engine/sim.h"

#include <string.h>

// It is kept under the word itself, and for `a.b` also under "a.b".
typedef struct WordUse {
    bool stands_alone; // somewhere, with no dot before or after it
    bool follows_dot, is_declared_field;
    Span own_constant;
} WordUse;

typedef struct Token {
    const char *text;
    size_t length;
} Token;

static bool is_word_byte(char byte) {
    return byte == '_' || (unsigned char)byte >= 0x80 || (byte >= '0' && byte <= '9') ||
           ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

static const char *skip_blanks(const char *at) {
    for (int comments = 0; *at;) {
        if (!strncmp(at, "/*", 2) || (comments && !strncmp(at, "*/", 2))) {
            comments += *at == '/' ? 1 : -1;
            at += 2;
        } else if (comments || (unsigned char)*at <= ' ') {
            at++;
        } else if (!strncmp(at, "//", 2)) {
            at += strcspn(at, "\r\n");
        } else {
            break;
        }
    }
    return at;
}

// A word or a single mark; empty at the end.
static Token token_after(Token token) {
    const char *start = skip_blanks(token.text + token.length), *end = start;
    while (is_word_byte(*end)) {
        end++;
    }
    return (Token){start, (size_t)(end - start) + (end == start && *start)};
}

static bool token_is(Token token, const char *text) {
    return token.length == strlen(text) && !memcmp(token.text, text, token.length);
}

static WordUse *use_of(Words *words, const char *text, size_t length) {
    WordUse *use = map_get(&words->uses, text, length);
    if (!use) {
        use = ARENA_NEW(words->uses.arena, WordUse);
        map_put(&words->uses, text, length, use);
    }
    return use;
}

void words_add(Words *words, const Source *source) {
    Token earlier = {"", 0}, before = earlier, token = token_after((Token){source->text, 0});
    Text pair = {.arena = words->uses.arena};
    for (int depth = 0; token.length;) {
        Token next = token_after(token);
        depth += token_is(token, "{") - token_is(token, "}");
        WordUse *use = is_word_byte(*token.text) ? use_of(words, token.text, token.length) : NULL;
        if (use && token_is(before, ".")) {
            use->follows_dot = true;
            pair.length = 0;
            text_addf(&pair, "%.*s.%.*s", (int)earlier.length, earlier.text, (int)token.length, token.text);
            use_of(words, pair.bytes, pair.length);
        } else if (use) {
            use->stands_alone |= !token_is(next, ".");
            use->is_declared_field |= depth == 1 && token_is(next, ":") && strchr("{,)", *before.text);
            words->declares_uniform |= token_is(token, "uniform");
        }
        if (use && !depth && token_is(before, "const")) {
            use->own_constant = (Span){source, (uint32_t)(token.text - source->text), (uint32_t)token.length};
        }
        earlier = before;
        before = token;
        token = next;
    }
}

void words_add_shaders(Words *words, const orr_sim *sim) {
    for (size_t i = 0; i < sim->sources.read.count; i++) {
        if (sim->sources.read.items[i].source != sim->source) {
            words_add(words, sim->sources.read.items[i].source);
        }
    }
}

static const WordUse *find(const Words *words, const char *word) {
    return map_get(&words->uses, word, strlen(word));
}

bool words_have(const Words *words, const char *word) {
    return find(words, word);
}

static bool stands_alone(const Words *words, const char *word) {
    return words_have(words, word) && find(words, word)->stands_alone;
}

Span words_own_constant(const Words *words, const char *name) {
    return words_have(words, name) ? find(words, name)->own_constant : (Span){0};
}

static bool variable_may_give(orr_sim *sim, const Words *words, const WgslBinding *variable,
                              const char *field) {
    const WordUse *use = find(words, field);
    // A struct of the shader's own may have any name for the field.
    if (words->declares_uniform || words_have(words, variable->type->name)) {
        return !use || !use->is_declared_field || use->follows_dot;
    }
    return stands_alone(words, variable->name) ||
           (use && words_have(words, arena_format(&sim->scratch, "%s.%s", variable->name, field)));
}

static bool uses_uniform(const Shader *shader, size_t binding) {
    return shader->plain.wgsl->uses[binding].used &&
           shader->schema->bindings[binding].resource->kind == RESOURCE_UNIFORM;
}

bool shaders_use_uniforms(const orr_sim *sim) {
    for (const Shader *shader = sim->shaders; shader < sim->shaders + sim->schema->shaders.count; shader++) {
        for (size_t i = 0; i < shader->schema->interface.binding_count; i++) {
            if (uses_uniform(shader, i)) {
                return true;
            }
        }
    }
    return false;
}

bool shaders_may_read_field(orr_sim *sim, const Words *words, const SchemaResource *uniform,
                            const char *key) {
    const char *field = arena_format(&sim->scratch, "%s_", key);
    field = wgsl_is_reserved_name(key) && words_have(words, field) ? field : key;
    for (const Shader *shader = sim->shaders; shader < sim->shaders + sim->schema->shaders.count; shader++) {
        for (size_t i = 0; i < shader->schema->interface.binding_count; i++) {
            // The script can bind it in place of any uniform that is like it.
            if (uses_uniform(shader, i) && shader->schema->bindings[i].resource->size == uniform->size &&
                variable_may_give(sim, words, &shader->schema->interface.bindings[i], field)) {
                return true;
            }
        }
    }
    return false;
}

// NULL if it has errors.
static const WgslProgram *translate_with(orr_sim *sim, const Shader *shader, size_t index,
                                         WgslConstant constant) {
    WgslInterface interface = shader->schema->interface;
    WgslConstant *constants = ARENA_ARRAY(&sim->scratch, WgslConstant, interface.constant_count);
    memcpy(constants, interface.constants, interface.constant_count * sizeof *constants);
    constants[index] = constant;
    interface.constants = constants;
    return wgsl_translate(&sim->scratch, shader->source, &interface,
                          &(WgslOptions){.for_browser = sim->loaded_with.for_browser}, &sim->sources.loader,
                          &(Diags){.arena = &sim->scratch});
}

// A word in a shader may be a variable of its own, so the front end is asked. The constant is used if the
// shader cannot do without it, or, having a default to fall back on, comes out differently with another
// value.
static bool uses_constant(orr_sim *sim, const Shader *shader, size_t index) {
    if (!translate_with(sim, shader, index, (WgslConstant){.name = ""})) {
        return true;
    }
    WgslConstant other = shader->schema->interface.constants[index];
    other.value = other.value == 0;
    const WgslProgram *program = translate_with(sim, shader, index, other);
    return !program || strcmp(program->code, shader->plain.wgsl->code) != 0;
}

const SchemaShader *shader_using_constant(orr_sim *sim, const Words *words, const char *name) {
    // A field of the same name always follows a dot.
    bool may_be_used = stands_alone(words, name);
    for (size_t i = 0; may_be_used && i < sim->schema->shaders.count; i++) {
        const WgslInterface *interface = &sim->shaders[i].schema->interface;
        for (size_t k = 0; k < interface->constant_count; k++) {
            if (!strcmp(interface->constants[k].name, name) && uses_constant(sim, &sim->shaders[i], k)) {
                return sim->shaders[i].schema;
            }
        }
    }
    return NULL;
}
