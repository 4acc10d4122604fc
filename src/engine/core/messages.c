#include "engine/core/messages.h"

void messages_print(Messages *messages, Span at, const char *text) {
    if (++messages->prints_so_far > MESSAGES_MAX_PRINTS) {
        if (messages->prints_so_far == MESSAGES_MAX_PRINTS + 1) {
            diag_warning(&messages->diags, at, "%d lines have been printed; no more will be",
                         MESSAGES_MAX_PRINTS);
            diag_mend(&messages->diags, "print under a condition, such as one invocation or one step");
        }
        return;
    }
    Arena *arena = &messages->arena;
    char *clean = arena_string(arena, text);
    for (char *letter = clean; *letter; letter++) {
        // A stranger's text must not reach a terminal as escape sequences.
        if ((unsigned char)*letter < ' ') {
            *letter = ' ';
        }
    }
    orr_message print = {.severity = ORR_PRINT, .text = clean};
    if (at.source) {
        Position position = span_position(at);
        print.file = at.source->path;
        print.line = position.line;
        print.column = position.column;
    }
    print.formatted = arena_format(arena, "%s:%u: %s\n", print.file ? print.file : "", print.line, clean);
    LIST_ADD(arena, messages->prints, print);
}
