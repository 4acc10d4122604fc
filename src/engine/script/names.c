#include "engine/script/names.h"

#include "engine/sim/sim.h"

const char *host_spelling(const orr_sim *sim, HostName name) {
    const Schema *schema = sim->schema;
    switch (name.kind) {
    case HOST_FUNCTION:
        return script_function_name(name.index);
    case HOST_SHADER:
        return name.index < schema->shaders.count ? schema->shaders.items[name.index].id : NULL;
    case HOST_RESOURCE:
        return name.index < schema->resources.count ? schema->resources.items[name.index].name : NULL;
    case HOST_CONSOLE:
        return "console";
    case HOST_ORRERY:
        return "orrery";
    }
    return NULL;
}

static bool is_known(orr_sim *sim, uint64_t id, Span at) {
    return host_spelling(sim, host_name(id)) ||
           diag_error(sim_diags(sim), at, "this value is not of this schema");
}

static orr_status call_name(orr_sim *sim, uint64_t id, const Call *call) {
    HostName name = host_name(id);
    if (!is_known(sim, id, call->at)) {
        return ORR_FAILED;
    }
    if (name.kind == HOST_FUNCTION) {
        return script_call(sim, name.index, call);
    }
    diag_error(sim_diags(sim), call->at, "`%s` is not a function", host_spelling(sim, name));
    if (name.kind == HOST_SHADER) {
        diag_mend(sim_diags(sim), "write `execute(%s)`", host_spelling(sim, name));
    }
    return ORR_FAILED;
}

static LangOutcome call(void *sim, uint64_t id, const LangArgument *arguments, size_t count, Span at,
                        LangValue *result) {
    *result = (LangValue){0};
    return outcome_of(call_name(sim, id, &(Call){.arguments = arguments, .count = count, .at = at}));
}

static void check_call(void *sim, uint64_t id, const LangArgument *arguments, size_t count, Span at) {
    call_name(sim, id, &(Call){.arguments = arguments, .count = count, .at = at, .is_check = true});
}

static LangOutcome get(void *context, uint64_t id, LangValue key, Span at, LangValue *result) {
    orr_sim *sim = context;
    return is_known(sim, id, at) ? outcome_of(script_get(sim, sim->vm, host_name(id), key, at, result))
                                 : LANG_FAILED;
}

static void check_member(void *context, uint64_t id, const char *key, Span at) {
    orr_sim *sim = context;
    script_get(sim, sim->vm, host_name(id), lang_new_string(sim->vm, key), at, NULL);
}

static LangOutcome set(void *sim, uint64_t id, LangValue key, LangValue value, Span at) {
    return is_known(sim, id, at) && script_set(sim, host_name(id), key, value, at) ? LANG_DONE : LANG_FAILED;
}

static void define_each(orr_sim *sim, HostKind kind) {
    const char *spelling;
    for (HostName name = {.kind = kind}; (spelling = host_spelling(sim, name)); name.index++) {
        lang_define(sim->vm, spelling, host_value(name));
    }
}

// After `const Readback = { type: "readback", ... }` and `resources: { Readback }`, a script that writes
// `Readback.x` means the resource and not its description.
static void replace_descriptions(orr_sim *sim) {
    for (uint32_t i = 0; i < sim->schema->resources.count; i++) {
        const SchemaResource *resource = &sim->schema->resources.items[i];
        bool has_fields = resource->kind == RESOURCE_UNIFORM || resource->kind == RESOURCE_READBACK;
        LangEntry declared, type;
        if (has_fields && lang_top_level(sim->vm, resource->name, &declared) &&
            declared.value.kind == LANG_OBJECT && lang_find(declared.value, "type", &type) &&
            type.value.kind == LANG_STRING) {
            lang_redefine(sim->vm, resource->name, host_value((HostName){.kind = HOST_RESOURCE, .index = i}));
        }
    }
}

bool script_link(orr_sim *sim) {
    // Later definitions win. A shader called `clear` is still found, since arguments go by their spelling.
    lang_define(sim->vm, "console", host_value((HostName){.kind = HOST_CONSOLE}));
    lang_define(sim->vm, "orrery", host_value((HostName){.kind = HOST_ORRERY}));
    define_each(sim, HOST_SHADER);
    define_each(sim, HOST_RESOURCE);
    define_each(sim, HOST_FUNCTION);
    replace_descriptions(sim);
    sim->script.host = (LangHost){.context = sim,
                                  .call = call,
                                  .get = get,
                                  .set = set,
                                  .check_call = check_call,
                                  .check_member = check_member};
    return lang_link(sim->vm, &sim->script.host) && !sim_diags(sim)->error_count;
}
