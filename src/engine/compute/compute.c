#include "engine/compute/compute.h"

void compute_enter_device(Compute *compute, Gpu *gpu) {
    compute->gpu = gpu;
    compute->owner = compute->group_owner = (GpuOwner){.gpu = gpu, .arena = &compute->core->arena};
    compute->group_arena = (Arena){.heap = &compute->core->heap};
    batch_init(&compute->batch, compute->core, gpu, compute->schema->at);
}

void compute_leave_device(Compute *compute) {
    gpu_owner_release(&compute->group_owner);
    gpu_owner_release(&compute->owner);
    compute->gpu = compute->batch.gpu = NULL;
}
