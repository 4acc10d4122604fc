// Chromium with WebGPU, and a static server on this machine for its pages.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join, normalize } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { bundle } from "../../web/build/bundle.ts";
import { BUILD } from "./orrery.ts";

export const WASM: string = join(BUILD, "wasm", "orrery.wasm");

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
    return (process.env.PATH ?? "")
        .split(delimiter)
        .flatMap((folder) => names.map((name) => join(folder, name)))
        .find((path) => existsSync(path));
}

const PROGRAM: string | undefined = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

/** Why nothing can run in a browser here, or undefined. */
export const LACK: string | undefined = !PROGRAM
    ? "Chromium is not on the PATH, and CHROMIUM does not name it"
    : !existsSync(WASM)
      ? "the browser build is missing; `make web` says what to install"
      : undefined;

export function launchChromium(onCpu: boolean): Promise<Browser> {
    // Without any one of these, a software canvas stays blank.
    const software = onCpu ? ["--use-vulkan=swiftshader", "--use-angle=swiftshader"] : [];
    const offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
    return chromium.launch({
        executablePath: PROGRAM,
        args: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", ...software, ...offline],
    });
}

const TYPES: Readonly<Record<string, string>> = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
};

/** Serves a folder for as long as the process has other work. Returns its address, ending in a slash. */
export async function serveFolder(folder: string, headers: Record<string, string> = {}): Promise<string> {
    const server = createServer((request, response) => {
        const path = join(
            folder,
            normalize(decodeURIComponent(new URL(request.url ?? "", "http://127.0.0.1").pathname)).replace(
                /\/$/,
                "/index.html",
            ),
        );
        const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
        response.writeHead(isFile ? 200 : 404, {
            "content-type": TYPES[extname(path)] ?? "application/octet-stream",
            connection: "close",
            ...headers,
        });
        response.end(isFile ? readFileSync(path) : "");
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** The part of Playwright's Page that another browser's driver has too. */
export interface ScriptablePage {
    goto(address: string): Promise<unknown>;
    addScriptTag(script: { content: string }): Promise<unknown>;
}

/** Turns a page into an empty one that has run the script, and can fetch `orrery.wasm`. */
export async function runInPage(page: ScriptablePage, script: string): Promise<void> {
    // An isolated page has a finer clock.
    const isolated = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
    await page.goto(`${await serveFolder(join(WASM, ".."), isolated)}imports.txt`);
    await page.addScriptTag({ content: bundle(script) });
}

/** A simulation's files, in base64. */
export function readFolder(folder: string): Record<string, string> {
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
        statSync(join(folder, name)).isFile(),
    );
    return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "base64")]));
}
