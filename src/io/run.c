#include "orrery/files.h"

#include "engine/sim/host.h"
#include "orrery/gpu.h"
#include "orrery/results.h"

orr_status orr_sim_run(orr_sim *sim, uint64_t frames) {
    orr_status status = ORR_OK;
    for (uint64_t frame = 0; frame < frames && status == ORR_OK; frame++) {
        while ((status = orr_sim_frame(sim, 0)) == ORR_WAITING) {
            orr_gpu_wait(sim_gpu(sim));
        }
    }
    if (status == ORR_OK) {
        while ((status = orr_sim_finish(sim)) == ORR_WAITING) {
            orr_gpu_wait(sim_gpu(sim));
        }
    }
    return status;
}

orr_status orr_sim_write(orr_sim *sim, const char *resource, uint32_t age, uint64_t offset, const void *bytes,
                         size_t size) {
    orr_status status;
    while ((status = sim_write(sim, resource, age, offset, bytes, size)) == ORR_WAITING) {
        orr_gpu_wait(sim_gpu(sim));
    }
    return status;
}
