#include "support/device.h"

#include "gpu/commands.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

// Left to itself, the queue starts no workers for the CPU driver, and there would be no race to find.
#ifdef ORRERY_SANITIZE_THREADS
enum { THREADS = 4 };
#else
enum { THREADS = 0 };
#endif

static Gpu *shared;

static void close_shared(void) {
    orr_gpu_destroy(shared);
}

Gpu *test_gpu(void) {
    if (!shared) {
        shared = orr_gpu_create(&(orr_gpu_desc){.threads = THREADS});
        assert_non_null(shared);
        atexit(close_shared);
    }
    if (orr_gpu_error(shared)) {
        fail_msg("%s", orr_gpu_error(shared));
    }
    return shared;
}

void test_gpu_finish(Gpu *gpu) {
    while (gpu_in_flight(gpu) > 0) {
        orr_gpu_wait(gpu);
    }
    const char *fault = gpu_take_fault(gpu);
    if (fault) {
        fail_msg("%s", fault);
    }
}

static void read_rows(Gpu *gpu, GpuHandle from, bool is_texture, char *bytes, size_t row_bytes,
                      uint32_t rows) {
    size_t stride = (row_bytes + GPU_ROW_ALIGNMENT - 1) / GPU_ROW_ALIGNMENT * GPU_ROW_ALIGNMENT;
    Heap heap = {0};
    GpuCommands commands = {.gpu = gpu, .arena = &(Arena){.heap = &heap}};
    GpuHandle staging = gpu_create_buffer(gpu, stride * rows, GPU_BUFFER_STAGING);
    if (is_texture) {
        gpu_cmd_copy_texture_to_buffer(&commands, from, 0, rows, staging);
    } else {
        gpu_cmd_copy_buffer(&commands, from, 0, staging, 0, row_bytes);
    }
    gpu_cmd_submit(&commands);
    heap_release(&heap);
    gpu_read_begin(gpu, staging, stride * rows);
    test_gpu_finish(gpu);
    const char *arrived = gpu_read_bytes(gpu, staging);
    assert_non_null(arrived);
    for (uint32_t row = 0; arrived && row < rows; row++) {
        memcpy(bytes + row * row_bytes, arrived + row * stride, row_bytes);
    }
    gpu_read_end(gpu, staging);
    gpu_release(gpu, staging);
}

void test_read_buffer(Gpu *gpu, GpuHandle buffer, void *bytes, size_t size) {
    read_rows(gpu, buffer, false, bytes, size, 1);
}

void test_read_texture(Gpu *gpu, GpuHandle texture, void *bytes, size_t row_bytes, uint32_t rows) {
    read_rows(gpu, texture, true, bytes, row_bytes, rows);
}
