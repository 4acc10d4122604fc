#include "author/completion.h"

#include <ctype.h>

static const char *string_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const json_t *choice_of(const json_t *response) {
    return json_array_get(json_object_get(response, "choices"), 0);
}

// Gemini wraps its error in an array, and OpenRouter puts one that comes in mid-reply beside that reply.
static const json_t *error_of(const json_t *response) {
    const json_t *holders[] = {response, json_array_get(response, 0), choice_of(response)};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        const json_t *error = json_object_get(holders[i], "error");
        if (json_object_size(error) || json_string_length(error)) {
            return error;
        }
    }
    return NULL;
}

static bool is_error(const json_t *error, const char *name) {
    return !strcmp(string_in(error, "type"), name) || !strcmp(string_in(error, "code"), name);
}

// A router sends 200 before its provider has answered, and then gives the real status in the body.
static long real_status(long status, const json_t *response, const char *body) {
    if (status != 200) {
        return status;
    }
    const json_t *error = error_of(response);
    json_int_t code = json_integer_value(json_object_get(error, "code"));
    code = code ? code : strtol(string_in(error, "code"), NULL, 10);
    if (code >= 400 && code < 600) {
        return (long)code;
    }
    bool broke_off = !strcmp(string_in(choice_of(response), "finish_reason"), "error") ||
                     is_error(error, "server_error") || !body[strspn(body, " \r\n")];
    return broke_off ? 502 : status;
}

static bool speaks_of_pictures(const char *body) {
    char *lower = format_text("%s", body);
    for (char *at = lower; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    bool speaks = strstr(lower, "image") || strstr(lower, "multimodal");
    free(lower);
    return speaks;
}

static Outcome outcome_of(long status, const json_t *error, const char *body, bool asks_to_wait) {
    if (is_error(error, "insufficient_quota") || is_error(error, "content_filter")) {
        return OUTCOME_FINAL;
    }
    switch (status) {
    case 400:
    case 404:
    case 413:
    case 415:
    case 422:
    case 501:
        return OUTCOME_REJECTED;
    case 402: // OpenRouter's, with a wait, while requests in flight hold the credit
        return asks_to_wait ? OUTCOME_BUSY : OUTCOME_FINAL;
    case 408:
    case 409:
    case 429:
        return OUTCOME_BUSY;
    case 500: // local servers refuse a picture with this
        return speaks_of_pictures(body) ? OUTCOME_REJECTED : OUTCOME_BROKEN;
    default:
        return status > 500 ? OUTCOME_BUSY : OUTCOME_FINAL;
    }
}

static const char *hint_for(long status, const json_t *error) {
    if (status == 401 || (status == 403 && !json_object_get(error, "metadata"))) {
        return " (check the key)";
    }
    if (status == 404) {
        return " (check --endpoint and --model)";
    }
    if (status / 100 == 3) {
        return " (a redirect is not followed; give the final address)";
    }
    return status == 200 ? " with no chat completion" : "";
}

static char *describe_error(long status, const json_t *error, const char *body) {
    const char *said = json_is_string(error) ? json_string_value(error) : string_in(error, "message");
    // OpenRouter's message may be just "Provider returned error", with the provider's own words apart.
    const char *raw = string_in(json_object_get(error, "metadata"), "raw");
    return format_text("the service answered %ld%s: %s%s%s", status, hint_for(status, error),
                       *said ? said : body + strspn(body, " \r\n"), *raw ? ": " : "", raw);
}

// Gemini's way to ask for a wait.
static double retry_delay(const json_t *error) {
    const json_t *details = json_object_get(error, "details");
    for (size_t i = 0; i < json_array_size(details); i++) {
        const char *delay = string_in(json_array_get(details, i), "retryDelay");
        if (*delay) {
            return strtod(delay, NULL);
        }
    }
    return -1;
}

// Adds the content's parts of one type, which is also the key of their text.
static void add_parts(char **text, const json_t *message, const char *type) {
    const json_t *parts = json_object_get(message, "content");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        if (!*string_in(part, "type") || !strcmp(string_in(part, "type"), type)) {
            extend_text(text, "%s", string_in(part, type));
        }
    }
}

// Why the model or a filter would not answer, or NULL.
static char *describe_refusal(const json_t *choice) {
    const json_t *message = json_object_get(choice, "message");
    const char *reason = string_in(choice, "finish_reason");
    char *words = format_text("%s", string_in(message, "refusal"));
    add_parts(&words, message, "refusal");
    char *refusal = NULL;
    if (*words || !strcmp(reason, "refusal")) {
        refusal = format_text("the model refused (reword the description, or try another model)%s%s",
                              *words ? ": " : "", words);
    } else if (!strncmp(reason, "content_filter", strlen("content_filter"))) {
        refusal =
            format_text("the service's content filter stopped the reply (reword the description, or try "
                        "another model): %s",
                        reason);
    }
    free(words);
    return refusal;
}

static Completion interpret(long status, const json_t *response, const char *body, bool asks_to_wait) {
    const json_t *error = error_of(response), *choice = choice_of(response);
    const json_t *message = json_object_get(choice, "message");
    char *refusal = describe_refusal(choice);
    if (refusal) {
        return (Completion){.outcome = OUTCOME_FINAL, .text = refusal};
    }
    if (status != 200 || error || !json_is_object(message)) {
        return (Completion){.outcome = outcome_of(status, error, body, asks_to_wait),
                            .text = describe_error(status, error, body),
                            .retry_seconds = retry_delay(error)};
    }
    json_int_t tokens =
        json_integer_value(json_object_get(json_object_get(response, "usage"), "prompt_tokens"));
    Completion answer = {.text = format_text("%s", string_in(message, "content")),
                         .ran_out_of_length = !strcmp(string_in(choice, "finish_reason"), "length"),
                         .prompt_tokens = tokens > 0 ? (size_t)tokens : 0};
    add_parts(&answer.text, message, "text");
    return answer;
}

Completion completion_read(long status, const char *body, bool asks_to_wait) {
    json_t *response = json_loads(body, 0, NULL);
    Completion completion = interpret(real_status(status, response, body), response, body, asks_to_wait);
    json_decref(response);
    return completion;
}
