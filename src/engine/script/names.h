// What the engine's names stand for inside a script. An id is the same in every run of the same schema, so a
// saved machine can hold one.
#pragma once

#include "engine/script/script.h"

typedef enum HostKind { HOST_FUNCTION, HOST_SHADER, HOST_RESOURCE, HOST_CONSOLE, HOST_ORRERY } HostKind;

typedef struct HostName {
    HostKind kind;
    uint32_t index;
    // For a part of a readback: how many levels down it lies, and where it starts.
    uint32_t depth, offset;
} HostName;

static inline LangValue host_value(HostName name) {
    return lang_host((uint64_t)name.kind << 60 | (uint64_t)name.index << 40 | (uint64_t)name.depth << 32 |
                     name.offset);
}

static inline HostName host_name(uint64_t id) {
    return (HostName){(HostKind)(id >> 60), (uint32_t)(id >> 40 & 0xfffff), (uint32_t)(id >> 32 & 0xff),
                      (uint32_t)id};
}

static inline LangOutcome outcome_of(orr_status status) {
    if (status == ORR_OK) {
        return LANG_DONE;
    }
    return status == ORR_WAITING ? LANG_BLOCKED : LANG_FAILED;
}

// As the script spells it. NULL for an id that stands for nothing, as a damaged checkpoint's might.
const char *host_spelling(const Script *script, HostName name);

// Gives the schema's file these names, and checks their uses. Returns false after reporting errors.
bool script_link(Script *script);

// A call of one of the engine's functions, which calls.c carries out.
typedef struct Call {
    const LangArgument *arguments;
    size_t count;
    Span at;
    bool is_check; // before the run: arguments that are not yet known are undefined, and nothing is done
} Call;

// The name of the engine's function of this index, or NULL past the last.
const char *script_function_name(uint32_t index);
LangValue script_function(const char *name);
orr_status script_call(Script *script, uint32_t index, const Call *call);

// Reads `owner.key`, or without a `result` only checks that there is such a member. Vectors are made in `vm`.
// Answers ORR_WAITING while a readback is on its way.
orr_status script_get(Script *script, LangVm *vm, HostName owner, LangValue key, Span at, LangValue *result);
// Assigns to a field of a uniform. Returns false after reporting an error.
bool script_set(Script *script, HostName owner, LangValue key, LangValue value, Span at);
// Adds the arguments as console.log shows them.
void script_describe(Script *script, const LangArgument *arguments, size_t count, Text *out);
