#include "gpu/native/file_limit.h"

#include <inttypes.h>
#include <sys/resource.h>

// What wgpu takes as it opens a device: a block for uploads, and one for small objects.
enum { CPU_DRIVER_START_BYTES = 137 << 20 };

bool file_limit_open(Gpu *gpu) {
    struct rlimit limit;
    bool applies = gpu->info.is_cpu && !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY;
    gpu->file_limit = applies ? limit.rlim_cur : UINT64_MAX;
    return file_limit_allows(gpu, 0, &gpu->error);
}

bool file_limit_allows(const Gpu *gpu, uint64_t size, Failure *failure) {
    if (gpu->file_limit == UINT64_MAX) {
        return true;
    }
    uint64_t needed = CPU_DRIVER_START_BYTES + size;
    for (uint32_t i = 0; i < gpu->slot_capacity; i++) {
        needed += gpu->slots[i].object ? gpu->slots[i].object->bytes : 0;
    }
    return needed <= gpu->file_limit ||
           refuse(failure,
                  "the CPU driver keeps its memory in a file, which needs over %" PRIu64
                  " MiB, and `ulimit -f` allows %" PRIu64 " MiB",
                  needed >> 20, gpu->file_limit >> 20);
}
