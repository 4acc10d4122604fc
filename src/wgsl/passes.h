// The steps of a translation, in the order in which they run.
#pragma once

#include "wgsl/module.h"
#include "wgsl/predeclared.h"

// Parses the shader and what it includes, supplies what it leaves out, and checks it all.
// False after a syntax error; other errors leave a module that can still be read.
bool wgsl_load_shader(Module *module, const Source *source);
// Parses the source and, once each, the files that it includes.
bool wgsl_parse_with_includes(Module *module, const Source *source, Unit unit, unsigned depth);
// The `supply` of a shader.
Node *wgsl_supply(Module *module, Name *name, Unit from, Span at);
// One of the front end's own declarations, checked and ready to use.
Node *wgsl_own(Module *module, const char *name, Span at);
// The same if the shader uses it, else NULL.
const Node *wgsl_reached_own(Module *module, const char *name);
// With no name, parses it all, so that its names can be suggested.
Node *wgsl_find_in_library(Module *module, Name *name);
// `write_X` for the drawn buffer that `variable` views.
Node *wgsl_supply_writer(Module *module, Name *name, const WgslBinding *binding, Node *variable, Span at);

// ---- The interface

bool wgsl_is_bound(const Node *global);
// The schema's binding with the variable's @group and @binding, or NULL.
const WgslBinding *wgsl_binding_at(const WgslInterface *interface, const Node *variable);
const WgslBinding *wgsl_binding_named(const WgslInterface *interface, const char *name);
// As a binding, a type or a constant.
bool wgsl_schema_declares(const WgslInterface *interface, const char *name);
// What would be misread if `view` stood for `actual`.
typedef struct Misreading {
    const char *message; // NULL if nothing
    Span at;             // of the field, if it is one
    bool is_harmless;    // the shader still gets the numbers that it is evidently after
} Misreading;
// Whether they are the same type, but for `atomic`.
bool wgsl_reads_alike(Module *module, const WgslType *view, const WgslType *actual);
Misreading wgsl_compare_structs(Module *module, const WgslType *view, const WgslType *actual);
Misreading wgsl_compare_view(Module *module, const WgslType *view, const WgslBinding *binding);
void wgsl_match_interface(Module *module);
void wgsl_write_struct(const WgslType *type, Text *out);
void wgsl_write_variable(const WgslBinding *binding, const char *name, const char *type, Text *out);

// ---- Checks of all that the entry points reach

void wgsl_reach(Module *module, Node *global);
void wgsl_check_traps(Module *module, Node *global);
void wgsl_check_uniformity(Module *module, Node *function);

enum { WGSL_MAX_WEIGHT = 1000000 };
// How much work a driver's compiler will have, in nodes. Sets the `weight` of each global.
double wgsl_weigh(Module *module);
void wgsl_check_weight(Module *module);

// ---- Rewriting

void wgsl_lower_log(Module *module, Node *function);
void wgsl_repair_aliases(Module *module, Node *global);
void wgsl_repair_constants(Module *module, Node *global);
// Before the repair of workgroup booleans, which takes a swizzle for a load.
void wgsl_repair_swizzle_assignments(Module *module, Node *function);
void wgsl_repair_final_return(Module *module, Node *function);
void wgsl_pad_uniforms(Module *module);
void wgsl_repair_workgroup_bools(Module *module);
void wgsl_repair_loop_variables(Module *module, Node *function);
// `budget` is how many more nodes the whole shader may grow by.
void wgsl_unroll(Module *module, Node *function, size_t *budget);
void wgsl_repair_remainder(Module *module, Node *function);
void wgsl_repair_short_circuit(Module *module, Node *function);
// The statements that zero workgroup memory, given `orrery_this_lane`; NULL if none needs it.
Node *wgsl_zero_workgroup_memory(Module *module, const Node *entry);
void wgsl_write_prologue(Module *module, Stage stage);
void wgsl_specialize_pointers(Module *module);
// The trips share their nodes, so no rewriting may follow.
void wgsl_batch_trips(Module *module, Node *function, size_t *budget);
void wgsl_emit(Module *module);

// ---- Moving work ahead of a statement

typedef struct Hoist Hoist;
struct Hoist {
    Module *module;
    // Whether `rewrite` has anything to do for this statement or condition, not counting blocks within it.
    bool (*applies)(const Node *statement);
    void (*rewrite)(Hoist *hoist, Node *statement, Chain *before);
};

// Rewrites each statement of a function that it applies to, opening up `for` and `while` loops where needed.
void wgsl_hoist(Hoist *hoist, Node *function);
// Evaluates the expression in `before`, as a `let` or `var`, and leaves that name in its place.
void wgsl_spill(Module *module, Node *expression, NodeKind kind, Chain *before);
// Spills the indices of a reference, so that it can be repeated.
void wgsl_pin(Module *module, Node *reference, Chain *before);
