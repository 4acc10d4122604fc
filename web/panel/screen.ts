// Spells the state on screen, which the core describes, in the forms that let another run start from it.
import type { ScreenState, SimulationState } from "./protocol.ts";

const isLine = (value: unknown): value is string => typeof value === "string" && !/\p{Cc}/u.test(value);
const areLines = (value: unknown): value is string[] => Array.isArray(value) && value.every(isLine);

/** For one that comes from a link or from storage. Null if it is anything else. */
export function asScreenState(value: unknown): ScreenState | null {
    const { preset, seed, constants, settings }: Record<string, unknown> = Object(value);
    const isSeed = typeof seed === "number" && seed === seed >>> 0;
    return isSeed && (preset === null || isLine(preset)) && areLines(constants) && areLines(settings)
        ? { preset, seed, constants, settings }
        : null;
}

/** For a simulation that was loaded with its constants. */
export function restoringCommands({ preset, seed, settings }: ScreenState): string[] {
    const presets = preset === null ? [] : [`preset ${preset}`];
    return ["defaults", `seed ${seed}`, ...presets, ...settings.map((each) => `set ${each}`)];
}

function shellWord(word: string): string {
    return /^[\w.,/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** For `orrery run` or `orrery export`. The seed is always there, so that it is never empty. */
export function asOptions({ preset, seed, constants, settings }: ScreenState, loads: string[] = []): string {
    const words = [
        ...(preset === null ? [] : ["--preset", preset]),
        ...["--seed", String(seed)],
        ...[...constants, ...settings].flatMap((setting) => ["--set", setting]),
        ...loads.flatMap((load) => ["--load", load]),
    ];
    return words.map(shellWord).join(" ");
}

/** An entry for `presets`, under a name that is free. What a preset cannot hold follows in a comment. */
export function asPreset({ screen, presetValues }: SimulationState, taken: string[] = []): string {
    let name = "My preset";
    for (let number = 2; taken.includes(name); number++) {
        name = `My preset ${number}`;
    }
    const values = Object.entries(presetValues).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
    const poses = screen.settings.filter((setting) => !(setting.split("=")[0] in presetValues));
    const rest = asOptions({ ...screen, preset: null, settings: poses }).replaceAll("*/", "*''/");
    const comment = screen.seed || screen.constants.length || poses.length ? ` /* with ${rest} */` : "";
    return `"${name}": { ${values.join(", ")} },${comment}`;
}
