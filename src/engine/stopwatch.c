// Timestamps belong to passes, so each mark is a pass that does nothing.
#include "engine/stopwatch.h"

#include <string.h>

enum { MAX_MARKS = 32, MARK_BYTES = 2 * sizeof(uint64_t), ALL_BYTES = MAX_MARKS * MARK_BYTES };

static void create_objects(Stopwatch *watch) {
    Gpu *gpu = watch->gpu;
    watch->shader = gpu_create_shader(gpu, "@compute @workgroup_size(1) fn main() {}");
    watch->pipeline =
        gpu_create_pipeline(gpu, &(GpuPipelineDesc){.shader = watch->shader, .compute_entry = "main"});
    watch->timestamps = gpu_create_timestamps(gpu, 2 * MAX_MARKS);
    watch->ticks = gpu_create_buffer(gpu, ALL_BYTES, GPU_BUFFER_TIMESTAMPS);
    watch->staging = gpu_create_buffer(gpu, ALL_BYTES, GPU_BUFFER_STAGING);
}

void stopwatch_release(Stopwatch *watch) {
    GpuHandle objects[] = {watch->shader, watch->pipeline, watch->timestamps, watch->ticks, watch->staging};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        gpu_release(watch->gpu, objects[i]);
    }
}

void stopwatch_start(Stopwatch *watch) {
    if (!gpu_limits(watch->gpu)->has_timestamps || watch->is_reading) {
        return;
    }
    if (!watch->pipeline) {
        create_objects(watch);
    }
    watch->marks = 0;
    watch->is_running = true;
}

void stopwatch_mark(Stopwatch *watch, GpuCommands *commands) {
    if (watch && watch->is_running && watch->marks < MAX_MARKS) {
        gpu_cmd_time_next_pass(commands, watch->timestamps, 2 * watch->marks++);
        gpu_cmd_set_pipeline(commands, watch->pipeline);
        gpu_cmd_dispatch(commands, 1, 1, 1);
        gpu_cmd_end_pass(commands);
    }
}

void stopwatch_stop(Stopwatch *watch, GpuCommands *commands) {
    if (watch->is_running && watch->marks) {
        gpu_cmd_resolve_timestamps(commands, watch->timestamps, 2 * watch->marks, watch->ticks);
        gpu_cmd_copy_buffer(commands, watch->ticks, 0, watch->staging, 0, ALL_BYTES);
        gpu_cmd_submit(commands);
        gpu_read_begin(watch->gpu, watch->staging, ALL_BYTES);
        watch->is_reading = true;
    }
    watch->is_running = false;
}

bool stopwatch_read(Stopwatch *watch, double *seconds) {
    if (!watch->is_reading || gpu_status(watch->gpu, watch->staging, NULL) == GPU_PENDING) {
        return false;
    }
    const void *bytes = gpu_read_bytes(watch->gpu, watch->staging);
    if (bytes) {
        uint64_t marks[MAX_MARKS][2], ticks = 0;
        memcpy(marks, bytes, sizeof marks);
        for (uint32_t i = 0; i + 1 < watch->marks; i += 2) {
            ticks += marks[i + 1][0] > marks[i][1] ? marks[i + 1][0] - marks[i][1] : 0;
        }
        *seconds = (double)ticks * gpu_limits(watch->gpu)->timestamp_ns * 1e-9;
    }
    gpu_read_end(watch->gpu, watch->staging);
    watch->is_reading = false;
    return bytes != NULL;
}
