// Asks the core what it can answer without a GPU. Each call has an instance of its own, so a trap harms no
// other.
import { STRUCTS } from "./abi.ts";
import { Core, explainTrap, type Files, type Message, type Source } from "./core.ts";

export interface Inspection {
    /** The schema's; empty if it has none, or has errors. */
    name: string;
    messages: Message[];
    /** By file name. A refreshed one is the shader's own file, with its declarations brought up to date. */
    skeletons: Map<string, string>;
}

export interface Reply {
    files: Map<string, string>;
    /** A line for each block that was left out. */
    problems: string;
    isCutOff: boolean;
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export async function inspect(
    module: WebAssembly.Module,
    source: Source,
    wanted: "errors" | "skeletons" | "refreshed skeletons",
): Promise<Inspection> {
    const core = await Core.create(module);
    const { exports, memory } = core;
    try {
        const sim = core.load(source, wanted !== "errors");
        const count = wanted === "errors" || exports.orr_sim_failed(sim) ? 0 : exports.orr_sim_shader_count(sim);
        const skeletons = upTo(count).map((index): [string, string] => [
            `${memory.string(exports.orr_sim_shader_id(sim, index))}.wgsl`,
            memory.string(exports.orr_sim_skeleton(sim, index, Number(wanted === "refreshed skeletons"))),
        ]);
        const name = memory.string(exports.orr_sim_name(sim));
        return { name, messages: core.takeMessages(sim), skeletons: new Map(skeletons) };
    } catch (error) {
        return { name: "", messages: [explainTrap(error)], skeletons: new Map() };
    }
}

/** The files in a model's reply that can safely be laid over the `present` ones. */
export async function readReply(module: WebAssembly.Module, text: string, present: Files): Promise<Reply> {
    const core = await Core.create(module);
    const { memory } = core;
    const { orr_reply: whole, orr_reply_file: part } = STRUCTS;
    const stringAt = (at: number): string => memory.string(memory.u32(at));
    try {
        const reply = core.readReply(text, present);
        const files = upTo(memory.u32(reply + whole.file_count)).map(
            (index) => memory.u32(reply + whole.files) + index * part.sizeof,
        );
        return {
            files: new Map(files.map((at) => [stringAt(at + part.name), stringAt(at + part.text)])),
            problems: stringAt(reply + whole.problems),
            isCutOff: memory.view.getUint8(reply + whole.is_cut_off) !== 0,
        };
    } catch (error) {
        return { files: new Map(), problems: explainTrap(error).text, isCutOff: false };
    }
}
