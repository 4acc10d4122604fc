// One request to an OpenAI-compatible chat-completions service, with its retries.
#pragma once

#include "author/completion.h"

#include <curl/curl.h>

typedef struct Service {
    CURL *curl;
    struct curl_slist *headers;
    char *key; // or NULL
    bool was_reached;
} Service;

// Prepares for requests that may take `timeout` seconds. Returns why it failed, which the caller frees, or
// NULL. Takes the key out of the environment, so that no child process has it.
char *service_open(Service *service, const char *endpoint, const char *key_variable, double timeout);
void service_close(Service *service);

// Waits and asks again while the failure may pass. No text that comes back holds the key.
Completion service_ask(Service *service, const json_t *request);
