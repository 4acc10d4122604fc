// Looks for a GPU that the machine has and Vulkan did not offer, and for the reason.
#include "gpu/native/drivers.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PCI_CLASS_DISPLAY = 0x03 };

// One of the hexadecimal numbers that Linux lists for a PCI device, or 0.
static unsigned long pci_number(const char *root, const char *device, const char *name) {
    char path[PATH_MAX], line[32] = "";
    snprintf(path, sizeof path, "%s/sys/bus/pci/devices/%s/%s", root, device, name);
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    bool is_read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    return is_read ? strtoul(line, NULL, 16) : 0;
}

static bool bus_has_gpu(const char *root, uint32_t vendor) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/sys/bus/pci/devices", root);
    DIR *devices = opendir(path);
    if (!devices) {
        return false;
    }
    bool found = false;
    for (const struct dirent *device; !found && (device = readdir(devices));) {
        found = pci_number(root, device->d_name, "vendor") == vendor &&
                pci_number(root, device->d_name, "class") >> 16 == PCI_CLASS_DISPLAY;
    }
    closedir(devices);
    return found;
}

// 0 if this user may read and write it, else why not, as an errno.
static int node_problem(const char *root, const char *node) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root, node);
    return access(path, R_OK | W_OK) == 0 ? 0 : errno;
}

// Under WSL, neither the bus nor a device node shows the GPU.
static bool cuda_has_gpu(void) {
    void *cuda = dlopen(NVIDIA_CUDA_LIBRARY, RTLD_LAZY | RTLD_NODELETE);
    if (!cuda) {
        return false;
    }
    int (*start)(unsigned flags) = (int (*)(unsigned))dlsym(cuda, "cuInit");
    bool has_gpu = start && start(0) == 0;
    dlclose(cuda);
    return has_gpu;
}

static void explain_nvidia_library(Failure *why) {
    void *library = dlopen(NVIDIA_VULKAN_LIBRARY, RTLD_LAZY);
    if (library) {
        dlclose(library);
        refuse(why,
               "its Vulkan driver offers no device, as happens under MIG, and after an upgrade until the "
               "next boot; VK_LOADER_DEBUG=error,warn may say more");
        return;
    }
    refuse(why,
           "the Vulkan part of its driver does not load (%.160s); install the driver's graphics libraries, "
           "such as libnvidia-gl, or start the container with NVIDIA_DRIVER_CAPABILITIES=all",
           dlerror());
}

static bool explain_nvidia(const char *root, Failure *why) {
    static const char node[] = "/dev/nvidiactl";
    int problem = node_problem(root, node);
    if (problem == ENOENT && !cuda_has_gpu()) {
        if (!bus_has_gpu(root, VENDOR_NVIDIA)) {
            return false;
        }
        refuse(why, "%s is missing; load NVIDIA's driver, or give this container or job a GPU", node);
    } else if (problem && problem != ENOENT) {
        refuse(why, "%s cannot be opened (%s); ask for a GPU for this user or job", node, strerror(problem));
    } else {
        explain_nvidia_library(why);
    }
    return true;
}

static bool explain_mesa(const char *root, uint32_t vendor, Failure *why) {
    static const char node[] = "/dev/dri/renderD128";
    if (!bus_has_gpu(root, vendor)) {
        return false;
    }
    int problem = node_problem(root, node);
    if (problem) {
        refuse(why, "%s cannot be opened (%s); join the group `render`, or give the container /dev/dri", node,
               strerror(problem));
    } else {
        refuse(why, "no Vulkan driver offers it; install Mesa's, such as mesa-vulkan-drivers");
    }
    return true;
}

void unusable_gpu_explain(const char *root, bool only_nvidia, char *text, size_t size) {
    // The first reason given is the one that stays.
    Failure why = {0};
    if (drivers_override()) {
        refuse(&why, "%s names no driver for it; unset that variable", drivers_override());
    }
    const char *maker = NULL;
    if (explain_nvidia(root, &why)) {
        maker = "NVIDIA";
    } else if (!only_nvidia && explain_mesa(root, VENDOR_AMD, &why)) {
        maker = "AMD";
    } else if (!only_nvidia && explain_mesa(root, VENDOR_INTEL, &why)) {
        maker = "Intel";
    }
    if (maker) {
        snprintf(text, size, "this machine's %s GPU cannot be used: %.400s", maker, why.message);
    }
}
