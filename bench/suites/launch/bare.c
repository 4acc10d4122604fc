// Opens a device and makes a compute pipeline of each argument's WGSL, one after another. That is all.
// With no error callback, wgpu-native ends the process if anything fails.
#include <wgpu.h>

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView text, void *out,
                       void *unused) {
    (void)status, (void)text, (void)unused;
    *(WGPUAdapter *)out = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView text, void *out,
                      void *unused) {
    (void)status, (void)text, (void)unused;
    *(WGPUDevice *)out = device;
}

int main(int argc, char **argv) {
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Primary};
    WGPUInstance instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    WGPUAdapter adapter = NULL;
    WGPUDevice device = NULL;
    wgpuInstanceRequestAdapter(
        instance, &(WGPURequestAdapterOptions){.powerPreference = WGPUPowerPreference_HighPerformance},
        (WGPURequestAdapterCallbackInfo){.callback = on_adapter, .userdata1 = (void *)&adapter});
    wgpuAdapterRequestDevice(
        adapter, NULL, (WGPURequestDeviceCallbackInfo){.callback = on_device, .userdata1 = (void *)&device});
    for (int i = 1; i < argc; i++) {
        WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                       .code = {argv[i], WGPU_STRLEN}};
        WGPUShaderModule module =
            wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
        wgpuComputePipelineRelease(wgpuDeviceCreateComputePipeline(
            device, &(WGPUComputePipelineDescriptor){
                        .compute = {.module = module, .entryPoint = {"main", WGPU_STRLEN}}}));
        wgpuShaderModuleRelease(module);
    }
    wgpuDeviceRelease(device);
    wgpuAdapterRelease(adapter);
    wgpuInstanceRelease(instance);
    return 0;
}
