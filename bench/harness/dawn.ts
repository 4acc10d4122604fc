// Dawn, on which the baselines run.
import { globSync } from "node:fs";
import { join } from "node:path";
import { create, globals } from "webgpu";
import { isOnCpu } from "./orrery.ts";

Object.assign(globalThis, globals);

// Dawn crashes if its instance is collected while a device lives.
let instance: GPU | undefined;
let opening: Promise<GPUDevice> | undefined;

async function open(): Promise<GPUDevice> {
    // The CPU driver that Orrery uses lies in the environment that this Node came from.
    const [lavapipe] = globSync(join(process.execPath, "../../share/vulkan/icd.d/lvp_icd*.json"));
    if (isOnCpu() && lavapipe !== undefined) {
        process.env.VK_DRIVER_FILES ??= lavapipe;
    }
    process.env.NODEVICE_SELECT ??= "1";
    instance = create([]);
    const adapter = await instance.requestAdapter({ powerPreference: "high-performance" });
    if (adapter === null || adapter.info.isFallbackAdapter !== isOnCpu()) {
        throw new Error("Dawn did not find the device that Orrery uses");
    }
    const { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D } = adapter.limits;
    const device = await adapter.requestDevice({
        requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D },
        requiredFeatures: adapter.features.has("float32-filterable") ? ["float32-filterable"] : [],
    });
    // Work that fails validation takes no time, so it must not go unnoticed.
    device.onuncapturederror = (event) => {
        console.error(`Dawn: ${event.error.message}`);
        process.exit(1);
    };
    return device;
}

/** One device, with Dawn's default settings, for all suites. */
export function dawnDevice(): Promise<GPUDevice> {
    return (opening ??= open());
}
