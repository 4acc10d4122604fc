// Finds the machine's GPUs, and the CPU driver only when it is wanted.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "gpu/native/native.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ADAPTERS = 64 };

typedef struct Adapter {
    WGPUInstance instance;
    WGPUAdapter raw;
    WGPUAdapterType type;
    orr_gpu_info info;
} Adapter;

typedef struct Adapters {
    WGPUInstanceBackend backends;
    Adapter items[MAX_ADAPTERS];
    size_t count;
} Adapters;

static const struct {
    const char *name;
    WGPUBackendType type;
} BACKENDS[] = {
    {"vulkan", WGPUBackendType_Vulkan}, {"metal", WGPUBackendType_Metal}, {"dx12", WGPUBackendType_D3D12}};

// 0 for an unknown name.
static WGPUInstanceBackend backends_named(const char *name) {
    const WGPUInstanceBackend flags[] = {WGPUInstanceBackend_Vulkan, WGPUInstanceBackend_Metal,
                                         WGPUInstanceBackend_DX12};
    WGPUInstanceBackend backends = 0;
    for (size_t i = 0; i < COUNT_OF(BACKENDS); i++) {
        backends |= !name || strcasecmp(name, BACKENDS[i].name) == 0 ? flags[i] : 0;
    }
    return backends;
}

static Adapter describe(WGPUInstance instance, WGPUAdapter raw) {
    WGPUAdapterInfo about = {0};
    WGPULimits limits = {0};
    wgpuAdapterGetInfo(raw, &about);
    wgpuAdapterGetLimits(raw, &limits);
    Adapter adapter = {.instance = instance, .raw = raw, .type = about.adapterType};
    orr_gpu_info *info = &adapter.info;
    snprintf(info->name, sizeof info->name, "%.*s", (int)about.device.length, about.device.data);
    snprintf(info->driver, sizeof info->driver, "%.*s %.*s", (int)about.vendor.length, about.vendor.data,
             (int)about.description.length, about.description.data);
    for (size_t i = 0; i < COUNT_OF(BACKENDS); i++) {
        if (BACKENDS[i].type == about.backendType) {
            snprintf(info->backend, sizeof info->backend, "%s", BACKENDS[i].name);
        }
    }
    info->is_cpu = about.adapterType == WGPUAdapterType_CPU;
    info->max_buffer_bytes = limits.maxBufferSize < limits.maxStorageBufferBindingSize
                                 ? limits.maxBufferSize
                                 : limits.maxStorageBufferBindingSize;
    wgpuAdapterInfoFreeMembers(about);
    return adapter;
}

// Discrete GPUs, then integrated ones, then those of unknown type, and the CPU last.
static int rank(const Adapter *adapter) {
    return adapter->info.is_cpu ? INT_MAX : (int)adapter->type;
}

static void insert(Adapters *adapters, Adapter adapter) {
    size_t at = adapters->count++;
    for (; at > 0 && rank(&adapters->items[at - 1]) > rank(&adapter); at--) {
        adapters->items[at] = adapters->items[at - 1];
    }
    wgpuInstanceAddRef(adapter.instance);
    adapters->items[at] = adapter;
}

// The path of something that was installed with wgpu-native, wherever that now lies.
static const char *beside_wgpu(char path[PATH_MAX], const char *name) {
    Dl_info library = {0};
    const char *self = dladdr(wgpuCreateInstance, &library) ? library.dli_fname : "";
    const char *slash = strrchr(self, '/');
    snprintf(path, PATH_MAX, "%.*s/%s", slash ? (int)(slash - self) : 0, self, name);
    return path;
}

// Keeps a library, if there is one, until the process ends.
static void pin(const char *name, int flags) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_NODELETE | flags);
    if (library) {
        dlclose(library);
    }
}

// Adds either the CPU adapters or the others.
static void enumerate(Adapters *adapters, bool cpu) {
    // wgpu asks for the loader by name alone, which under a sanitizer finds the system's, or none.
    pin(beside_wgpu((char[PATH_MAX]){0}, "libvulkan.so.1"), 0);
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = adapters->backends};
    WGPUInstance instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    size_t count = wgpuInstanceEnumerateAdapters(instance, NULL, NULL);
    WGPUAdapter *found = count > 0 ? calloc(count + MAX_ADAPTERS, sizeof *found) : NULL;
    count = found ? wgpuInstanceEnumerateAdapters(instance, NULL, found) : 0;
    for (size_t i = 0; i < count; i++) {
        Adapter adapter = describe(instance, found[i]);
        if (adapter.info.is_cpu == cpu && adapters->count < MAX_ADAPTERS) {
            insert(adapters, adapter);
        } else {
            wgpuAdapterRelease(found[i]);
        }
    }
    free(found);
    wgpuInstanceRelease(instance);
}

// The Vulkan loader is steered only through the environment. A variable that the user has set stays as it is.
static void enumerate_with(Adapters *adapters, bool cpu, const char *name, const char *value) {
    static pthread_mutex_t environment = PTHREAD_MUTEX_INITIALIZER;
    // Mesa's layer for ordering devices connects to the display, and complains aloud when there is none.
    const char *settings[][2] = {{name, value}, {"NODEVICE_SELECT", "1"}};
    bool ours[COUNT_OF(settings)];
    pthread_mutex_lock(&environment);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        ours[i] = settings[i][1] && !getenv(settings[i][0]) && setenv(settings[i][0], settings[i][1], 0) == 0;
    }
    enumerate(adapters, cpu);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (ours[i]) {
            unsetenv(settings[i][0]);
        }
    }
    pthread_mutex_unlock(&environment);
}

// Leaves lavapipe unloaded: it brings all of LLVM with it.
static void find_gpus(Adapters *adapters) {
    enumerate_with(adapters, false, "VK_LOADER_DRIVERS_DISABLE", "*lvp*");
}

// The lavapipe that was installed with wgpu-native; failing that, the system's.
static void find_cpu(Adapters *adapters) {
    // The system's copies go ahead of ours, since a window or a GPU's driver may want them later.
    pin("libX11-xcb.so.1", 0);
    pin("libxcb.so.1", 0);
    char manifest[PATH_MAX];
    bool bundled = access(beside_wgpu(manifest, "lvp_icd.json"), R_OK) == 0;
    enumerate_with(adapters, true, "VK_DRIVER_FILES", bundled ? manifest : NULL);
    // It leaks a little each time it is unloaded.
    pin("libvulkan_lvp.so", RTLD_NOLOAD);
}

static void release(const Adapters *adapters) {
    for (size_t i = 0; i < adapters->count; i++) {
        wgpuAdapterRelease(adapters->items[i].raw);
        wgpuInstanceRelease(adapters->items[i].instance);
    }
}

size_t orr_gpu_list(const orr_gpu_desc *desc, orr_gpu_info *infos, size_t capacity) {
    Adapters adapters = {.backends = backends_named(desc ? desc->backend : NULL)};
    if (adapters.backends) {
        find_gpus(&adapters);
        find_cpu(&adapters);
    }
    for (size_t i = 0; i < adapters.count && i < capacity; i++) {
        infos[i] = adapters.items[i].info;
    }
    release(&adapters);
    return adapters.count;
}

static const Adapter *match(const Adapters *adapters, const char *wanted) {
    char *end = NULL;
    unsigned long number = strtoul(wanted, &end, 10);
    // A longer number is part of a name, such as 4090.
    bool by_number = end != wanted && *end == 0 && number < MAX_ADAPTERS;
    for (size_t i = 0; i < adapters->count; i++) {
        if (by_number ? i == number : strcasestr(adapters->items[i].info.name, wanted) != NULL) {
            return &adapters->items[i];
        }
    }
    return NULL;
}

static void explain_absence(Failure *error, const Adapters *adapters, const char *wanted) {
    if (adapters->count == 0) {
        refuse(error, "found no GPU and no CPU driver; install your GPU's driver, or Mesa's lavapipe");
        return;
    }
    refuse(error, "no GPU matches `%.100s`; there are", wanted);
    for (size_t i = 0; i < adapters->count; i++) {
        size_t length = strlen(error->message);
        snprintf(error->message + length, sizeof error->message - length, "%s %zu (%s)", i ? "," : ":", i,
                 adapters->items[i].info.name);
    }
}

bool adapter_choose(Gpu *gpu, const orr_gpu_desc *desc) {
    Adapters adapters = {.backends = backends_named(desc->backend)};
    if (!adapters.backends) {
        return refuse(&gpu->error, "unknown backend `%.100s`; choose vulkan, metal or dx12", desc->backend);
    }
    bool cpu_only = desc->adapter && strcasecmp(desc->adapter, "cpu") == 0;
    const char *wanted = desc->adapter && !cpu_only ? desc->adapter : "";
    if (!cpu_only) {
        find_gpus(&adapters);
    }
    if (!match(&adapters, wanted)) {
        find_cpu(&adapters);
    }
    const Adapter *chosen = match(&adapters, wanted);
    if (chosen) {
        wgpuInstanceAddRef(gpu->instance = chosen->instance);
        wgpuAdapterAddRef(gpu->adapter = chosen->raw);
        gpu->info = chosen->info;
    } else {
        explain_absence(&gpu->error, &adapters, wanted);
    }
    release(&adapters);
    return chosen != NULL;
}
