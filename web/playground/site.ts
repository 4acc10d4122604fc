// Fetches the files that web/build/site.ts has put beside the page.
import type { Files } from "../core/core.ts";
import { unpack } from "./folder.ts";

export interface Example {
    name: string;
    title: string;
    /** The first paragraph of its README.md. */
    summary: string;
}

async function fetchOwn(path: string): Promise<Response> {
    const response = await fetch(path).catch(() => undefined);
    if (!response?.ok) {
        const hint =
            location.protocol === "file:" ? " The playground needs a web server, though any static one will do." : "";
        throw new Error(`${path} could not be fetched.${hint}`);
    }
    return response;
}

let core: WebAssembly.Module | undefined;

export const fetchCore = async (): Promise<WebAssembly.Module> =>
    (core ??= await WebAssembly.compile(await (await fetchOwn("orrery.wasm")).arrayBuffer()));
export const fetchRulebook = async (): Promise<string> => (await fetchOwn("rulebook.md")).text();
export const fetchExamples = async (): Promise<Example[]> => (await fetchOwn("examples.json")).json();

const fetchFolder = async (path: string): Promise<Files> =>
    unpack(new Uint8Array(await (await fetchOwn(path)).arrayBuffer()));

export const fetchExample = (name: string): Promise<Files> => fetchFolder(`examples/${encodeURIComponent(name)}.bin`);
/** The small simulation that `orrery new` also starts from. */
export const fetchStarter = (): Promise<Files> => fetchFolder("starter.bin");
