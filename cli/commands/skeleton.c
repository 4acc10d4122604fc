#include "commands/commands.h"
#include "session.h"

#include <errno.h>

static const Option option_write = {
    "--write", NULL, NULL, "Create missing shader files and refresh the declarations of the others", false};

// Gives `text` the byte-order mark and the line ends of the file that it replaces. The caller frees it.
static char *in_style_of(const char *old, size_t old_size, const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    const char *newline = memchr(old, '\n', old_size);
    bool has_returns = newline && newline > old && newline[-1] == '\r';
    char *styled = must_have(malloc(sizeof mark + 2 * strlen(text)));
    char *end = stpcpy(styled, old_size >= strlen(mark) && !memcmp(old, mark, strlen(mark)) ? mark : "");
    for (; *text; text++) {
        if (*text == '\n' && has_returns) {
            *end++ = '\r';
        }
        *end++ = *text;
    }
    *end = '\0';
    return styled;
}

// The library reads only the code of such a file, so the text round it would be lost.
static bool has_fence(const char *old, size_t size) {
    bool starts_line = true;
    for (size_t i = 0; i + 3 <= size; i++) {
        if (!memcmp(old + i, "```", 3) && starts_line) {
            return true;
        }
        starts_line = old[i] == '\n' || old[i] == '\r' ||
                      (starts_line && (old[i] == ' ' || old[i] == '\t')) ||
                      (i == 2 && !memcmp(old, "\xef\xbb\xbf", 3));
    }
    return false;
}

static bool write_shader(Session *session, const orr_files *files, const char *name, const char *text) {
    size_t old_size = 0;
    const char *problem = NULL;
    const char *old = files->read(files->context, name, &old_size, &problem);
    char *path = format_text("%s/%s", files->folder, name);
    char *styled = in_style_of(old ? old : "", old ? old_size : 0, text);
    bool unchanged = old && old_size == strlen(styled) && !memcmp(old, styled, old_size);
    if (old && !unchanged && has_fence(old, old_size)) {
        problem = "its code is inside a Markdown fence; delete the fence and the text round it first";
    }
    if (!problem && !unchanged && !save_text(path, styled)) {
        problem = strerror(errno);
    }
    if (problem) {
        session_fail(session, NULL, "cannot write `%s`: %s", path, problem);
    } else {
        const char *change = old ? "refreshed" : "created  ";
        printf("%s %s\n", unchanged ? "unchanged" : change, path);
    }
    free(styled);
    free(path);
    return !problem;
}

static bool make_skeletons(Session *session, bool write) {
    orr_files files = files_of(session->path);
    bool ok = true;
    for (size_t i = 0; i < orr_sim_shader_count(session->sim); i++) {
        char *name = format_text("%s.wgsl", orr_sim_shader_id(session->sim, i));
        const char *text = orr_sim_skeleton(session->sim, i, write);
        bool made = text && (!write || write_shader(session, &files, name, text));
        if (made && !write) {
            printf("%s%s", i ? "\n" : "", text);
        }
        ok = session_check(session, made ? ORR_OK : ORR_FAILED) && ok;
        free(name);
    }
    files.close(files.context);
    return ok;
}

static Exit run(const Arguments *arguments) {
    Session session = {0};
    bool ok = session_find(&session, arguments->operands[0]) &&
              session_load(&session, arguments, (orr_sim_desc){.schema_only = true}) &&
              make_skeletons(&session, argument(arguments, &option_write));
    session_end(&session);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command command_skeleton = {
    .name = "skeleton",
    .operand = "SIM",
    .summary = "Print or write the WGSL skeleton of each shader",
    .details =
        "A skeleton declares what the schema binds, and compiles as it is. --write keeps your own code.",
    .options = OPTIONS(&option_write),
    .examples = EXAMPLES({"my-sim", "See what each shader is given"},
                         {"my-sim --write", "Bring the shader files up to date with the schema"}),
    .run = run,
};
