// A browser, and an X display with no screen.
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, readSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { children, PATIENCE, scratch } from "./client.ts";

export function onPath(name: string): string | undefined {
    return process.env.PATH?.split(delimiter)
        .map((folder) => join(folder, name))
        .find(existsSync);
}

export async function launchBrowser(): Promise<Browser> {
    const { chromium } = await import("playwright-core");
    return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: ["--disable-gpu"] });
}

export class Display {
    name: string = "";
    readonly #folder: string = mkdtempSync(join(scratch, "display "));
    #server!: ChildProcess;

    static async start(): Promise<Display> {
        const display = new Display();
        const words = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1400x900x24",
            "-fbdir",
            display.#folder,
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
        ];
        const server = spawn("Xvfb", words, { stdio: ["ignore", "pipe", "ignore"] });
        children.push((display.#server = server));
        display.name = `:${String(await once(server.stdout, "data")).trim()}`;
        return display;
    }

    /** For a run on it. SDL unloads the X11 libraries, whose memory then looks leaked and has no name to be excused by. */
    get environment(): Record<string, string> {
        return { DISPLAY: this.name, ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:detect_leaks=0` };
    }

    stop(): void {
        this.#server.kill();
    }

    xdotool(...words: (string | number)[]): string {
        return execFileSync("xdotool", words.map(String), {
            env: { ...process.env, DISPLAY: this.name },
            encoding: "utf8",
            timeout: PATIENCE,
        }).trim();
    }

    /** Red, green and blue of so many pixels along a row, from the screen's memory: an XWD file. */
    pixels(x: number, y: number, count: number = 1): number[] {
        const file = openSync(join(this.#folder, "Xvfb_screen0"), "r");
        const header = Buffer.alloc(100);
        const row = Buffer.alloc(4 * count);
        readSync(file, header);
        const [headerBytes, rowBytes, colors] = [0, 48, 76].map((offset) => header.readUInt32BE(offset));
        readSync(file, row, { position: headerBytes + 12 * colors + y * rowBytes + 4 * x });
        closeSync(file);
        return Array.from({ length: count }, (_, i) => [row[4 * i + 2], row[4 * i + 1], row[4 * i]]).flat();
    }
}
