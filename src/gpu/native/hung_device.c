// Reads what a device had finished, when a shader that never ends makes every call to the driver block.
//
// wgpu keeps a staging buffer mapped for life, whatever it is told, unless it is large enough for an
// allocation of its own. So its address is noted while the driver still answers. WebGPU does not promise
// this, so the address is used for nothing else.
#include "gpu/native/jobs.h"

#include <stdlib.h>
#include <string.h>

enum { OWN_ALLOCATION_BYTES = 32 << 20 };

void hung_device_note_address(Gpu *gpu, GpuHandle staging) {
    HungDevice *hung = &gpu->queue->hung;
    Object *object = object_find(gpu, staging);
    // Only a host that watches the waits can tell that one never ends.
    if (!gpu->on_wait || !object || object->failure) {
        return;
    }
    uint32_t slot = slot_of(staging);
    if (slot >= hung->capacity) {
        const void **addresses = realloc((void *)hung->addresses, gpu->slot_capacity * sizeof *addresses);
        if (!addresses) {
            return;
        }
        memset((void *)(addresses + hung->capacity), 0,
               (gpu->slot_capacity - hung->capacity) * sizeof *addresses);
        hung->addresses = addresses;
        hung->capacity = gpu->slot_capacity;
    }
    hung->addresses[slot] = NULL;
    // Direct3D really does unmap.
    if (object->buffer.size < OWN_ALLOCATION_BYTES && strcmp(gpu->info.backend, "dx12") != 0) {
        hung->addresses[slot] = read_address(gpu, object);
    }
}

const void *hung_device_bytes(const Gpu *gpu, GpuHandle staging) {
    const HungDevice *hung = &gpu->queue->hung;
    return slot_of(staging) < hung->capacity ? hung->addresses[slot_of(staging)] : NULL;
}

void orr_gpu_abandon(orr_gpu *gpu) {
    gpu->queue->hung.is_abandoned = true;
    gpu->lost = true;
}
