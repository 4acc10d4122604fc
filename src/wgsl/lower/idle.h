// Lets an invocation that has nothing to do go on to the workgroup's barriers. While the library's
// `orrery_idle` is set, it skips all that others could notice and every loop of its own, and the workgroup
// functions leave it out. It still runs what all invocations run alike, since that may steer it to a barrier.
#pragma once

#include "wgsl/lower/lower.h"

// Whether some invocations might leave the compute entry point while others wait at a barrier.
bool wgsl_returns_before_barrier(const Module *module);
// Gives each call with effects a statement of its own, in the functions that have barriers.
void wgsl_separate_effects(Module *module);
// Needs separated effects. An early `return` then only makes an invocation idle, until the last barrier.
void wgsl_skip_when_idle(Module *module, bool starts_idle);
// Makes one statement, or a declaration's value, depend on a flag being false.
void wgsl_skip_if(Module *module, Node *statement, Node *flag, Chain *before);
// Whether the function is the author's and has barriers.
bool wgsl_is_authors_with_barriers(const Node *function);
