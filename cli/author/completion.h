// What a chat-completions service's response means: an answer, or a failure of some kind.
#pragma once

#include "common.h"

typedef enum Outcome {
    OUTCOME_ANSWERED,
    OUTCOME_BUSY,     // the same request may succeed later
    OUTCOME_BROKEN,   // an internal error: that may pass too, or something in the request may be its cause
    OUTCOME_REJECTED, // something in the request is not accepted
    OUTCOME_FINAL,    // no request will help: a wrong key, no credit, a refusal
} Outcome;

typedef struct Completion {
    Outcome outcome;
    char *text; // the reply, or else why there is none; the caller frees it
    bool ran_out_of_length;
    size_t prompt_tokens; // how much the model read; 0 if the service does not say
    double retry_seconds; // the wait that the body asks for; negative if none
} Completion;

// Interprets a response. `status` is HTTP's, and `asks_to_wait` is whether a header asked for the request to
// be made again later.
Completion completion_read(long status, const char *body, bool asks_to_wait);
