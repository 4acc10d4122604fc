// Runs a simulation's WGSL, untouched, on Dawn. It handles storage buffers of scalars and vec4s, uniforms of f32,
// and an `init` and `script` that are plain JavaScript; shaders must hold their own declarations.
import { readFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { createStaging, readStaging } from "./staging.ts";

interface Resource {
    type: string;
    format: string;
    count: number;
    obj: Record<string, number>;
}

interface Shader {
    id: string;
    workgroupCount: number | number[];
    bindings: { resource: string }[];
}

interface Schema {
    resources: Record<string, Resource>;
    shaders: Shader[];
    init?: () => void;
    script: () => void;
}

export interface DawnSimulation {
    dispatches: number; // in a frame
    // Resolves when the device has finished them.
    run(frames: number): Promise<void>;
    destroy(): void;
    read(resource: string): Promise<ArrayBuffer>;
}

type Dispatch = (pass: GPUComputePassEncoder) => void;

function createBuffer(device: GPUDevice, { type, format, count, obj }: Resource): GPUBuffer {
    const { COPY_DST, COPY_SRC, STORAGE, UNIFORM } = GPUBufferUsage;
    if (type === "storage") return device.createBuffer({ size: count * (format.startsWith("vec4") ? 16 : 4), usage: STORAGE | COPY_SRC });
    const values = new Float32Array(Object.values(obj));
    const buffer = device.createBuffer({ size: values.byteLength, usage: UNIFORM | COPY_DST });
    device.queue.writeBuffer(buffer, 0, values);
    return buffer;
}

function readBuffer(device: GPUDevice, source: GPUBuffer): Promise<ArrayBuffer> {
    const staging = createStaging(device, source.size);
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(source, 0, staging, 0, source.size);
    device.queue.submit([encoder.finish()]);
    return readStaging(staging).finally(() => staging.destroy());
}

function submit(device: GPUDevice, dispatches: Dispatch[]): void {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const dispatch of dispatches) dispatch(pass);
    pass.end();
    device.queue.submit([encoder.finish()]);
}

// Also runs `init`. The settings replace fields of uniforms.
export async function loadOnDawn(device: GPUDevice, folder: string, settings: Record<string, number> = {}): Promise<DawnSimulation> {
    const context: Record<string, unknown> = { range: (count: number): number[] => [...Array(count).keys()] };
    const schema = runInNewContext(`${stripTypeScriptTypes(readFileSync(join(folder, "schema.ts"), "utf8"))}; schema`, context) as Schema;
    for (const { obj } of Object.values(schema.resources)) Object.assign(obj ?? {}, settings);
    device.pushErrorScope("validation");
    const buffers = new Map(Object.entries(schema.resources).map(([name, resource]) => [name, createBuffer(device, resource)]));
    const buffer = (name: string): GPUBuffer => buffers.get(name) as GPUBuffer;
    for (const shader of schema.shaders) {
        const module = device.createShaderModule({ code: readFileSync(join(folder, `${shader.id}.wgsl`), "utf8") });
        context[shader.id] = { shader, pipeline: device.createComputePipeline({ layout: "auto", compute: { module } }) };
    }
    const recorded: Dispatch[] = [];
    context.execute = ({ shader, pipeline }: { shader: Shader; pipeline: GPUComputePipeline }, overrides: Record<string, string> = {}): void => {
        const entries = shader.bindings.map(({ resource }, binding) => ({ binding, resource: { buffer: buffer(overrides[resource] ?? resource) } }));
        const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
        const [x, y, z] = [shader.workgroupCount].flat();
        recorded.push((pass) => {
            pass.setPipeline(pipeline);
            pass.setBindGroup(0, group);
            pass.dispatchWorkgroups(x, y, z);
        });
    };
    schema.init?.();
    submit(device, recorded.splice(0));
    schema.script();
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    return {
        dispatches: recorded.length,
        async run(frames: number): Promise<void> {
            for (let frame = 0; frame < frames; frame++) submit(device, recorded);
            await device.queue.onSubmittedWorkDone();
        },
        destroy: (): void => buffers.forEach((each) => each.destroy()),
        read: (resource: string): Promise<ArrayBuffer> => readBuffer(device, buffer(resource)),
    };
}
