// One device for all the tests of a program, and blocking reads from it.
#pragma once

#include "gpu/gpu.h"
#include "orrery/gpu.h"

// Opened at the first call and closed at exit. Fails the test if there is none.
Gpu *test_gpu(void);

// Waits for all submitted work, and fails the test if any was dropped.
void test_gpu_finish(Gpu *gpu);
// The first `size` bytes of any buffer but a staging one.
void test_read_buffer(Gpu *gpu, GpuHandle buffer, void *bytes, size_t size);
// The first `rows` rows, tightly packed, of a texture that has GPU_TEXTURE_COPY.
void test_read_texture(Gpu *gpu, GpuHandle texture, void *bytes, size_t row_bytes, uint32_t rows);
