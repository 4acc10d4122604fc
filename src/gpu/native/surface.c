// Windows.
#include "gpu/native/native.h"

#include <stdlib.h>

struct orr_surface {
    Gpu *gpu;
    WGPUSurface raw;
    WGPUSurfaceConfiguration config; // of size 0 while it has to be configured again
    GpuFormat format;
    GpuHandle texture;
};

static WGPUSurface create_raw(WGPUInstance instance, const orr_surface_desc *desc) {
    WGPUSurfaceSourceXlibWindow x11 = {
        {.sType = WGPUSType_SurfaceSourceXlibWindow}, desc->display, desc->x11_window};
    WGPUSurfaceSourceWaylandSurface wayland = {
        {.sType = WGPUSType_SurfaceSourceWaylandSurface}, desc->display, desc->window};
    WGPUSurfaceSourceMetalLayer metal = {{.sType = WGPUSType_SurfaceSourceMetalLayer}, desc->window};
    WGPUSurfaceSourceWindowsHWND win32 = {
        {.sType = WGPUSType_SurfaceSourceWindowsHWND}, desc->display, desc->window};
    const WGPUChainedStruct *sources[] = {[ORR_WINDOW_X11] = &x11.chain,
                                          [ORR_WINDOW_WAYLAND] = &wayland.chain,
                                          [ORR_WINDOW_METAL] = &metal.chain,
                                          [ORR_WINDOW_WIN32] = &win32.chain};
    return wgpuInstanceCreateSurface(instance,
                                     &(WGPUSurfaceDescriptor){.nextInChain = sources[desc->system]});
}

// wgpu aborts on a missing handle, and on a window of another platform.
static bool is_plausible(const orr_surface_desc *desc) {
#if defined(__APPLE__)
    return desc->system == ORR_WINDOW_METAL && desc->window;
#elif defined(_WIN32)
    return desc->system == ORR_WINDOW_WIN32 && desc->window;
#else
    return desc->display && ((desc->system == ORR_WINDOW_X11 && desc->x11_window) ||
                             (desc->system == ORR_WINDOW_WAYLAND && desc->window));
#endif
}

static void choose_format(orr_surface *surface) {
    WGPUSurfaceCapabilities can = {0};
    if (wgpuSurfaceGetCapabilities(surface->raw, surface->gpu->adapter, &can) != WGPUStatus_Success) {
        return;
    }
    for (size_t i = 0; i < can.formatCount && !surface->format; i++) {
        surface->format = can.formats[i] == WGPUTextureFormat_BGRA8Unorm   ? GPU_FORMAT_BGRA8UNORM
                          : can.formats[i] == WGPUTextureFormat_RGBA8Unorm ? GPU_FORMAT_RGBA8UNORM
                                                                           : GPU_FORMAT_NONE;
        surface->config = (WGPUSurfaceConfiguration){.device = surface->gpu->device,
                                                     .format = can.formats[i],
                                                     .usage = WGPUTextureUsage_RenderAttachment,
                                                     .alphaMode = WGPUCompositeAlphaMode_Auto,
                                                     .presentMode = WGPUPresentMode_Fifo};
    }
    wgpuSurfaceCapabilitiesFreeMembers(can);
}

orr_surface *orr_surface_create(orr_gpu *gpu, const orr_surface_desc *desc) {
    orr_surface *surface = gpu->lost || !is_plausible(desc) ? NULL : calloc(1, sizeof *surface);
    if (!surface) {
        return NULL;
    }
    surface->gpu = gpu;
    surface->raw = create_raw(gpu->instance, desc);
    choose_format(surface);
    if (!surface->format) {
        orr_surface_destroy(surface);
        return NULL;
    }
    return surface;
}

static void drop_texture(orr_surface *surface) {
    Object *texture = object_find(surface->gpu, surface->texture);
    if (texture) {
        // It dies with its picture, whoever else has retained it.
        texture->references = 1;
        gpu_release(surface->gpu, surface->texture);
    }
    surface->texture = 0;
}

void orr_surface_destroy(orr_surface *surface) {
    if (surface) {
        queue_finish(surface->gpu);
        drop_texture(surface);
        wgpuSurfaceRelease(surface->raw);
        free(surface);
    }
}

static void build_picture(Gpu *gpu, Object *texture, const void *context, Failure *failure) {
    (void)gpu;
    const orr_surface *surface = context;
    WGPUSurfaceTexture next = {0};
    wgpuSurfaceGetCurrentTexture(surface->raw, &next);
    texture->raw = next.texture;
    if (next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal &&
        next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) {
        fail(failure, "the window has no picture to draw on");
        return;
    }
    texture->texture.view = wgpuTextureCreateView(next.texture, NULL);
    texture->texture.desc = (GpuTextureDesc){.width = surface->config.width,
                                             .height = surface->config.height,
                                             .format = surface->format,
                                             .usage = GPU_TEXTURE_TARGET};
}

GpuHandle gpu_surface_acquire(GpuSurface *surface, uint32_t width, uint32_t height, GpuFormat *format) {
    Gpu *gpu = surface->gpu;
    *format = surface->format;
    // A picture that was never shown would be withheld from the swap chain for good.
    gpu_surface_present(surface);
    if (gpu->lost || width == 0 || height == 0 || width > gpu->limits.texture_side ||
        height > gpu->limits.texture_side) {
        return 0;
    }
    if (surface->config.width != width || surface->config.height != height) {
        queue_finish(gpu);
        surface->config.width = width;
        surface->config.height = height;
        wgpuSurfaceConfigure(surface->raw, &surface->config);
    }
    surface->texture = object_create(gpu, KIND_TEXTURE, build_picture, surface);
    if (gpu_status(gpu, surface->texture, NULL) != GPU_READY) {
        drop_texture(surface);
        surface->config.width = 0;
    }
    return surface->texture;
}

void gpu_surface_present(GpuSurface *surface) {
    queue_drain(surface->gpu);
    if (surface->texture && !surface->gpu->lost && wgpuSurfacePresent(surface->raw) != WGPUStatus_Success) {
        surface->config.width = 0;
    }
    drop_texture(surface);
}
