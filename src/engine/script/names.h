// What the engine's names stand for inside a script. An id is the same in every run of the same schema, so a
// saved machine can hold one.
#pragma once

#include "engine/compute/resources.h"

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
    return status == ORR_OK ? LANG_DONE : status == ORR_WAITING ? LANG_BLOCKED : LANG_FAILED;
}

// As the script spells it. NULL for an id that stands for nothing, as a damaged checkpoint's might.
const char *host_spelling(const orr_sim *sim, HostName name);

// script_calls.c
typedef struct Call {
    const LangArgument *arguments;
    size_t count;
    Span at;
    bool is_check; // before the run: arguments that are not yet known are undefined, and nothing is done
} Call;

// NULL past the last.
const char *script_function_name(uint32_t index);
LangValue script_function(const char *name);
orr_status script_call(orr_sim *sim, uint32_t index, const Call *call);

// script_members.c. Without a `result`, only checks that there is such a member. Vectors are made in `vm`.
orr_status script_get(orr_sim *sim, LangVm *vm, HostName owner, LangValue key, Span at, LangValue *result);
bool script_set(orr_sim *sim, HostName owner, LangValue key, LangValue value, Span at);
// For console.log.
void script_describe(orr_sim *sim, const LangArgument *arguments, size_t count, Text *out);
