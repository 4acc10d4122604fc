// Starts live runs and speaks to them as a page does. The live benchmark uses this too.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CHANNEL_DESCRIPTION, CHANNEL_PICTURES, records } from "../../web/live/records.ts";
import type { Description, State, Value } from "../../web/panel/protocol.ts";
import { PROGRAM } from "../support/places.ts";

/** Only a run that has gone wrong takes this long. */
export const PATIENCE: number = 90_000;

export const scratch: string = mkdtempSync(join(tmpdir(), "orrery live "));
/** Ended with this process at the latest. */
export const children: ChildProcess[] = [];
process.on("exit", () => {
    children.forEach((child) => child.kill());
    rmSync(scratch, { recursive: true, force: true });
});

export function copyOf(folder: string = join(import.meta.dirname, "dish")): string {
    const copy = mkdtempSync(join(scratch, "sím "));
    cpSync(folder, copy, { recursive: true });
    return copy;
}

/** As editors that write a new file and rename it do. */
export function edit(file: string, old: string, replacement: string): void {
    const text = readFileSync(file, "utf8");
    if (!text.includes(old)) {
        throw new Error(`${file} lacks ${old}`);
    }
    writeFileSync(`${file}~`, text.replace(old, replacement));
    renameSync(`${file}~`, file);
}

export async function until<Found>(
    what: string,
    look: () => Found | Promise<Found>,
    gap: number = 20,
): Promise<NonNullable<Found>> {
    for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(gap)) {
        const found = await look();
        if (found) {
            return found;
        }
    }
    throw new Error(`waited in vain for ${what}`);
}

export class Run {
    readonly child: ChildProcess;
    readonly ended: Promise<number | null>;
    stdout: string = "";
    stderr: string = "";

    constructor(words: string[], cwd: string = scratch, environment: NodeJS.ProcessEnv = {}, program: string = PROGRAM) {
        const env = { ...process.env, DISPLAY: "", WAYLAND_DISPLAY: "", XDG_RUNTIME_DIR: scratch, ...environment };
        children.push((this.child = spawn(program, words, { cwd, env })));
        this.child.stdout?.setEncoding("utf8").on("data", (text: string) => (this.stdout += text));
        this.child.stderr?.setEncoding("utf8").on("data", (text: string) => (this.stderr += text));
        this.ended = once(this.child, "close").then(([status]) => status);
    }

    async url(): Promise<URL> {
        await until(
            "the address",
            () => this.stdout.includes("\n") || this.child.exitCode !== null || this.child.signalCode,
        );
        if (!this.stdout) {
            throw new Error(`the run did not start:\n${this.stderr}`);
        }
        return new URL(this.stdout.trim());
    }

    /** With Ctrl-C, after which it must end in good order. */
    async stop(): Promise<void> {
        this.child.kill("SIGINT");
        if ((await this.ended) !== 0) {
            throw new Error(`the run ended with ${this.child.exitCode ?? this.child.signalCode}:\n${this.stderr}`);
        }
    }
}

export class Client {
    description!: Description;
    state!: State;
    /** How many have come, of all canvases. */
    pictures: number = 0;
    pictureBytes: number = 0;
    onRecord: (channel: number, bytes: Uint8Array) => void = () => undefined;
    readonly #url: URL;
    readonly #query: string;
    readonly #closer: AbortController = new AbortController();
    #allowed: number = 0;

    private constructor(url: URL) {
        this.#url = url;
        this.#query = `${url.search}&page=${Math.floor(Math.random() * 1e9)}`;
    }

    static async connect(url: URL): Promise<Client> {
        const client = new Client(url);
        const { body } = await fetch(new URL(`/stream${client.#query}`, url), { signal: client.#closer.signal });
        // The stream always ends in an error, when the run does.
        client.#read(body as ReadableStream<Uint8Array>).catch(() => undefined);
        await until("the first state", () => client.description && client.state?.simulation);
        return client;
    }

    async #read(body: ReadableStream<Uint8Array>): Promise<void> {
        for await (const [channel, bytes] of records(body)) {
            if (channel >= CHANNEL_PICTURES) {
                this.pictures++;
                this.pictureBytes += bytes.length;
            } else if (bytes.length) {
                this[channel === CHANNEL_DESCRIPTION ? "description" : "state"] = JSON.parse(
                    new TextDecoder().decode(bytes),
                );
            }
            this.onRecord(channel, bytes);
        }
    }

    async send(...commands: string[]): Promise<void> {
        await fetch(new URL(`/commands${this.#query}&pictures=${this.#allowed}`, this.#url), {
            method: "POST",
            body: commands.join("\n"),
        });
    }

    close(): void {
        this.#closer.abort();
    }

    allowPictures(count: number): Promise<void> {
        this.#allowed = count;
        return this.send();
    }

    value(label: string): Value | undefined {
        return this.state.simulation?.values[
            this.description.simulation?.controls.findIndex((each) => each.label === label) ?? -1
        ];
    }
}
