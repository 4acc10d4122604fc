// A printer turns the finished tree into a target's source code. It changes nothing.
#pragma once

#include "wgsl/tree/module.h"

// Sets the program's `code`, and the marks that lead from it back to the author's text.
void wgsl_print(Module *module);
