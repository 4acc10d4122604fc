#include "author/chat.h"

enum { ATTEMPTS = 6 };

static json_t *add_message(Chat *chat, const char *role, const char *text) {
    json_t *message = must_have(json_pack("{ss so}", "role", role, "content", json_text(text)));
    json_array_append_new(json_object_get(chat->request, "messages"), message);
    return message;
}

Chat chat_begin(Service *service, const char *model, const char *instructions, bool takes_images) {
    Chat chat = {
        .service = service,
        .request = must_have(json_pack("{so s[]}", "model", json_text(model), "messages")),
        .takes_images = takes_images,
        .transcript = format_text(
            "# Transcript\n\nOrrery %s and the model `%s`, which was first given `orrery rulebook`.\n",
            orr_version(), model)};
    add_message(&chat, "system", instructions);
    return chat;
}

void chat_end(Chat *chat) {
    json_decref(chat->request);
    free(chat->transcript);
}

static char *png_as_url(const char *path) {
    size_t size = 0;
    char *png = read_whole_file(path, &size);
    char *digits = png ? base64_text(png, size) : NULL;
    char *url = png ? format_text("data:image/png;base64,%s", digits) : NULL;
    free(digits);
    free(png);
    return url;
}

// The picture is sent once and then dropped from the history, where it would be paid for at every turn.
static char *ask_with_picture(Chat *chat, json_t *message, const char *url, int attempts, Answer *answer) {
    json_t *text = json_incref(json_object_get(message, "content"));
    json_object_set_new(message, "content",
                        json_pack("[{ss sO} {ss s{ss}}]", "type", "text", "text", text, "type", "image_url",
                                  "image_url", "url", url));
    char *failure = service_ask(chat->service, chat->request, attempts, answer);
    json_object_set_new(message, "content", text);
    return failure;
}

char *chat_say(Chat *chat, const char *text, const char *picture, Answer *answer) {
    json_t *message = add_message(chat, "user", text);
    char *url = picture && chat->takes_images ? png_as_url(picture) : NULL;
    // Text-only services refuse a picture with almost any status, 500 among them, so only waiting is retried.
    char *failure = url ? ask_with_picture(chat, message, url, 1, answer) : NULL;
    if (failure && (answer->status == 429 || answer->status > 500 || !answer->status)) {
        free(failure);
        failure = ask_with_picture(chat, message, url, ATTEMPTS, answer);
    }
    if (failure) {
        fputs("the service did not take the picture; going on without pictures\n", stderr);
        chat->takes_images = false;
    }
    extend_text(&chat->transcript, "\n## Orrery\n\n%s\n%s", text,
                url && !failure ? "\n(with the picture)\n" : "");
    if (!url || failure) {
        free(failure);
        failure = service_ask(chat->service, chat->request, ATTEMPTS, answer);
    }
    free(url);
    if (!failure) {
        add_message(chat, "assistant", *answer->text ? answer->text : "(no text)");
        extend_text(&chat->transcript, "\n## Model\n\n%s\n", answer->text);
    }
    return failure;
}
