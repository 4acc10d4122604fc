// The controls' current values, as text to paste into a schema or a shell.
import type { Control, Value } from "./protocol.ts";

function settings(controls: Control[], values: Value[]): [string, number][] {
    const byName = new Map<string, number>();
    controls.forEach(({ name }, index) => {
        const value = values[index];
        // People pause in order to copy, and a batch run that starts paused does nothing.
        if (typeof value === "number" && !name.endsWith(".paused")) {
            byName.set(name, value);
        }
    });
    return [...byName];
}

export function asPreset(controls: Control[], values: Value[]): string {
    return `{ ${settings(controls, values)
        .map(([name, value]) => `${JSON.stringify(name)}: ${value}`)
        .join(", ")} }`;
}

function shellWord(word: string): string {
    return /^[\w.=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function asOptions(controls: Control[], values: Value[]): string {
    return settings(controls, values)
        .map(([name, value]) => `--set ${shellWord(`${name}=${value}`)}`)
        .join(" ");
}
