// One request to an OpenAI-compatible chat-completions service, with its retries.
#pragma once

#include "common.h"

#include <curl/curl.h>

typedef struct Service {
    CURL *curl;
    struct curl_slist *headers;
    char *key; // or NULL
} Service;

// Each returns why it failed, which the caller frees, or NULL. No text that comes back holds the key.

// Takes the key out of the environment, so that no child process has it.
char *service_open(Service *service, const char *endpoint, const char *key_variable, double timeout);
void service_close(Service *service);

typedef struct Answer {
    char *text; // the caller frees it
    bool ran_out_of_length;
    long status; // of the last response, or 0
} Answer;

char *service_ask(Service *service, const json_t *request, int attempts, Answer *answer);
