// The conversation with the model, and its transcript.
#pragma once

#include "author/service.h"

typedef struct Chat {
    Service *service;
    json_t *request; // the model and the messages so far
    bool takes_images;
    char *transcript;
} Chat;

Chat chat_begin(Service *service, const char *model, const char *instructions, bool takes_images);
void chat_end(Chat *chat);

// `picture` is a PNG file or NULL; a service that refuses it is asked again without. Returns why there is no
// answer, which the caller frees, or NULL.
char *chat_say(Chat *chat, const char *text, const char *picture, Answer *answer);
