// Dawn, on which the baselines run.
import { create, globals } from "webgpu";
import { driverEnvironment, isOnCpu } from "./orrery.ts";

Object.assign(globalThis, globals);

// Dawn crashes if its instance is collected while a device lives.
let instance: GPU | undefined;
let opening: Promise<GPUDevice> | undefined;

async function open(): Promise<GPUDevice> {
    Object.assign(process.env, driverEnvironment());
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
