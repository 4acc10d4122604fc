// The table of WebGPU objects behind the core's handles. A browser says only later whether a creation worked,
// so each starts as pending.
import { C } from "../core/abi.ts";

export interface Problem {
    message: string;
    line?: number;
    column?: number;
}

export interface Texture {
    texture: GPUTexture;
    view?: GPUTextureView;
    rowBytes: number;
}

interface Entry {
    raw: unknown;
    references: number;
    /** Handles that must live as long as this one. */
    holds: number[];
    isPending: boolean;
    wasSubmitted: boolean;
    problem?: Problem;
}

/** Thrown for what WebGPU cannot be handed at all. */
export class Refusal extends Error {}

const ERROR_FILTERS: readonly GPUErrorFilter[] = ["validation", "out-of-memory", "internal"];

/** The cause alone, without the trail of calls that led to it. */
export function causeOf(error: GPUError): string {
    return error instanceof GPUOutOfMemoryError ? "the GPU is out of memory" : error.message.trim().split("\n")[0];
}

/** Starts catching the device's errors. The function returned stops, and later tells the first. */
export function catchErrors(device: GPUDevice): () => Promise<Problem | undefined> {
    ERROR_FILTERS.forEach((filter) => device.pushErrorScope(filter));
    return async () => {
        // A lost device may reject these; its loss is reported by itself.
        const errors = await Promise.all(ERROR_FILTERS.map(() => device.popErrorScope())).catch(() => []);
        return errors.flatMap((error) => (error ? [{ message: causeOf(error) }] : []))[0];
    };
}

/** Runs `work`, and tells what was refused on the spot. */
export function attempt(work: () => void): Problem | undefined {
    try {
        work();
        return undefined;
    } catch (error) {
        if (!(error instanceof Refusal || error instanceof TypeError || error instanceof DOMException)) {
            throw error;
        }
        return { message: error.message };
    }
}

export interface Watcher {
    /** Something is under way, and `then` notes its outcome. */
    expect<Outcome>(promise: Promise<Outcome>, then: (outcome: Outcome) => void): void;
    fault(message: string): void;
}

export class Objects {
    readonly #entries: Map<number, Entry> = new Map();
    readonly #device: GPUDevice;
    readonly #watcher: Watcher;
    #lastHandle: number = 0;

    constructor(device: GPUDevice, watcher: Watcher) {
        this.#device = device;
        this.#watcher = watcher;
    }

    /** For something that is known to work. */
    adopt(raw: unknown): number {
        this.#entries.set(++this.#lastHandle, { raw, references: 1, holds: [], isPending: false, wasSubmitted: false });
        return this.#lastHandle;
    }

    /** `build` may hold on to other objects. `explain` may know more about a failure than its error says. */
    create<Raw>(
        build: (hold: <Held>(handle: number) => Held) => Raw,
        explain?: (raw: Raw) => Promise<Problem | undefined>,
    ): number {
        const handle = this.adopt(undefined);
        const entry = this.#entry(handle);
        const hold = <Held>(other: number): Held => {
            const raw = this.use<Held>(other);
            this.retain(other);
            entry.holds.push(other);
            return raw;
        };
        const caught = catchErrors(this.#device);
        const refused = attempt(() => (entry.raw = build(hold)));
        const outcome = caught().then((problem) => refused ?? problem);
        entry.isPending = true;
        this.#watcher.expect(
            outcome.then(async (problem) =>
                problem && entry.raw ? ((await explain?.(entry.raw as Raw)) ?? problem) : problem,
            ),
            (problem) => {
                entry.isPending = false;
                entry.problem = problem;
                // Of the work that used it, WebGPU would say only that something was invalid.
                if (problem && entry.wasSubmitted) {
                    this.#watcher.fault(problem.message);
                }
            },
        );
        return handle;
    }

    #entry(handle: number): Entry {
        const entry = this.#entries.get(handle);
        if (!entry) {
            throw new Refusal("an object has been released, or was never made");
        }
        return entry;
    }

    #rawOf<Raw>(entry: Entry): Raw {
        if (entry.problem || !entry.raw) {
            throw new Refusal(entry.problem?.message ?? "an object could not be made");
        }
        return entry.raw as Raw;
    }

    use<Raw>(handle: number): Raw {
        return this.#rawOf(this.#entry(handle));
    }

    /** For the queue's work. */
    submit<Raw>(handle: number): Raw {
        const entry = this.#entry(handle);
        entry.wasSubmitted = true;
        return this.#rawOf(entry);
    }

    /** A GpuStatus, or why it has failed. */
    status(handle: number): number | Problem {
        const entry = this.#entries.get(handle);
        return !entry
            ? { message: "there is no such object" }
            : (entry.problem ?? (entry.isPending ? C.GPU_PENDING : C.GPU_READY));
    }

    retain(handle: number): void {
        const entry = this.#entries.get(handle);
        if (entry) {
            entry.references++;
        }
    }

    /** Returns whether that was the last count. */
    release(handle: number): boolean {
        const entry = this.#entries.get(handle);
        if (!entry || --entry.references > 0) {
            return false;
        }
        // The collector does not feel the weight of GPU memory.
        const raw = entry.raw as Partial<Texture & GPUBuffer> | undefined;
        (raw?.texture ?? raw)?.destroy?.();
        this.#entries.delete(handle);
        entry.holds.forEach((held) => this.release(held));
        return true;
    }

    /** Lets go of an object that is not ours to destroy. */
    forget(handle: number): void {
        this.#entries.delete(handle);
    }
}

export function viewOf(texture: Texture): GPUTextureView {
    return (texture.view ??= texture.texture.createView());
}
