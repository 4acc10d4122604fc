// wgpu-native gives no subgroup ids to a workgroup of several rows. So it is declared as one row, and its
// other ids are worked out.
#include "wgsl/repair/repair.h"

void wgsl_repair_subgroup_inputs(Module *module) {
    Node *entry = module->entry[STAGE_COMPUTE];
    const uint32_t *size = module->program->workgroup_size;
    EACH (input, entry && size[1] * size[2] > 1 && wgsl_wants_repair(module, WGSL_REPAIR_SUBGROUPS)
                     ? entry->kid[KID_LIST]
                     : NULL) {
        module->is_flattened |= wgsl_among(wgsl_builtin_of(input), "subgroup_id subgroup_invocation_id");
    }
    if (!module->is_flattened) {
        return;
    }
    Builder builder = {module, entry->name_at};
    Node *shape = wgsl_expression(builder, "vec3u($0, $1, $2)", wgsl_u32(builder, size[0]),
                                  wgsl_u32(builder, size[1]), wgsl_u32(builder, size[2]));
    Node *group = wgsl_input(module, entry, "workgroup_id");
    Chain ids = {0};
    wgsl_chain(&ids, wgsl_statements(builder, "let local = vec3u($0, $0 / $1.x, $0 / ($1.x * $1.y)) % $1;",
                                     wgsl_input(module, entry, "local_invocation_index"), shape));
    for (Node **link = &entry->kid[KID_LIST]; *link;) {
        bool is_global = same(wgsl_builtin_of(*link), "global_invocation_id");
        if (is_global || same(wgsl_builtin_of(*link), "local_invocation_id")) {
            Node *value =
                wgsl_expression(builder, is_global ? "$0 + $1 * $2" : "$0", ids.first, group, shape);
            wgsl_chain(&ids, wgsl_parameter_as_let(wgsl_detach(link), value));
        } else {
            link = &(*link)->next;
        }
    }
    wgsl_chain(&ids, entry->kid[KID_VALUE]->kid[0]);
    entry->kid[KID_VALUE]->kid[0] = ids.first;
}
