// Turns WGSL into a tree that is not yet checked. With an `origin`, all that is parsed takes that place.
#pragma once

#include "wgsl/tree/module.h"

// Adds the file's declarations to the unit. False after reporting a syntax error.
bool wgsl_parse(Module *module, const Source *source, Unit unit, const Span *origin);
// Adds declarations that Orrery supplies for the author, and returns the last.
Node *wgsl_parse_generated(Module *module, const char *text, Unit unit, Span origin);
Node *wgsl_parse_type(Module *module, const char *text, Span origin);

typedef enum Pattern { PATTERN_EXPRESSION, PATTERN_STATEMENTS } Pattern;
// One of the passes' own patterns, whose holes `$0` to `$9` come out as names. It declares nothing.
Node *wgsl_parse_pattern(Module *module, const char *text, Pattern kind, Span origin);
