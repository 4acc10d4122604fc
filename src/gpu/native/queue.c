// Writes, submits and reads, in order.
#include "gpu/native/encode.h"

#include <sched.h>
#include <stdlib.h>

// Written bytes wait in host memory for the next submit, so this many bring one about.
enum { MOST_UNSENT_BYTES = 16 << 20 };

struct Queue {
    WGPUQueue raw;
    Encoder encoder;
    uint64_t submitted;
    _Atomic uint64_t finished;
    WGPUSubmissionIndex last_index;
    size_t unsent_bytes;
    Failure fault, told;
};

bool queue_create(Gpu *gpu) {
    Queue *queue = gpu->queue = calloc(1, sizeof *queue);
    if (queue && gpu->device) {
        queue->raw = wgpuDeviceGetQueue(gpu->device);
        queue->encoder.gpu = gpu;
        gpu->limits.timestamp_ns = wgpuQueueGetTimestampPeriod(queue->raw);
    }
    return queue != NULL;
}

void queue_destroy(Gpu *gpu) {
    Queue *queue = gpu->queue;
    if (queue && queue->raw) {
        while (gpu_in_flight(gpu) > 0) {
            orr_gpu_wait(gpu);
        }
        wgpuQueueRelease(queue->raw);
        heap_release(&queue->encoder.heap);
    }
    free(queue);
}

void queue_drain(Gpu *gpu) {
    (void)gpu;
}

static void on_finished(WGPUQueueWorkDoneStatus status, void *queue, void *unused) {
    (void)status, (void)unused;
    ((Queue *)queue)->finished++;
}

void gpu_submit(Gpu *gpu, const uint32_t *words, size_t count) {
    Queue *queue = gpu->queue;
    Failure failure = {0};
    WGPUCommandBuffer buffer =
        gpu->lost ? NULL : encode(&queue->encoder, words, count, queue->submitted + 1, &failure);
    if (!buffer) {
        fail(&queue->fault, "%s", failure.message);
        return;
    }
    queue->submitted++;
    queue->unsent_bytes = 0;
    queue->last_index = wgpuQueueSubmitForIndex(queue->raw, 1, &buffer);
    wgpuCommandBufferRelease(buffer);
    wgpuQueueOnSubmittedWorkDone(
        queue->raw, (WGPUQueueWorkDoneCallbackInfo){.callback = on_finished, .userdata1 = queue});
}

static void note_written(Gpu *gpu, size_t size) {
    gpu->queue->unsent_bytes += size;
    if (gpu->queue->unsent_bytes >= MOST_UNSENT_BYTES) {
        gpu_submit(gpu, (uint32_t[]){GPU_OP_END_PASS}, 1);
    }
}

void gpu_write_buffer(Gpu *gpu, GpuHandle buffer, uint64_t offset, const void *bytes, size_t size) {
    Failure *fault = &gpu->queue->fault;
    const Object *object = gpu->lost || size == 0 ? NULL : object_use(gpu, buffer, KIND_BUFFER, fault);
    if (!object) {
        return;
    }
    if (object->buffer.is_staging || offset > object->buffer.size || size > object->buffer.size - offset) {
        fail(fault, "a write does not fit its buffer");
        return;
    }
    catch_begin(fault);
    wgpuQueueWriteBuffer(gpu->queue->raw, object->raw, offset, bytes, size);
    catch_end();
    note_written(gpu, size);
}

void gpu_write_texture(Gpu *gpu, GpuHandle texture, uint32_t first_row, uint32_t rows, const void *bytes) {
    const Object *object = gpu->lost ? NULL : object_use(gpu, texture, KIND_TEXTURE, &gpu->queue->fault);
    if (!object) {
        return;
    }
    size_t stride = row_bytes(object);
    catch_begin(&gpu->queue->fault);
    for (Rows walk = {.texture = object, .first = first_row, .left = rows}; rows_next(&walk);) {
        wgpuQueueWriteTexture(gpu->queue->raw, &walk.corner, (const char *)bytes + walk.done * stride,
                              walk.left * stride,
                              &(WGPUTexelCopyBufferLayout){0, (uint32_t)stride, walk.box.height}, &walk.box);
    }
    catch_end();
    note_written(gpu, rows * stride);
}

uint32_t gpu_in_flight(Gpu *gpu) {
    return gpu->lost ? 0 : (uint32_t)(gpu->queue->submitted - gpu->queue->finished);
}

void gpu_poll(Gpu *gpu) {
    if (gpu_in_flight(gpu) > 0) {
        wgpuDevicePoll(gpu->device, false, NULL);
    }
}

void orr_gpu_wait(orr_gpu *gpu) {
    uint32_t in_flight = gpu_in_flight(gpu);
    if (in_flight > 0) {
        wgpuDevicePoll(gpu->device, true, &(WGPUSubmissionIndex){gpu->queue->last_index - in_flight + 1});
    }
}

const char *gpu_take_fault(Gpu *gpu) {
    Queue *queue = gpu->queue;
    if (gpu->lost || !has_failed(&queue->fault)) {
        return orr_gpu_error(gpu);
    }
    queue->told = queue->fault;
    queue->fault.message[0] = 0;
    return queue->told.message;
}

// A read only notes what it waits for. The buffer is mapped if and when its bytes are asked for.
void gpu_read_begin(Gpu *gpu, GpuHandle staging, size_t size) {
    Object *object = object_use(gpu, staging, KIND_BUFFER, &gpu->queue->fault);
    if (object && (!object->buffer.is_staging || size > object->buffer.size || object->buffer.read_from)) {
        fail(&gpu->queue->fault, "a read needs an idle staging buffer of its size");
    } else if (object) {
        object->buffer.read_size = size > 0 ? (size + 3) & ~(size_t)3 : 4;
        object->buffer.read_from = gpu->queue->submitted + 1;
    }
}

GpuStatus read_status(const Gpu *gpu, const Object *buffer) {
    if (buffer->buffer.read_from && gpu->lost) {
        return GPU_FAILED;
    }
    return buffer->buffer.read_from > gpu->queue->finished + 1 ? GPU_PENDING : GPU_READY;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView text, void *result, void *unused) {
    (void)text, (void)unused;
    *(atomic_int *)result = (int)status;
}

const void *gpu_read_bytes(Gpu *gpu, GpuHandle staging) {
    Object *object = object_use(gpu, staging, KIND_BUFFER, &gpu->queue->fault);
    if (!object || !object->buffer.read_from || read_status(gpu, object) != GPU_READY) {
        return NULL;
    }
    if (!object->buffer.mapped) {
        atomic_int result = 0;
        catch_begin(&gpu->queue->fault);
        wgpuBufferMapAsync(object->raw, WGPUMapMode_Read, 0, object->buffer.read_size,
                           (WGPUBufferMapCallbackInfo){.callback = on_mapped, .userdata1 = &result});
        while (!result) {
            wgpuDevicePoll(gpu->device, false, NULL);
        }
        catch_end();
        if (result == WGPUMapAsyncStatus_Success) {
            object->buffer.mapped = wgpuBufferGetConstMappedRange(object->raw, 0, object->buffer.read_size);
        }
    }
    return object->buffer.mapped;
}

void gpu_read_end(Gpu *gpu, GpuHandle staging) {
    Object *object = object_use(gpu, staging, KIND_BUFFER, &(Failure){0});
    if (object) {
        if (object->buffer.mapped) {
            wgpuBufferUnmap(object->raw);
        }
        object->buffer.mapped = NULL;
        object->buffer.read_from = 0;
    }
}
