// Saves a machine's state by the names and places of its file, so that it outlasts changes of the compiler
// and edits of the file. portable/image.h gives the layout.
#pragma once

#include "lang/lang.h"

// A value that the host has pinned, under a name that says what it is for.
typedef struct LangRole {
    const char *name;
    LangPin pin;
} LangRole;

// A machine, and its host's names for things.
typedef struct LangNamed {
    LangVm *vm;
    LIST(LangRole) roles;
    void *context;
    // A host value's name, which is empty if it stands for nothing; and the reverse.
    const char *(*spell)(void *context, uint64_t id);
    bool (*find)(void *context, const char *name, uint64_t *id);
} LangNamed;

// Appends the variables, all that they lead to, Math.random, and thread 0, which must be at a `yield` or
// idle.
void lang_pack(const LangNamed *machine, Text *out);

// What stands in the way of going on with another version of a file.
typedef struct LangObstacle {
    const char *text; // NULL if nothing does
    Span at;          // in the later file
} LangObstacle;

// Makes in `later` each change that the packed run had made to its own machine. `earlier` is loaded from that
// run's text, and neither has run. Pinned values stay the cells that they are. After an obstacle, whose text
// is in `arena`, `later` is fit only to be destroyed.
LangObstacle lang_unpack(Arena *arena, const LangNamed *earlier, const LangNamed *later, const void *bytes,
                         size_t size);

// Compares values of two machines that have not run, with the code and the variables that they lead to.
typedef struct LangComparison LangComparison;

LangComparison *lang_comparison(Arena *arena, const LangNamed *earlier, const LangNamed *later);
// Where a comparison leads to this object of the earlier machine, only its `key` counts; nothing, if NULL.
void lang_compare_only(LangComparison *comparison, LangValue object, const char *key);
// That property of that object of the earlier machine never counts.
void lang_compare_ignore(LangComparison *comparison, LangValue object, const char *key);
// Names the first difference, starting from `name`. A pinned object may have gained properties.
LangObstacle lang_compare(LangComparison *comparison, const char *name, LangValue earlier, LangEntry later);
