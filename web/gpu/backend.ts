// Implements src/gpu/gpu.h on a browser's WebGPU: the queue, reads, faults and canvases.
import { C, type Exports, type GPU_IMPORTS, type Imports, STRUCTS } from "../core/abi.ts";
import { allocated, type Memory } from "../core/memory.ts";
import { Creator, wholeWords } from "./create.ts";
import { deviceName, writeLimits } from "./device.ts";
import { Encoder } from "./encode.ts";
import { attempt, catchErrors, causeOf, Objects, type Problem, type Texture, type Watcher } from "./objects.ts";
import { boxes } from "./rows.ts";

interface Read {
    buffer?: GPUBuffer;
    size: number;
    status: number | Problem;
    /** Where its bytes lie in the core's memory, once they have been asked for. */
    copy: number;
}

/** A submit wakes another process, which costs as much as hundreds of dispatches. The core keeps 8 lists in flight. */
const LISTS_PER_SUBMIT: number = 4;
/** Firefox looks for finished work only every 100 ms, or when it is given more. So a wait gives it an empty list. */
const NUDGE_MILLISECONDS: number = 1;
const LOST: string = "the GPU device was lost";

export class Backend implements Watcher {
    readonly device: GPUDevice;
    /** The core's orr_gpu. */
    readonly gpu: number;
    readonly imports: Imports<typeof GPU_IMPORTS>;
    readonly #memory: Memory;
    readonly #objects: Objects;
    readonly #encoder: Encoder;
    readonly #reads: Map<number, Read> = new Map();
    readonly #strings: Map<string, number> = new Map();
    readonly #surfaces: Map<number, { canvas: HTMLCanvasElement; texture: number }> = new Map();
    #waiters: (() => void)[] = [];
    #nudges?: number;
    #underWay: number = 0;
    #inFlight: number = 0;
    readonly #unsent: GPUCommandBuffer[] = [];
    #checked?: Promise<void>;
    #fault: string = "";
    #isLost: boolean = false;

    constructor(device: GPUDevice, memory: Memory, exports: Exports) {
        this.device = device;
        this.#memory = memory;
        this.#objects = new Objects(device, this);
        this.#encoder = new Encoder(device, this.#objects);
        this.gpu = memory.lend([deviceName(device)], (name) =>
            allocated(exports.host_create_gpu(name, Number(device.adapterInfo.isFallbackAdapter))),
        );
        writeLimits(device, memory, exports.gpu_limits(this.gpu));
        this.imports = this.#bind(new Creator(device, memory, exports, this.#objects));
        device.addEventListener("uncapturederror", ({ error }) => this.fault(causeOf(error)));
        void device.lost.then(() => {
            this.#isLost = true;
            this.#wake();
        });
    }

    /** The first argument of each is the Gpu, of which an instance has only this one. */
    #bind(create: Creator): Imports<typeof GPU_IMPORTS> {
        const objects = this.#objects;
        return {
            gpu_create_buffer: (_: number, size: bigint, usage: number) => create.buffer(Number(size), usage),
            gpu_create_texture: (_: number, desc: number) => create.texture(desc),
            gpu_create_sampler: (_: number, linear: number, address: number) => create.sampler(linear !== 0, address),
            gpu_create_shader: (_: number, code: number) => create.shader(code),
            gpu_create_layout: (_: number, entries: number, count: number) => create.layout(entries, count),
            gpu_create_group: (_: number, layout: number, entries: number, count: number) =>
                create.group(layout, entries, count),
            gpu_create_pipeline: (_: number, desc: number) => create.pipeline(desc),
            gpu_create_timestamps: (_: number, count: number) => create.timestamps(count),
            gpu_status: (_: number, handle: number, problem: number) => this.#status(handle, problem),
            gpu_retain: (_: number, handle: number) => objects.retain(handle),
            gpu_release: (_: number, handle: number) => this.#release(handle),
            gpu_write_buffer: (_: number, buffer: number, offset: bigint, bytes: number, size: number) =>
                this.#write(() =>
                    this.device.queue.writeBuffer(
                        objects.submit(buffer),
                        Number(offset),
                        this.#memory.bytes(bytes, size),
                    ),
                ),
            gpu_write_texture: (_: number, texture: number, first: number, rows: number, bytes: number) =>
                this.#write(() => this.#writeTexture(objects.submit(texture), first, rows, bytes)),
            gpu_submit: (_: number, words: number, count: number) => this.#submit(words >> 2, count),
            gpu_in_flight: () => (this.#isLost ? 0 : this.#inFlight),
            gpu_read_begin: (_: number, staging: number, size: number) => this.#beginRead(staging, wholeWords(size)),
            gpu_read_bytes: (_: number, staging: number) => this.#readBytes(staging),
            gpu_read_end: (_: number, staging: number) => this.#endRead(staging),
            gpu_take_fault: () => this.#takeFault(),
            gpu_surface_acquire: (surface: number, width: number, height: number, format: number) =>
                this.#acquire(surface, width, height, format),
            gpu_surface_present: (surface: number) => this.#present(surface),
            orr_gpu_error: () => this.#string(this.#isLost ? LOST : ""),
        };
    }

    /** The browser's orr_gpu_wait: it resolves when a call that answered ORR_WAITING is worth making again. */
    progress(): Promise<void> {
        if (!this.#underWay || this.#isLost) {
            return new Promise((resolve) => setTimeout(resolve));
        }
        this.#nudges ??= window.setInterval(() => this.device.queue.submit([]), NUDGE_MILLISECONDS);
        return new Promise((resolve) => this.#waiters.push(resolve));
    }

    #wake(): void {
        const waiters = this.#waiters;
        this.#waiters = [];
        clearInterval(this.#nudges);
        this.#nudges = undefined;
        waiters.forEach((resolve) => resolve());
    }

    expect<Outcome>(promise: Promise<Outcome>, then: (outcome: Outcome) => void): void {
        this.#underWay++;
        void promise.then((outcome) => {
            this.#underWay--;
            then(outcome);
            this.#wake();
        });
    }

    fault(message: string): void {
        this.#fault ||= message;
    }

    #takeFault(): number {
        const fault = this.#isLost ? LOST : this.#fault;
        this.#fault = "";
        return this.#string(fault);
    }

    /** Messages are few and the core may keep them, so each is copied once and stays. NULL if it is empty. */
    #string(text: string): number {
        if (text && !this.#strings.has(text)) {
            this.#strings.set(text, this.#memory.put(text));
        }
        return this.#strings.get(text) ?? 0;
    }

    #status(handle: number, problem: number): number {
        const made = this.#isLost ? { message: LOST } : this.#objects.status(handle);
        const status = made === C.GPU_READY ? (this.#reads.get(handle)?.status ?? made) : made;
        if (typeof status === "number") {
            return status;
        }
        if (problem) {
            const fields = STRUCTS.GpuProblem;
            this.#memory.setU32(problem + fields.message, this.#string(status.message));
            this.#memory.setU32(problem + fields.line, status.line ?? 0);
            this.#memory.setU32(problem + fields.column, status.column ?? 0);
        }
        return C.GPU_FAILED;
    }

    /** Resolves once any fault in the work has been noted. Asking is costly, so it is done once for a whole task. */
    #queue(work: () => void): Promise<void> {
        const checked = (this.#checked ??= this.#checkTask());
        this.fault(attempt(work)?.message ?? "");
        return checked;
    }

    async #checkTask(): Promise<void> {
        const caught = catchErrors(this.device);
        await Promise.resolve();
        this.#flush();
        this.#checked = undefined;
        this.fault((await caught())?.message ?? "");
    }

    #submit(first: number, count: number): void {
        void this.#queue(() => {
            this.#unsent.push(this.#encoder.encode(this.#memory.words.subarray(first, first + count)));
            this.#inFlight++;
        });
        if (this.#unsent.length === LISTS_PER_SUBMIT) {
            this.#flush();
        }
    }

    /** Comes before anything that must follow the lists so far, and at the end of the task. */
    #flush(): void {
        const { queue } = this.device;
        const lists = this.#unsent.splice(0);
        if (lists.length) {
            const checked = this.#queue(() => queue.submit(lists));
            // Dropped work finishes at once, and must not be seen to finish before its fault is known.
            const done = Promise.allSettled([checked, queue.onSubmittedWorkDone()]);
            this.expect(done, () => (this.#inFlight -= lists.length));
        }
    }

    #write(work: () => void): void {
        this.#flush();
        void this.#queue(work);
    }

    #release(handle: number): void {
        this.#flush();
        if (this.#objects.release(handle)) {
            this.#endRead(handle);
        }
    }

    /** The browser shows a canvas's texture by itself, and destroys it. */
    #present(surface: number): void {
        this.#flush();
        this.#objects.forget(this.#surfaces.get(surface)?.texture ?? 0);
    }

    #writeTexture(target: Texture, first: number, rows: number, bytes: number): void {
        const bytesPerRow = target.rowBytes;
        for (const { corner, size, done } of boxes(target, first, rows)) {
            const part = this.#memory.bytes(bytes + done * bytesPerRow, size[1] * size[2] * bytesPerRow);
            this.device.queue.writeTexture(corner, part, { bytesPerRow, rowsPerImage: size[1] }, size);
        }
    }

    #beginRead(staging: number, size: number): void {
        const read: Read = { size, status: C.GPU_PENDING, copy: 0 };
        const map = async (): Promise<void> =>
            (read.buffer = this.#objects.use<GPUBuffer>(staging)).mapAsync(GPUMapMode.READ, 0, size);
        this.#flush();
        this.#reads.set(staging, read);
        this.expect(
            map().then(
                () => C.GPU_READY,
                ({ message }: Error): Problem => ({ message }),
            ),
            (status) => (read.status = status),
        );
    }

    #readBytes(staging: number): number {
        const read = this.#reads.get(staging);
        if (read?.buffer?.mapState !== "mapped") {
            return 0;
        }
        return (read.copy ||= this.#memory.put(new Uint8Array(read.buffer.getMappedRange(0, read.size))));
    }

    #endRead(staging: number): void {
        const read = this.#reads.get(staging);
        this.#reads.delete(staging);
        read?.buffer?.unmap();
        this.#memory.free(read?.copy ?? 0);
    }

    /** An orr_surface for the canvas of that number. */
    surface(index: number, canvas: HTMLCanvasElement): number {
        if (this.#surfaces.get(index + 1)?.canvas !== canvas) {
            canvas.getContext("webgpu")?.configure({
                device: this.device,
                format: navigator.gpu.getPreferredCanvasFormat(),
                alphaMode: "opaque",
            });
            this.#surfaces.set(index + 1, { canvas, texture: 0 });
        }
        return index + 1;
    }

    #acquire(id: number, width: number, height: number, format: number): number {
        const surface = this.#surfaces.get(id);
        if (surface && (surface.canvas.width !== width || surface.canvas.height !== height)) {
            Object.assign(surface.canvas, { width, height });
        }
        const texture = surface?.canvas.getContext("webgpu")?.getCurrentTexture();
        if (!surface || !texture) {
            return 0;
        }
        this.#memory.setU32(
            format,
            texture.format === "bgra8unorm" ? C.GPU_FORMAT_BGRA8UNORM : C.GPU_FORMAT_RGBA8UNORM,
        );
        return (surface.texture = this.#objects.adopt({ texture, rowBytes: 4 * width } satisfies Texture));
    }
}
