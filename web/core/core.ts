// One instance of the C core. After a trap its state is unknown, so it is dropped and another is made.
import { Backend } from "../gpu/backend.ts";
import { C, type Exports, GPU_IMPORTS, type Imports, type PAGE_IMPORTS, STRUCTS } from "./abi.ts";
import { type DataFile, openData } from "./data.ts";
import { allocated, Memory } from "./memory.ts";

/** A simulation's folder. */
export type Files = ReadonlyMap<string, Uint8Array<ArrayBuffer>>;

/** As in orr_sim_desc. */
export interface Source {
    files: Files;
    schema?: string | null;
    preset?: string | null;
    settings?: string[];
    seed?: number;
}

export interface Message {
    severity: "error" | "warning" | "print";
    /** Empty if it has no place. */
    file: string;
    line: number;
    column: number;
    text: string;
    mend: string;
    formatted: string;
}

type OpenFile = DataFile & { folder: number };

export interface PanelHost {
    message(message: Message): void;
    command(command: string): boolean;
}

/** The message for a trap. Anything else is thrown again. */
export function explainTrap(error: unknown): Message {
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) {
        throw error;
    }
    const text = "the simulation ran out of memory in this page";
    const mend = "keep large data in storage resources, not in the schema or a readback";
    return {
        severity: "error",
        file: "",
        line: 0,
        column: 0,
        text,
        mend,
        formatted: `error: ${text}\nmend: ${mend}\n`,
    };
}

/** As on a disk, `./a//b` is `a/b`. */
const plainPath = (path: string): string => path.replace(/(?<=^|\/)\.?\//g, "");

export class Core {
    readonly exports: Exports;
    readonly memory: Memory;
    readonly #folders: Map<number, Files> = new Map();
    readonly #dataFiles: Map<number, OpenFile> = new Map();
    readonly #dataNames: Set<string> = new Set();
    #lastId: number = 0;
    #lastRead: number = 0;
    #host?: PanelHost;

    private constructor(instance: WebAssembly.Instance) {
        this.exports = instance.exports as Exports;
        this.memory = new Memory(instance.exports.memory as WebAssembly.Memory, this.exports);
        (instance.exports._initialize as () => void)();
    }

    /** Without a device it can still check a simulation and write its skeletons. */
    static async create(module: WebAssembly.Module): Promise<Core> {
        const names = WebAssembly.Module.imports(module).map(({ name }) => name);
        // Imports are fixed before there is an instance for them to work on, so they look their targets up.
        const env = Object.fromEntries(
            names.map((name) => [name, (...words: never[]) => core.#imports[name](...words)]),
        );
        const core: Core = new Core(await WebAssembly.instantiate(module, { env, wasi_snapshot_preview1: env }));
        return core;
    }

    readonly #imports: Record<string, (...words: never[]) => unknown> = {
        page_read: (folder: number, name: number, size: number): number => {
            const bytes = this.#find(folder, name);
            this.memory.free(this.#lastRead);
            this.memory.setU32(size, bytes?.length ?? 0);
            return (this.#lastRead = bytes ? this.memory.put(bytes) : 0);
        },
        page_open: (folder: number, name: number, data: number, pictureBytes: number): number => {
            const bytes = this.#find(folder, name);
            this.#dataNames.add(plainPath(this.memory.string(name)));
            const file = bytes ? this.#open({ ...openData(bytes), folder }, data) : 0;
            const pictures = [...this.#dataFiles.values()].filter((each) => each.folder === folder && each.bits);
            this.memory.view.setFloat64(pictureBytes, pictures.reduce((sum, { size }) => sum + size, 0), true);
            return file;
        },
        page_read_data: (file: number, offset: bigint, to: number, size: number): boolean => {
            const bytes = this.#dataFiles.get(file)?.read();
            this.memory.bytes(to, size).set(bytes?.subarray(Number(offset), Number(offset) + size) ?? []);
            return bytes !== undefined;
        },
        page_close: (id: number) => this.#folders.delete(id) || this.#dataFiles.delete(id),
        page_now: () => performance.now() / 1000,
        page_message: (_: number, message: number) => this.#host?.message(this.#readMessage(message)),
        page_command: (_: number, command: number) => this.#host?.command(this.memory.string(command)),
    } satisfies Imports<typeof PAGE_IMPORTS>;

    /** Whether any simulation that it has loaded has named this file as a resource's `data`. */
    readsAsData(name: string): boolean {
        return this.#dataNames.has(plainPath(name));
    }

    #find(folder: number, name: number): Uint8Array<ArrayBuffer> | undefined {
        const files = this.#folders.get(folder);
        return files?.get(this.memory.string(name)) ?? files?.get(plainPath(this.memory.string(name)));
    }

    #open(file: OpenFile, data: number): number {
        this.memory.view.setBigUint64(data + STRUCTS.orr_data.size, BigInt(file.size), true);
        (["width", "height", "bits"] as const).forEach((field) =>
            this.memory.setU32(data + STRUCTS.orr_data[field], file[field]),
        );
        this.#dataFiles.set(++this.#lastId, file);
        return this.#lastId;
    }

    /** At most once. */
    attach(device: GPUDevice): Backend {
        const backend = new Backend(device, this.memory, this.exports);
        GPU_IMPORTS.forEach((name) => (this.#imports[name] = backend.imports[name]));
        return backend;
    }

    createPanel(backend: Backend, host: PanelHost): number {
        this.#host = host;
        return allocated(this.exports.host_create_panel(backend.gpu));
    }

    /** Returns an orr_sim, sound or not. */
    load({ files, schema, preset, settings = [], seed = 0 }: Source, schemaOnly: boolean = false): number {
        const folder = ++this.#lastId;
        this.#folders.set(folder, files);
        return this.memory.lend([schema, preset, ...settings], (schemaAt, presetAt, ...settingsAt) =>
            this.memory.lend([new Uint8Array(Uint32Array.from(settingsAt).buffer)], (list) =>
                allocated(
                    this.exports.host_load(folder, schemaAt, presetAt, list, settings.length, seed, Number(schemaOnly)),
                ),
            ),
        );
    }

    /** Returns an orr_reply, for the simulation that has these files. */
    readReply(text: string, files: Files): number {
        const folder = ++this.#lastId;
        this.#folders.set(folder, files);
        const bytes = new TextEncoder().encode(text);
        return this.memory.lend([bytes], (at) => allocated(this.exports.host_read_reply(folder, at, bytes.length)));
    }

    takeMessages(sim: number): Message[] {
        const messages: Message[] = [];
        for (let at; (at = this.exports.orr_sim_next_message(sim));) {
            messages.push(this.#readMessage(at));
        }
        return messages;
    }

    #readMessage(at: number): Message {
        const fields = STRUCTS.orr_message;
        const word = (offset: number): number => this.memory.u32(at + offset);
        const text = (offset: number): string => this.memory.string(word(offset));
        return {
            severity:
                word(fields.severity) === C.ORR_ERROR
                    ? "error"
                    : word(fields.severity) === C.ORR_WARNING
                      ? "warning"
                      : "print",
            file: text(fields.file),
            line: word(fields.line),
            column: word(fields.column),
            text: text(fields.text),
            mend: text(fields.mend),
            formatted: text(fields.formatted),
        };
    }
}
