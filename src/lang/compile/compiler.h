// Turns the syntax tree into bytecode.
#pragma once

#include "lang/parse/syntax.h"

typedef struct Compiler Compiler;

// A declared name, while it is in scope.
typedef struct Binding {
    struct Binding *shadowed, *previous;
    String *name;
    const Compiler *owner;
    uint32_t scope, slot;
    uint32_t global; // 1 + its index, if it is one
    NodeKind kind;   // NODE_VAR, NODE_LET or NODE_CONST
} Binding;

// Forward jumps to one place, chained through their operands: 1 + the latest one's position, or 0.
typedef uint32_t Jumps;

// A statement that `break` or `continue` can name.
typedef struct Exit {
    struct Exit *outer;
    const Node *statement;
    Jumps breaks, continues;
} Exit;

// The state of compiling one function. Those of the functions round it are reached through `outer`.
struct Compiler {
    LangVm *vm;
    Arena *arena;
    Compiler *outer;
    Routine *routine;
    Binding *bindings; // the latest first
    const Variable *variables;
    Map captured;
    Exit *exits;
    Jumps *chain; // out of the innermost `?.` chain
    uint32_t chain_depth;
    uint32_t scope, slot_count, depth, most_depth, recursion;
    bool is_builtin;
};

typedef struct Scope {
    Binding *bindings;
    const Variable *variables;
    uint32_t slot_count;
} Scope;

// ---- emit.c
// Reports an error. `format` has one %s, for `name`.
void gen_fail(Compiler *compiler, Extent at, const char *mend, const char *format, const char *name);
// Counts one more level of the tree, or fails if it is too deep. If true, the caller lowers `recursion` when
// done.
bool gen_descend(Compiler *compiler, const Node *node);
// Notes a place in the file for errors at run time, and returns its index. `other` and `name` may be NULL.
uint32_t gen_site(Compiler *compiler, const Node *at, const Node *other, const Node *name);
void gen_emit_at(Compiler *compiler, Op op, uint32_t a, uint32_t site);
void gen_emit(Compiler *compiler, Op op, uint32_t a);
// Emits an operation that can fail, with the node's place for its error.
void gen_emit_for(Compiler *compiler, Op op, const Node *node);
void gen_constant(Compiler *compiler, LangValue value);
// Emits a forward jump to wherever `others` will land, and returns the longer chain.
Jumps gen_jump(Compiler *compiler, Op op, Jumps others);
// Points a chain of jumps at the next instruction.
void gen_land(Compiler *compiler, Jumps jumps);
// Keeps a name, call or member for lang_link to check.
void gen_note_use(Compiler *compiler, const Node *node);
// Records that a thread can rest here. Call it just after emitting a call or a `yield`.
void gen_note_pause(Compiler *compiler, const Node *node);

// ---- scope.c
// Begins a block. Returns what gen_close_scope needs to forget the block's names.
Scope gen_open_scope(Compiler *compiler);
void gen_close_scope(Compiler *compiler, Scope scope);
// Reserves a slot of the frame, until the scope closes.
uint32_t gen_slot(Compiler *compiler, const char *name);
void gen_declare_name(Compiler *compiler, const Node *name, NodeKind kind, const Node *value);
// These declare the names of a list of statements, before any of them runs.
void gen_declare(Compiler *compiler, const Node *statements);
void gen_hoist_functions(Compiler *compiler, const Node *statements);
void gen_load_name(Compiler *compiler, Node *name, bool may_be_unknown);
// Emits an assignment to the name, which leaves the value on the stack.
void gen_store_name(Compiler *compiler, Node *name);
void gen_initialise_name(Compiler *compiler, const Node *name);
// Compiles an inner function, and emits the instruction that makes a closure of it.
void gen_closure(Compiler *compiler, const Node *function);

// ---- assign.c
// Emits the code that pops a value into a name or a pattern. `declares` is false in an assignment.
void gen_bind(Compiler *compiler, Node *pattern, bool declares);
void gen_assign(Compiler *compiler, const Node *node);
void gen_increment(Compiler *compiler, const Node *node);

// ---- expression.c
void gen_expression(Compiler *compiler, Node *node);

// ---- statement.c
void gen_statements(Compiler *compiler, const Node *statements);
