// The prompts that the playground gives its user to paste to a language model.
import type { Files, Message } from "../core/core.ts";
import { decodeText, isSource, isText } from "./folder.ts";

const SEND_WHOLE: string =
    "send each file that you change or add whole, in its own fenced block, with its name in a comment on the first line.";
/** Enough of a table to show its heading and its kind of numbers. */
const SAMPLE_CHARACTERS: number = 400;

/** The fence is longer than any run of backticks inside it. */
function fenced(language: string, text: string): string {
    const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const fence = "`".repeat(longest + 1);
    return `${fence}${language}\n${text.trimEnd()}\n${fence}\n`;
}

export function askForSchema(rulebook: string, idea: string): string {
    const wish = idea.trim() ? `Write this simulation: ${idea.trim()}` : "I will describe a simulation next.";
    return `${rulebook}\n---\n\n${wish}\n\nSend only schema.ts at first. I will answer with the skeletons of its shaders.\n`;
}

export function askForShaders(skeletons: ReadonlyMap<string, string>): string {
    const blocks = [...skeletons.values()].map((text) => fenced("wgsl", text));
    return `Here are the skeletons. Fill them in, keep their declarations and first lines, and send each one whole.\n\n${blocks.join("\n")}`;
}

function describeFile([name, bytes]: [string, Uint8Array]): string {
    if (isSource(name)) {
        const [heading, text] = [`// ${name}`, decodeText(bytes)];
        return fenced(name.endsWith(".wgsl") ? "wgsl" : "ts", text.startsWith(heading) ? text : `${heading}\n${text}`);
    }
    const size = `The data file ${name} has ${bytes.length} bytes`;
    return isText(name)
        ? `${size}, and starts:\n\n${fenced("text", decodeText(bytes.subarray(0, SAMPLE_CHARACTERS)))}`
        : `${size}.\n`;
}

export function askForChange(rulebook: string, files: Files, idea: string): string {
    const wish = idea.trim() ? `Change it so: ${idea.trim()}` : "I will describe a change next.";
    const blocks = [...files].filter(([name]) => !/\.(md|json)$/i.test(name)).map(describeFile);
    return `${rulebook}\n---\n\nHere is my simulation.\n\n${blocks.join("\n")}\n${wish}\n\nKeep its \`name\`, and ${SEND_WHOLE}\n`;
}

export function askForMend(messages: Message[]): string {
    const report = messages.map(({ formatted }) => formatted).join("\n");
    return `Orrery reports this:\n\n${fenced("", report)}\nMend it, and ${SEND_WHOLE}\n`;
}
