// Opens the browser's device with all that its adapter offers, and tells the core its limits.
import { C, STRUCTS } from "../core/abi.ts";
import type { Memory } from "../core/memory.ts";

/** Each encoder and pass is a heavy object here, and another process does the real encoding. */
const BATCH_COMMANDS: number = 512;

const OPTIONAL_FEATURES: readonly GPUFeatureName[] = [
    "core-features-and-limits",
    "float32-filterable",
    "timestamp-query",
    "shader-f16",
    "subgroups",
    "indirect-first-instance",
    "texture-formats-tier1",
    "texture-formats-tier2",
];

const BROWSERS: string = "Current Chrome, Edge, Safari and Firefox have it on most systems";

/** Rejects with a sentence for the user. */
export async function openDevice(): Promise<GPUDevice> {
    if (!navigator.gpu) {
        throw new Error(
            isSecureContext
                ? `This browser has no WebGPU, which the simulation runs on. ${BROWSERS}.`
                : "Browsers offer WebGPU only to secure pages. Open this page over https, from localhost or as a file.",
        );
    }
    const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) {
        throw new Error(`This browser offers no GPU for WebGPU. Check that hardware acceleration is on. ${BROWSERS}.`);
    }
    const requiredLimits: Record<string, number> = {};
    for (const name in adapter.limits) {
        requiredLimits[name] = adapter.limits[name as keyof GPUSupportedLimits] as number;
    }
    const requiredFeatures = OPTIONAL_FEATURES.filter((feature) => adapter.features.has(feature));
    return adapter.requestDevice({ requiredLimits, requiredFeatures }).catch((error: Error) => {
        throw new Error(`The browser could not open its GPU: ${error.message}`);
    });
}

export function deviceName({ adapterInfo }: GPUDevice): string {
    return adapterInfo.description || [adapterInfo.vendor, adapterInfo.architecture].filter(Boolean).join(" ");
}

/** Fills in the GpuLimits at that address. */
export function writeLimits({ limits, features, adapterInfo }: GPUDevice, memory: Memory, at: number): void {
    const fields = STRUCTS.GpuLimits;
    const sizes: [number, number][] = [
        [fields.buffer_bytes, limits.maxBufferSize],
        [fields.storage_binding_bytes, Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize)],
        [fields.uniform_binding_bytes, limits.maxUniformBufferBindingSize],
    ];
    const words: [number, number | boolean][] = [
        [fields.uniform_alignment, limits.minUniformBufferOffsetAlignment],
        [fields.groups, Math.min(limits.maxBindGroups, C.GPU_MAX_GROUPS)],
        [fields.storage_buffers, limits.maxStorageBuffersPerShaderStage],
        [
            fields.uniform_buffers,
            Math.min(
                limits.maxUniformBuffersPerShaderStage,
                limits.maxDynamicUniformBuffersPerPipelineLayout,
                C.GPU_MAX_OFFSETS,
            ),
        ],
        [fields.texture_side, limits.maxTextureDimension2D],
        [fields.texture_side_3d, limits.maxTextureDimension3D],
        [fields.workgroup_invocations, limits.maxComputeInvocationsPerWorkgroup],
        [fields.workgroup_size, limits.maxComputeWorkgroupSizeX],
        [fields.workgroup_size + 4, limits.maxComputeWorkgroupSizeY],
        [fields.workgroup_size + 8, limits.maxComputeWorkgroupSizeZ],
        [fields.workgroup_bytes, limits.maxComputeWorkgroupStorageSize],
        [fields.filters_float32, features.has("float32-filterable")],
        [fields.has_timestamps, features.has("timestamp-query")],
        [fields.is_cpu, adapterInfo.isFallbackAdapter ?? false],
        [fields.batch_commands, BATCH_COMMANDS],
        [fields.lacks, C.GPU_DOUBLES | (features.has("shader-f16") ? 0 : C.GPU_HALVES) | (features.has("subgroups") ? 0 : C.GPU_SUBGROUPS)],
    ];
    sizes.forEach(([offset, size]) => memory.view.setBigUint64(at + offset, BigInt(size), true));
    words.forEach(([offset, word]) => memory.setU32(at + offset, Number(word)));
    memory.view.setFloat32(at + fields.timestamp_ns, 1, true);
}
