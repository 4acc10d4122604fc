// The layout of a packed machine, which checkpoints of format 2 hold, and what it is read into.
//
// It speaks of the file's text and never of bytecode. Numbers are little-endian. A text is a u32 length and
// UTF-8. An offset counts the file's bytes, as the checkpoint holds them. A list is a u32 count and its
// items.
//
//   u64 state of Math.random
//   a list of the cells' heads, each a letter and then
//       s  string            text
//       a  array, o  object  u8 flags (1 frozen, 2 vector), u32 count
//       f  function          u32 offset at which its text begins
//       b  built-in          text, its name
//       v  shared variable   nothing
//   the body of each cell:
//       array                its values
//       object               for each property, two values: its key and its own
//       function             a list of the variables that it captures: text, and a value that is a `v` cell
//       shared variable      value
//   a list of the file's top-level variables: text, value
//   a list of the host's roles: text, value
//   a list of the calls that are under way, outermost first:
//       value                the function
//       u32                  the offset of the `yield`, or of the end of the call that it waits for; in a
//                            built-in, 0 and then a text: the name of the callback or method that it calls
//       a list               the variables in scope, innermost first: text, and a value or `v` cell
//       a list of values     what the expressions around that place have worked out so far, in JavaScript's
//                            order. An unfinished call has its `this`, its function and its arguments so far;
//                            a literal, itself so far; an assignment, its target's object and key, and with
//                            an operator the old value; a pattern, the value that it takes apart
//
// A value is a letter: u undefined, n null, t true, f false, - not yet given or a hole, d and a u64 for a
// number's bits, h and a text for a thing of the host's, c and a u32 for the cell of that index.
//
// Statements keep unnamed variables. `for ... of` has `(items)`, an array or a range's length, `(index)` of
// the next, and a range's `(start)` and `(step)`. `switch` has `(switch)`. A parameter that is more than a
// name has
// `(argument)`, as it was passed.
#pragma once

#include "lang/portable.h"
#include "lang/snapshot/saved.h"

typedef struct ImageFrame {
    Function *function;
    const Pause *pause;
    LangValue *values; // its slots, then its operands
} ImageFrame;

// A packed machine, read back as new cells of the earlier machine, beside those that it made as it loaded.
typedef struct Image {
    uint64_t random;
    Container *globals, *roles; // by name
    ImageFrame *frames;
    uint32_t frame_count;
} Image;

// Reads what lang_pack wrote. False for bytes that are damaged, or not of this machine's file.
bool vm_read_image(Arena *arena, const LangNamed *machine, Wire wire, Image *image);

// Finds the routines of one machine that do the same as those of another.
typedef struct RoutineMatcher {
    const LangVm *earlier, *later;
    const Routine **found; // by the earlier one's index
    Extent difference;     // in the later file, after a test that failed
} RoutineMatcher;

RoutineMatcher vm_routine_matcher(Arena *arena, const LangVm *earlier, const LangVm *later);
// Whether the two do the same. If not, the matcher's `difference` says where.
bool vm_routines_match(RoutineMatcher *matcher, const Routine *earlier, const Routine *later);
// The later machine's routine that does the same as `earlier`, or NULL.
const Routine *vm_matching_routine(RoutineMatcher *matcher, const Routine *earlier);

// Cells that correspond, one to one.
typedef struct CellPair {
    LangValue from, to;
} CellPair;

typedef struct CellPairs {
    Arena *arena;
    LIST(CellPair) list;
    Cell **partners; // by the number of each `from`
    bool *is_taken;  // by the number of each `to`
} CellPairs;

// Numbers the cells that the machines hold now, and so lasts until either next traverses its own. With no
// `to`, partners are new cells that nothing else can take.
CellPairs vm_cell_pairs(Arena *arena, LangVm *from, LangVm *to);
// Makes two cells partners. Does nothing, and returns false, if either has a partner already.
bool vm_pair_cells(CellPairs *pairs, LangValue from, LangValue to);
// The cell that is paired with `from`, or NULL.
Cell *vm_partner(const CellPairs *pairs, LangValue from);

// Whether it is a cell that a run can change, or that leads to one.
static inline bool has_state(LangValue value) {
    return is_container(value) || value.kind == KIND_BOX ||
           (value.kind == LANG_FUNCTION && !as_function(value)->builtin);
}

// Whether two values with no state are equal. They may be of two machines; host values are compared by id.
bool vm_are_alike(LangValue a, LangValue b);
// NULL if the machine has no such global.
Global *vm_global_named(const LangVm *vm, const String *name);
// For a key of any machine. NULL if the object has no such property.
Entry *vm_entry_named(const Container *object, const String *key);

static inline bool names_global(Op op) {
    return op == OP_GET_GLOBAL || op == OP_PROBE_GLOBAL || op == OP_SET_GLOBAL || op == OP_INIT_GLOBAL;
}
