// Programs that show what the hardware can do without WebGPU.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { adapterName, BUILD, runProgram } from "./orrery.ts";

/** The compiled program, or nothing unless Orrery runs on an NVIDIA GPU and nvcc is on the path. */
export function cudaProgram(source: string): string | undefined {
    if (!adapterName().includes("NVIDIA") || spawnSync("nvcc", ["--version"]).status !== 0) {
        return undefined;
    }
    const program = join(BUILD, "bench", `${basename(dirname(source))}-${basename(source, ".cu")}`);
    if ((statSync(program, { throwIfNoEntry: false })?.mtimeMs ?? 0) < statSync(source).mtimeMs) {
        runProgram("nvcc", ["-O2", "-arch=native", "-o", program, source]);
    }
    return program;
}
