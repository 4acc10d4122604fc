// Orrery, through its C API and through its command line.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import type { Plan, Stretch } from "./measure.ts";

export const ROOT: string = resolve(import.meta.dirname, "../..");
export const BUILD: string = resolve(ROOT, process.env.ORRERY_BUILD ?? "build");

// As it was before Dawn's set-up could change it.
const environment: NodeJS.ProcessEnv = { ...process.env };

/** Its standard output. Throws if it fails. */
export function runProgram(path: string, args: (string | number)[]): string {
    return execFileSync(path, args.map(String), { encoding: "utf8", env: environment, stdio: "pipe" });
}

/** Runs a program that takes a plan and prints stretches as bench/runner.c does. */
export function timeProgram(path: string, args: (string | number)[]): Stretch[] {
    return runProgram(path, args)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
}

function settingArgs(settings: Record<string, string | number>): string[] {
    return Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
}

export function timeApi(folder: string, plan: Plan, settings: Record<string, string | number> = {}): Stretch[] {
    const planArgs = ["--warmup", plan.warmup, "--frames", plan.frames, "--repeats", plan.repeats];
    return timeProgram(join(BUILD, "bench", "runner"), [folder, ...planArgs, ...settingArgs(settings)]);
}

/** One whole `orrery run`, from launch to exit. */
export function timeCommand(folder: string, frames: number, settings: Record<string, string | number> = {}): Stretch {
    const args = ["run", folder, "--frames", frames, "--json", ...settingArgs(settings)];
    const start = performance.now();
    const output = runProgram(join(BUILD, "orrery"), args);
    return { frames, seconds: (performance.now() - start) / 1000, readback: JSON.parse(output).readback };
}

/** The warm-up as one command, then all the repeats as another, less what the first took to launch and close. */
export function timeCommands(folder: string, plan: Plan, settings: Record<string, string | number> = {}): Stretch[] {
    const short = timeCommand(folder, plan.warmup, settings);
    if (plan.repeats === 0) {
        return [short];
    }
    const long = timeCommand(folder, plan.warmup + plan.repeats * plan.frames, settings);
    // Opening a device sometimes takes twice as long as usual.
    const launch = Math.min(short.seconds, timeCommand(folder, plan.warmup, settings).seconds);
    return [short, { ...long, seconds: long.seconds - launch }];
}

let best: { name: string; driver: string; cpu: boolean } | undefined;

function bestAdapter(): NonNullable<typeof best> {
    return (best ??= JSON.parse(runProgram(join(BUILD, "orrery"), ["info", "--json"])).devices[0]);
}

export function adapterName(): string {
    return `${bestAdapter().name} (${bestAdapter().driver})`;
}

export function isOnCpu(): boolean {
    return bestAdapter().cpu;
}
