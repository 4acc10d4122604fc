// `orrery author`: hands the model its errors until its simulation runs.
#include "author/chat.h"
#include "author/prompts.h"
#include "author/trial.h"
#include "commands/author.h"
#include "commands/commands.h"
#include "folder.h"
#include "program.h"

enum { DEFAULT_ROUNDS = 10, DEFAULT_TIMEOUT_SECONDS = 600 };

typedef struct Author {
    const Arguments *arguments;
    Folder folder;
    Session session; // for what is reported to the user
    Chat chat;
    char *prompt;     // what to say next
    char *trouble;    // why the folder is not yet done
    char *unfinished; // the reply so far, if it was cut off
    orr_sim *schema;  // the last that was sound
    char *results;    // of the last trial, if it was clean
    bool has_untried_files;
    bool is_done;
} Author;

static void set_text(char **text, char *replacement) {
    free(*text);
    *text = replacement;
}

static void ask_next(Author *author, char *prompt, const char *trouble) {
    set_text(&author->prompt, prompt);
    set_text(&author->trouble, format_text("%s", trouble));
    fprintf(stderr, "  ");
    char *first_line = format_text("%.*s", (int)strcspn(trouble, "\n"), trouble);
    print_plain(stderr, first_line);
    fputc('\n', stderr);
    free(first_line);
}

static void ask_to_mend(Author *author, const char *errors) {
    ask_next(author, format_text(PROMPT_MEND, errors), errors);
}

static bool has_shader(const orr_sim *sim, const char *id) {
    size_t i = 0;
    while (i < orr_sim_shader_count(sim) && strcmp(orr_sim_shader_id(sim, i), id) != 0) {
        i++;
    }
    return i < orr_sim_shader_count(sim);
}

static void adopt_schema(Author *author, orr_sim *schema) {
    for (size_t i = 0; author->schema && i < orr_sim_shader_count(author->schema); i++) {
        char *abandoned = format_text("%s.wgsl", orr_sim_shader_id(author->schema, i));
        if (!has_shader(schema, orr_sim_shader_id(author->schema, i))) {
            folder_remove_own(&author->folder, abandoned);
        }
        free(abandoned);
    }
    orr_sim_destroy(author->schema);
    author->schema = schema;
}

static bool check_schema(Author *author) {
    orr_sim_desc desc = {.files = files_of(author->folder.path), .schema_only = true};
    desc.files.folder = NULL;
    orr_sim *schema = must_have(orr_sim_load(&desc));
    if (!orr_sim_failed(schema)) {
        adopt_schema(author, schema);
        return true;
    }
    char *errors = format_text("%s", "");
    for (const orr_message *message; (message = orr_sim_next_message(schema));) {
        extend_text(&errors, "%s", message->formatted);
    }
    ask_to_mend(author, errors);
    free(errors);
    orr_sim_destroy(schema);
    return false;
}

static bool has_all_shaders(Author *author) {
    char *skeletons = format_text("%s", "");
    for (size_t i = 0; i < orr_sim_shader_count(author->schema); i++) {
        char *name = format_text("%s.wgsl", orr_sim_shader_id(author->schema, i));
        if (!folder_has(&author->folder, name)) {
            extend_text(&skeletons, "\n```wgsl\n%s```\n",
                        (char *)must_have((void *)orr_sim_skeleton(author->schema, i, false)));
        }
        free(name);
    }
    bool has_all = !*skeletons;
    if (!has_all) {
        ask_next(author, format_text(PROMPT_SHADERS, skeletons),
                 "the schema is sound, and its shaders are still to come\n");
    }
    free(skeletons);
    return has_all;
}

static bool is_on(const Author *author, const Option *option) {
    return !argument(author->arguments, option) || argument(author->arguments, option)->whole;
}

static void try_folder(Author *author) {
    author->has_untried_files = false;
    if (!check_schema(author) || !has_all_shaders(author)) {
        return;
    }
    Trial trial =
        trial_run(author->arguments, author->folder.path, orr_sim_canvas(author->schema, 0).has_content);
    if (!trial.is_clean) {
        ask_to_mend(author, trial.report);
        free(trial.report);
        return;
    }
    author->results = trial.report;
    author->is_done = !is_on(author, &option_auto_review);
    if (!author->is_done) {
        ask_next(author, format_text(PROMPT_REVIEW, trial_frames(author->arguments), trial.report),
                 "it runs, and the model has yet to accept the result\n");
    }
}

// The rest of a block has only its closing fence; a file sent again has both.
static bool goes_on(const char *text) {
    size_t fences = 0;
    for (const char *at = text; (at = strstr(at, "```")); at += strspn(at, "`")) {
        fences++;
    }
    const char *first = strstr(text, "```");
    return !first || (fences % 2 && strchr("\r\n", first[strspn(first, "`")]));
}

// As a sentence of its own, unlike "I cannot say that ..." or "... only if".
static bool gives_verdict(const char *text) {
    static const char padding[] = " \t*_`#>";
    for (const char *at = text; (at = strstr(at, VERDICT)); at++) {
        const char *before = at, *after = at + strlen(VERDICT);
        while (before > text && strchr(padding, before[-1])) {
            before--;
        }
        if ((before == text || strchr("\n.!:", before[-1])) &&
            strchr("\r\n.!", after[strspn(after, padding)])) {
            return true;
        }
    }
    return false;
}

static bool take_answer(Author *author, const Completion *answer) {
    char *text = format_text("%s%s", author->unfinished && goes_on(answer->text) ? author->unfinished : "",
                             answer->text);
    const orr_reply *reply = folder_unpack(&author->folder, text, strlen(text));
    set_text(&author->unfinished, reply && reply->is_cut_off ? format_text("%s", text) : NULL);
    free(text);
    if (!reply) {
        return false;
    }
    if (reply->file_count) {
        set_text(&author->results, NULL);
        author->has_untried_files = true;
    }
    if (reply->is_cut_off) {
        ask_next(author, format_text(PROMPT_GO_ON), "the reply was cut off by its length\n");
    } else if (*reply->problems) {
        ask_to_mend(author, reply->problems);
    } else if (author->has_untried_files) {
        try_folder(author);
    } else if (answer->ran_out_of_length) {
        ask_next(author, format_text(PROMPT_BE_BRIEF), "the reply reached its length limit with no answer\n");
    } else if (!author->results) {
        set_text(&author->prompt, format_text(PROMPT_NO_FILES));
    } else {
        author->is_done = gives_verdict(answer->text);
        set_text(&author->prompt, format_text(PROMPT_NO_VERDICT));
    }
    orr_reply_destroy(reply);
    return true;
}

// Returns why it stopped short, or NULL.
static char *converse(Author *author) {
    const Value *given = argument(author->arguments, &option_rounds);
    unsigned long long rounds = given ? given->whole : DEFAULT_ROUNDS;
    char *picture = format_text("%s/%s", author->folder.path, TRIAL_PICTURE);
    char *failure = NULL;
    for (unsigned long long round = 1; !failure && !author->is_done && round <= rounds; round++) {
        fprintf(stderr, "round %llu of at most %llu: asking the model\n", round, rounds);
        Completion answer = chat_say(&author->chat, author->prompt, author->results ? picture : NULL);
        failure = answer.outcome == OUTCOME_ANSWERED ? NULL : format_text("%s", answer.text);
        if (!folder_write(&author->folder, "transcript.md", author->chat.transcript) ||
            (!failure && !take_answer(author, &answer))) {
            set_text(&failure, format_text("the folder cannot be written"));
        }
        free(answer.text);
    }
    free(picture);
    return failure || author->is_done ? failure
                                      : format_text("the model had not finished after %llu rounds", rounds);
}

// From its title on, and without a fence round it all. NULL if the model manages none.
static char *ask_for_article(Author *author) {
    Completion answer = chat_say(&author->chat, PROMPT_ARTICLE, NULL);
    bool is_whole = answer.outcome == OUTCOME_ANSWERED && !answer.ran_out_of_length;
    const char *title = is_whole ? strstr(answer.text, "# ") : NULL;
    const char *fence = title && !strncmp(answer.text, "```", 3) ? strstr(title, "\n```") : NULL;
    char *article = NULL;
    if (title) {
        article = format_text("%.*s\n", (int)(fence ? (size_t)(fence - title) : strlen(title)), title);
    }
    if (!article) {
        fputs("the model wrote no whole article, so the schema's description stands in\n", stderr);
    }
    free(answer.text);
    return article;
}

static bool write_article(Author *author) {
    char *article = is_on(author, &option_auto_review) ? ask_for_article(author) : NULL;
    if (!article) {
        const char *about = orr_sim_description(author->schema);
        article = format_text("# %s\n\n%s\n", orr_sim_name(author->schema),
                              *about ? about : author->arguments->operands[0]);
    }
    extend_text(&article, "\n![The simulation](%s)\n\nWritten by the language model `%s`.\n", TRIAL_PICTURE,
                argument_text(author->arguments, &option_model));
    bool written = folder_write(&author->folder, "README.md", article) &&
                   folder_write(&author->folder, "transcript.md", author->chat.transcript);
    free(article);
    return written;
}

static bool write_simulation(Author *author, Service *service) {
    char *instructions = format_text(PROMPT_ROLE, rulebook);
    author->chat = chat_begin(service, argument_text(author->arguments, &option_model), instructions,
                              is_on(author, &option_images));
    author->prompt = format_text(PROMPT_SCHEMA, author->arguments->operands[0]);
    author->trouble = format_text("the model sent no schema\n");
    char *failure = converse(author);
    bool ok = !failure && write_article(author) && folder_add_editor_files(&author->folder);
    if (ok) {
        printf("%s is ready. Try: orrery run %s\n", author->folder.path, author->folder.path);
    } else if (failure) {
        char *account = format_text("%s\n\nHow the last attempt stood:\n%s", failure, author->trouble);
        folder_write(&author->folder, "FAILED.txt", account);
        session_fail(&author->session, NULL, "%s; see `%s/FAILED.txt`, beside the last attempt", failure,
                     author->folder.path);
        free(account);
    }
    char *texts[] = {failure,         instructions,       author->prompt,
                     author->trouble, author->unfinished, author->results};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        free(texts[i]);
    }
    orr_sim_destroy(author->schema);
    chat_end(&author->chat);
    return ok;
}

static Exit run(const Arguments *arguments) {
    const char *variable = argument_text(arguments, &option_key_variable);
    const char *out = argument_text(arguments, &option_author_out);
    if (!out || !argument(arguments, &option_endpoint) || !argument(arguments, &option_model)) {
        return usage_error(arguments->command, NULL, "--out, --endpoint and --model are all required");
    }
    Author author = {.arguments = arguments};
    author.folder = folder_open(&author.session, out);
    const Value *timeout = argument(arguments, &option_timeout);
    Service service;
    char *problem = service_open(&service, argument_text(arguments, &option_endpoint),
                                 variable ? variable : "ORRERY_API_KEY",
                                 timeout ? timeout->number : DEFAULT_TIMEOUT_SECONDS);
    Exit status = EXIT_FAILED;
    if (problem) {
        status = usage_error(arguments->command, NULL, "%s", problem);
    } else if (folder_create(&author.folder) && write_simulation(&author, &service)) {
        status = EXIT_DONE;
    }
    free(problem);
    service_close(&service);
    folder_close(&author.folder);
    session_end(&author.session);
    return status;
}

int main(int count, char **words) {
    (void)count;
    Command author = command_author;
    author.run = run;
    curl_global_init(CURL_GLOBAL_DEFAULT);
    int status = program_main((const Command *const[]){&author, NULL}, words);
    curl_global_cleanup();
    return status;
}
