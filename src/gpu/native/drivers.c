// Makes the drivers' libraries loadable, and steers the Vulkan loader to them.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "gpu/native/drivers.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A NULL value leaves it unset.
typedef struct Variable {
    const char *name, *value;
} Variable;

// The path of a file that was installed with wgpu-native, wherever that now lies; or NULL if it is absent.
static const char *bundled(char path[PATH_MAX], const char *folder, const char *name) {
    Dl_info library = {0};
    const char *self = dladdr(wgpuCreateInstance, &library) ? library.dli_fname : "";
    const char *slash = strrchr(self, '/');
    snprintf(path, PATH_MAX, "%.*s/%s%s", slash ? (int)(slash - self) : 0, self, folder, name);
    return access(path, R_OK) == 0 ? path : NULL;
}

// Keeps a library until the process ends. Returns whether there is one.
static bool pin(const char *name, int flags) {
    void *library = name ? dlopen(name, RTLD_LAZY | RTLD_NODELETE | flags) : NULL;
    return library && dlclose(library) == 0;
}

static void search_with(Variable drivers, Variable other, DriverSearch *search, void *context) {
    static pthread_mutex_t environment = PTHREAD_MUTEX_INITIALIZER;
    // Mesa's layer for ordering devices connects to the display, and complains aloud when there is none.
    const Variable variables[] = {drivers, other, {"NODEVICE_SELECT", "1"}};
    bool ours[COUNT_OF(variables)];
    // wgpu asks for the loader by name alone, which under a sanitizer finds the system's, or none.
    pin(bundled((char[PATH_MAX]){0}, "", "libvulkan.so.1"), 0);
    pthread_mutex_lock(&environment);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        Variable wanted = variables[i];
        ours[i] = wanted.value && !getenv(wanted.name) && setenv(wanted.name, wanted.value, 0) == 0;
    }
    search(context);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (ours[i]) {
            unsetenv(variables[i].name);
        }
    }
    pthread_mutex_unlock(&environment);
}

static bool has_nvidia_driver(void) {
    return access("/dev/nvidiactl", F_OK) == 0 || pin(NVIDIA_CUDA_LIBRARY, 0);
}

static bool system_lists_nvidia_egl(void) {
    glob_t found;
    bool is_listed = glob("/{etc,usr/share}/glvnd/egl_vendor.d/*nvidia*.json", GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return is_listed || getenv("__EGL_VENDOR_LIBRARY_DIRS");
}

// NVIDIA's Vulkan driver links X11, and reaches its own core through EGL. A machine that was set up for CUDA
// alone has neither. Once our spare copies are in the process, the driver finds them by their names.
static void search_nvidia(Variable drivers, DriverSearch *search, void *context) {
    // Each comes after those that it needs, so that ours never bring in a spare that the system has.
    static const char *const needs[] = {"libxcb.so.1", "libX11.so.6", "libXext.so.6", "libGLdispatch.so.0",
                                        "libEGL.so.1"};
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (!pin(needs[i], 0)) {
            pin(bundled(path, "spare/", needs[i]), 0);
        }
    }
    const char *egl = system_lists_nvidia_egl() ? NULL : bundled(path, "", "nvidia_egl.json");
    search_with(drivers, (Variable){"__EGL_VENDOR_LIBRARY_FILENAMES", egl}, search, context);
}

void drivers_search_gpus(DriverSearch *search, void *context) {
    // Lavapipe stays unloaded: it brings all of LLVM with it.
    Variable drivers = {"VK_LOADER_DRIVERS_DISABLE", "*lvp*"};
    if (has_nvidia_driver()) {
        search_nvidia(drivers, search, context);
    } else {
        search_with(drivers, (Variable){0}, search, context);
    }
}

const char *drivers_override(void) {
    static const char *const names[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (getenv(names[i])) {
            return names[i];
        }
    }
    return NULL;
}

void drivers_search_unlisted_nvidia(DriverSearch *search, void *context) {
    char manifest[PATH_MAX];
    if (!drivers_override() && has_nvidia_driver() && bundled(manifest, "", "nvidia_icd.json")) {
        search_nvidia((Variable){"VK_DRIVER_FILES", manifest}, search, context);
    }
}

void drivers_search_cpu(DriverSearch *search, void *context) {
    // The system's copies go ahead of ours, since a window or a GPU's driver may want them later.
    pin("libX11-xcb.so.1", 0);
    pin("libxcb.so.1", 0);
    char manifest[PATH_MAX];
    search_with((Variable){"VK_DRIVER_FILES", bundled(manifest, "", "lvp_icd.json")}, (Variable){0}, search,
                context);
    // It leaks a little each time it is unloaded.
    pin("libvulkan_lvp.so", RTLD_NOLOAD);
}
