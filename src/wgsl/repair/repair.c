#include "wgsl/repair/repair.h"

void wgsl_repair(Module *module) {
    static void (*const passes[])(Module *) = {
        wgsl_substitute_types, wgsl_repair_builtins,        wgsl_repair_operators, wgsl_repair_loop_exits,
        wgsl_lower_components, wgsl_repair_subgroup_inputs, wgsl_unroll,           wgsl_repair_statements};
    size_t errors = module->diags->error_count;
    for (size_t i = 0; i < COUNT_OF(passes) && module->diags->error_count == errors; i++) {
        passes[i](module);
        wgsl_survey(module);
    }
}
