// Finding Vulkan's drivers, choosing among NVIDIA's GPUs as CUDA would, and explaining a GPU that is missing.
#pragma once

#include "gpu/native/native.h"

enum { MAX_ADAPTERS = 64, VENDOR_NVIDIA = 0x10de, VENDOR_AMD = 0x1002, VENDOR_INTEL = 0x8086 };

// ---- drivers.c

// Each has `search` called while the Vulkan loader sees only the drivers named. The loader is steered through
// the environment, which is as it was on return. A variable that the user has set is obeyed.
typedef void DriverSearch(void *context);
void drivers_search_gpus(DriverSearch *search, void *context);
// NVIDIA's driver, for a system that has its library but no manifest that names it. May do nothing.
void drivers_search_unlisted_nvidia(DriverSearch *search, void *context);
// The lavapipe that was installed with wgpu-native; failing that, the system's.
void drivers_search_cpu(DriverSearch *search, void *context);
// The variable by which the user has replaced the system's drivers, or NULL.
const char *drivers_override(void);

#define NVIDIA_VULKAN_LIBRARY "libGLX_nvidia.so.0"
#define NVIDIA_CUDA_LIBRARY "libcuda.so.1"

// ---- visible.c

typedef struct NvidiaCard {
    uint32_t model;       // PCI's device id
    uint64_t bus_address; // nvidia-smi numbers the cards in its order
    char uuid[41];        // "GPU-8932f937-d72c-4106-c12f-20bd9faed9f6"
} NvidiaCard;

// Fills in NVIDIA's GPUs in the order of wgpu's adapters, and returns how many. For use within a search.
size_t nvidia_list_cards(NvidiaCard cards[MAX_ADAPTERS]);
// Where `list`, a value of CUDA_VISIBLE_DEVICES, puts the card `which`: from 0, or -1 if it is hidden.
int nvidia_visible_place(const char *list, const NvidiaCard *cards, size_t count, size_t which);

// ---- unusable.c

// Writes which GPU the machine has, and why Vulkan did not offer it; or nothing, if there is none. With
// `only_nvidia`, other makers' do not count. `root` is put before the paths of /dev and /sys.
void unusable_gpu_explain(const char *root, bool only_nvidia, char *text, size_t size);
