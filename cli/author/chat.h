// The conversation with the model, and its transcript.
#pragma once

#include "author/service.h"

typedef struct Chat {
    Service *service;
    json_t *request;            // the model and the messages so far
    size_t counted_bytes;       // of those messages, as a measure of their tokens
    double most_bytes_in_token; // that a whole prompt would show; 0 until the service has counted one
    bool takes_images;
    char *transcript;
} Chat;

Chat chat_begin(Service *service, const char *model, const char *instructions, bool takes_images);
void chat_end(Chat *chat);

// Sends `text` and waits for the answer, which comes without the model's thinking. `picture` is a PNG file or
// NULL; a service that rejects it is asked again without. An answer from a model that was shown only part of
// the conversation is a failure.
Completion chat_say(Chat *chat, const char *text, const char *picture);
