// One shader on its way through the front end, and the passes that read it.
#pragma once

#include "base/suggest.h"
#include "wgsl/tree.h"
#include "wgsl/wgsl.h"

typedef enum Stage { STAGE_COMPUTE, STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COUNT } Stage;

// One `print` or `assert`.
typedef struct LogSite {
    Span at;
    bool is_assert;
    const char *format; // or NULL
    LIST(const WgslType *) values;
} LogSite;

// The code from `offset` on came from `at`.
typedef struct Mark {
    uint32_t offset;
    Span at;
} Mark;

struct WgslDetails {
    Source code;
    LIST(Mark) marks;
    LIST(LogSite) sites;
    bool is_render;
};

typedef struct Module Module;
struct Module {
    Arena *arena;
    Diags *diags;
    const WgslInterface *interface; // NULL for a schema's structs
    WgslOptions options;
    const SourceLoader *loader;
    // Finds a declaration for a name that `from` does not declare, or NULL.
    Node *(*supply)(Module *module, Name *name, Unit from, Span at);

    Map names;
    LIST(Name *) name_list;
    Nodes declared; // all that has been parsed
    Nodes queue;    // those of them that are resolved, or are about to be
    Nodes ordered;  // the queue, with each after all that it uses
    size_t resolved, checked;
    size_t tokens;    // in the author's files
    Nodes includes;   // strings
    Nodes directives; // `enable` and `requires`
    Map files;        // the include names seen
    bool has_common;
    uint32_t library_files; // a bit for each that has been parsed
    bool allows_divergent_derivatives, allows_divergent_subgroups;

    Node *entry[STAGE_COUNT];
    Node *size_constant; // orrery_workgroup_size, if it is used
    Node *zeroing;       // the statements that zero workgroup memory
    Text helpers;        // generated declarations
    Map helper_names;
    unsigned serial; // numbers generated names
    WgslProgram *program;
    WgslDetails *details;
};

Module *wgsl_module(Arena *arena, Diags *diags);
Name *wgsl_name(Module *module, const char *text, size_t length);
// A name for generated code that nothing else has.
const char *wgsl_fresh_name(Module *module, const char *purpose);
// True the first time that it is asked about `name`.
bool wgsl_needs_helper(Module *module, const char *name);
// For what runs natively but a browser refuses: a warning, or an error in the browser.
void wgsl_unportable(Module *module, Span at, const char *message);

// ---- Parsing. With an `origin`, all that is parsed takes that place.

// Adds the file's declarations to the unit. False after reporting a syntax error.
bool wgsl_parse(Module *module, const Source *source, Unit unit, const Span *origin);
// Returns the first of the declarations in generated `text`.
Node *wgsl_parse_generated(Module *module, const char *text, Unit unit, Span origin);
Node *wgsl_parse_type(Module *module, const char *text, Span origin);

// ---- Names

void wgsl_enqueue(Module *module, Node *global);
// Binds the names in one expression or type to their declarations, as part of `global`.
void wgsl_resolve_within(Module *module, Node *global, Node *list);
// Resolves all that is queued and all that it uses, then orders and checks it.
void wgsl_analyse(Module *module);

// ---- Library functions that share a name

// Orders them all before `owner`, and returns the last that it may call.
Node *wgsl_use_overloads(Module *module, Node *owner, Node *last);
// Once they are ordered, a function uses only those that its calls choose.
void wgsl_forget_overloads(Node *function);
// Points the call, whose arguments are checked, at the one that takes them. NULL after reporting an error.
const Node *wgsl_choose_overload(Module *module, Node *owner, Node *call);
// Says how to call the function and those before it of the same name.
void wgsl_mend_with_signatures(Module *module, const Node *function);

// ---- Types and values

void wgsl_check_global(Module *module, Node *global);
// As the compute entry point declares it. False after reporting an error.
bool wgsl_workgroup_size(Module *module, uint32_t size[3]);
// `owner` is the global that the expression is part of.
const WgslType *wgsl_check_expression(Module *module, Node *owner, Node *expression);
void wgsl_check_call(Module *module, Node *owner, Node *call);
// For a built-in function that has the right number of them. False after reporting an error.
bool wgsl_check_arguments(Module *module, const Node *call);
const WgslType *wgsl_check_type(Module *module, Node *name);
void wgsl_report_too_large(Module *module, Span at);
// The type of `left operator right`, where `operator` is in `node`.
const WgslType *wgsl_check_operator(Module *module, const Node *node, const Node *left, const Node *right);
// Reports `value` if it evidently cannot stand for `type`; `what` wants that type.
bool wgsl_expect_type(Module *module, const Node *value, const WgslType *type, const char *what,
                      const char *name);
// The one scalar that both convert to; NULL if there is none, or either is unknown.
const WgslType *wgsl_common_scalar(const WgslType *a, const WgslType *b);
// Notes that `owner` writes through the reference or pointer, and reports it if that is read-only.
void wgsl_note_write(Module *module, Node *owner, const Node *target);

// The value of a checked expression from those of its kids, or NULL.
const Value *wgsl_evaluate(Arena *arena, const Node *expression);
const Value *wgsl_evaluate_operator(Arena *arena, const char *symbol, const WgslType *type, const Node *left,
                                    const Node *right);
const Value *wgsl_convert(Arena *arena, const Value *value, const WgslType *from, const WgslType *to);
// A checked expression's value, if it is a known integer from 0 up; otherwise -1.
int64_t wgsl_natural(const Node *expression);
