// Rewords the advice in the core's messages, which names commands of the native program, to name the
// playground's buttons.
import type { Message } from "../core/core.ts";

export const UPDATE_SKELETONS: string = "Update skeletons";

const REWORDINGS: readonly [RegExp, string][] = [
    [/run `orrery skeleton --write`/, `press ${UPDATE_SKELETONS}`],
    [/`orrery skeleton --write`/, UPDATE_SKELETONS],
    [/unpack the whole reply with `orrery new [^`]*`/, "paste the whole reply under Ask a model"],
    [/`orrery rulebook`/, "the rulebook"],
    [/; `--dump` saves .*/, ""],
];

export function forPlayground(message: Message): Message {
    const mend = REWORDINGS.reduce((text, [native, own]) => text.replace(native, own), message.mend);
    return { ...message, mend, formatted: message.formatted.replace(message.mend, () => mend) };
}
