#include "draw/output.h"

static const char output_code[] = {
#include "src/draw/shaders/output.wgsl.inc"
};

Output output_create(Kit *kit, const char *code, GpuHandle layout, GpuFormat stored_format) {
    GpuOwner *owner = &kit->owner;
    GpuHandle picture =
        KIT_LAYOUT(owner, GPU_STAGE_COMPUTE, {.kind = GPU_BIND_TEXTURE_WRITE, .format = stored_format});
    return (Output){
        .kit = kit,
        .stored_format = stored_format,
        .draw.desc = {.shader = kit_shader(
                          owner, KIT_PARTS(kit_picture_code(owner->arena, stored_format), code, output_code)),
                      .layouts = {layout},
                      .vertex_entry = "whole_screen",
                      .fragment_entry = "draw"},
        .inputs = kit_binder(kit, layout, 1),
        .picture = kit_binder(kit, picture, 1),
    };
}

void output_record(Output *output, const GpuHandle inputs[], Destination to, GpuCommands *commands) {
    if (to.is_storage && to.format == output->stored_format) {
        if (!output->store) {
            output->store = kit_kernel(&output->kit->owner, output->draw.desc.shader, "store",
                                       KIT_HANDLES(output->inputs->layout, output->picture->layout));
        }
        gpu_cmd_set_pipeline(commands, output->store);
        kit_bind(commands, 0, output->inputs, inputs);
        kit_bind(commands, 1, output->picture, KIT_HANDLES(to.texture));
        gpu_cmd_dispatch(commands, kit_divide_up(to.width, 32), kit_divide_up(to.height, 16), 1);
    } else {
        kit_begin_screen_pass(output->kit, &output->draw, commands, (GpuAttachment){.texture = to.texture},
                              to.format);
        kit_bind(commands, 0, output->inputs, inputs);
        gpu_cmd_draw(commands, 3, 1, 0, 0);
    }
    gpu_cmd_end_pass(commands);
}
