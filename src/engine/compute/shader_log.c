#include "engine/compute/shader_log.h"

#include "engine/sim/sim.h"

// Of one shader in one step; a failed assert is always told.
enum { MAX_LINES = 64 };

GpuHandle shader_log_buffer(orr_sim *sim, Shader *shader) {
    ShaderLog *log = &shader->log;
    if (!log->buffer) {
        log->buffer = gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, WGSL_LOG_BYTES, GPU_BUFFER_STORAGE));
        log->staging = gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, WGSL_LOG_BYTES, GPU_BUFFER_STAGING));
    }
    return log->buffer;
}

static bool tell(orr_sim *sim, const Shader *shader, const WgslLog *log) {
    size_t printed = 0;
    size_t dropped = log->dropped;
    const WgslLogLine *failure = NULL;
    for (size_t i = 0; i < log->lines.count; i++) {
        const WgslLogLine *line = &log->lines.items[i];
        if (line->is_failed_assert) {
            failure = failure ? failure : line;
        } else if (printed++ < MAX_LINES) {
            messages_print(&sim->messages, line->at, line->text);
        } else {
            dropped++;
        }
    }
    if (dropped && printed) {
        messages_print(&sim->messages, (Span){.source = shader->source},
                       arena_format(&sim->scratch, "and %zu more lines", dropped));
    }
    return !failure || diag_error(sim_diags(sim), failure->at, "%s", failure->text);
}

static orr_status await_log(orr_sim *sim, Shader *shader) {
    ShaderLog *log = &shader->log;
    if (log->fetching_for) {
        if (gpu_status(sim->gpu, log->staging, NULL) == GPU_PENDING) {
            return ORR_WAITING;
        }
        const void *bytes = batch_fetched(sim, log->staging);
        if (!bytes) {
            return ORR_FAILED;
        }
        WgslLog lines = wgsl_read_log(&sim->scratch, log->fetching_for->wgsl, bytes);
        gpu_read_end(sim->gpu, log->staging);
        log->fetching_for = NULL;
        if (!tell(sim, shader, &lines)) {
            return sim_fail(sim);
        }
    }
    if (!log->written_by) {
        return ORR_OK;
    }
    gpu_cmd_copy_buffer(&sim->batch.commands, log->buffer, 0, log->staging, 0, WGSL_LOG_BYTES);
    gpu_cmd_clear_buffer(&sim->batch.commands, log->buffer);
    if (!batch_submit(sim)) {
        return ORR_FAILED;
    }
    gpu_read_begin(sim->gpu, log->staging, WGSL_LOG_BYTES);
    log->fetching_for = log->written_by;
    log->written_by = NULL;
    return ORR_WAITING;
}

orr_status shader_logs_await(orr_sim *sim) {
    orr_status overall = ORR_OK;
    for (size_t i = 0; i < sim->logging_shaders.count && overall != ORR_FAILED; i++) {
        orr_status status = await_log(sim, sim->logging_shaders.items[i]);
        overall = status == ORR_OK ? overall : status;
    }
    return overall;
}
