// What a model's reply does to the simulation that is open: it changes it, or it is another simulation.
import type { Files } from "../core/core.ts";
import { inspect, readReply } from "../core/inspect.ts";
import { decodeText, encodeText, isSafeName, isSource, schemaOf } from "./folder.ts";
import type { Bytes } from "./versions.ts";

/** What the user last asked a model for. */
export type Request = "new" | "change";

export interface Outcome {
    /** All the files of the simulation, with the reply's among them. */
    files: Files;
    /** Its title, if it is another simulation, which must not replace the open one. */
    newTitle?: string;
    taken: string[];
    /** Shaders that are still only skeletons. */
    unwritten: string[];
    /** A line for each thing that was left out. */
    problems: string;
}

/** A change that nobody announced keeps at least this much of the schema. Two unrelated ones share a line or two. */
const LEAST_SHARED_LINES: number = 0.4;
const ARTICLE: string = "README.md";

function resembles(schema: string, other: string): boolean {
    const linesOf = (text: string): Set<string> => new Set(text.replace(/[ \t\r]/g, "").match(/.{8,}/g));
    const [lines, others] = [linesOf(schema), linesOf(other)];
    return [...lines].filter((line) => others.has(line)).length >= LEAST_SHARED_LINES * lines.size;
}

const only = (files: Files, keeps: (name: string, bytes: Bytes) => boolean): Map<string, Bytes> =>
    new Map([...files].filter(([name, bytes]) => keeps(name, bytes)));

/** The present files that go with a reply's schema, and its title if it makes another simulation. */
async function startingPoint(
    module: WebAssembly.Module,
    present: Files,
    schema: string,
    request?: Request,
): Promise<Pick<Outcome, "files" | "newTitle">> {
    const old = await inspect(module, { files: present }, "skeletons");
    const { name, skeletons } = await inspect(module, { files: new Map([["schema.ts", encodeText(schema)]]) }, "skeletons");
    const areNamed = name !== "" && old.name !== "";
    const isAlike = resembles(decodeText(present.get(schemaOf(present) ?? "")), schema);
    const isSame = areNamed ? name === old.name && (isAlike || request === "change") : isAlike;
    const newTitle = name || "A new simulation";
    if (request === "new" || (!request && !isSame)) {
        // Only data that it names goes along.
        return { newTitle, files: only(present, (file) => !isSource(file) && schema.includes(file)) };
    }
    // A skeleton that nobody has filled in gives way to the new schema's.
    const files = only(present, (file, bytes) => file !== "schema.js" && old.skeletons.get(file) !== decodeText(bytes));
    const isDropped = (file: string): boolean => skeletons.size > 0 && old.skeletons.has(file) && !skeletons.has(file);
    return isSame ? { files } : { newTitle, files: only(files, (file) => file !== ARTICLE && !isDropped(file)) };
}

export async function applyReply(
    module: WebAssembly.Module,
    present: Files,
    text: string,
    request?: Request,
): Promise<Outcome> {
    const schema = (await readReply(module, text, present)).files.get("schema.ts");
    const start = schema === undefined ? { files: present } : await startingPoint(module, present, schema, request);
    const reply = await readReply(module, text, start.files);
    const taken = [...reply.files].filter(([name]) => isSafeName(name));
    const files = new Map(start.files);
    taken.forEach(([name, content]) => files.set(name, encodeText(content)));
    const { skeletons } = await inspect(module, { files }, "skeletons");
    skeletons.forEach((skeleton, name) => files.has(name) || files.set(name, encodeText(skeleton)));
    return {
        ...start,
        files,
        taken: taken.map(([name]) => name),
        unwritten: [...skeletons.keys()].filter((name) => decodeText(files.get(name)) === skeletons.get(name)),
        problems: reply.problems.trim(),
    };
}
