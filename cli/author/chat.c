#include "author/chat.h"

#include <math.h>

// Prose and code come to 3 or 4 bytes a token, so a count that needs more than 5 is of a shortened text.
enum { MOST_BYTES_IN_TOKEN = 5 };
// No context is this short. A lower count is a placeholder, or leaves out what the server had cached.
enum { LEAST_CONTEXT_TOKENS = 1000 };

// Leaves out what a tokenizer may pack tightly: runs of one character, and other scripts.
static size_t count_bytes(const char *text) {
    size_t count = 0;
    for (; *text; text++) {
        count += (unsigned char)*text < 0x80 && text[0] != text[1];
    }
    return count;
}

static json_t *add_message(Chat *chat, const char *role, const char *text) {
    chat->counted_bytes += count_bytes(text);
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
static Completion ask_with_picture(Chat *chat, json_t *message, const char *url) {
    json_t *text = json_incref(json_object_get(message, "content"));
    json_object_set_new(message, "content",
                        json_pack("[{ss sO} {ss s{ss}}]", "type", "text", "text", text, "type", "image_url",
                                  "image_url", "url", url));
    Completion completion = service_ask(chat->service, chat->request);
    json_object_set_new(message, "content", text);
    return completion;
}

// Services have no one way to refuse a picture. It is to blame only if the same request succeeds without it.
static Completion ask(Chat *chat, json_t *message, const char *url) {
    if (!url) {
        return service_ask(chat->service, chat->request);
    }
    Completion with = ask_with_picture(chat, message, url);
    if (with.outcome != OUTCOME_REJECTED && with.outcome != OUTCOME_BROKEN) {
        extend_text(&chat->transcript, "\n(with the picture)\n");
        return with;
    }
    free(with.text);
    Completion without = service_ask(chat->service, chat->request);
    if (without.outcome == OUTCOME_ANSWERED) {
        fputs("the service did not take the picture; going on without pictures\n", stderr);
        chat->takes_images = false;
    }
    return without;
}

// Ollama drops whatever does not fit its context, and only the count of tokens shows it. The first count
// gives this tokenizer's rate, against which later ones may fall by a quarter.
static void check_context(Chat *chat, Completion *completion) {
    size_t tokens = completion->prompt_tokens;
    if (tokens < LEAST_CONTEXT_TOKENS) {
        return;
    }
    double bytes_in_token = (double)chat->counted_bytes / (double)tokens;
    if (!chat->most_bytes_in_token) {
        chat->most_bytes_in_token = fmin(MOST_BYTES_IN_TOKEN, bytes_in_token / 0.75);
    }
    if (bytes_in_token <= chat->most_bytes_in_token) {
        return;
    }
    free(completion->text);
    *completion = (Completion){
        .outcome = OUTCOME_FINAL,
        .text =
            format_text("the service cut the prompt to %zu tokens, because the model's context is too short; "
                        "give it 32768 or more (for Ollama: OLLAMA_CONTEXT_LENGTH=32768 ollama serve, or the "
                        "slider in the app's settings)",
                        tokens)};
}

Completion chat_say(Chat *chat, const char *text, const char *picture) {
    json_t *message = add_message(chat, "user", text);
    extend_text(&chat->transcript, "\n## Orrery\n\n%s\n", text);
    char *url = picture && chat->takes_images ? png_as_url(picture) : NULL;
    Completion completion = ask(chat, message, url);
    free(url);
    if (completion.outcome == OUTCOME_ANSWERED) {
        extend_text(&chat->transcript, "\n## Model\n\n%s\n", completion.text);
        check_context(chat, &completion);
    }
    if (completion.outcome == OUTCOME_ANSWERED) {
        orr_reply_remove_thinking(completion.text);
        add_message(chat, "assistant", *completion.text ? completion.text : "(no text)");
    }
    return completion;
}
