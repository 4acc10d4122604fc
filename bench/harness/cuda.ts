// Programs that show what the hardware can do without WebGPU.
import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { adapterName, BUILD, runProgram } from "./orrery.ts";

let compiling: Promise<string | undefined> | undefined;

async function compile(): Promise<string | undefined> {
    if (!adapterName().includes("NVIDIA") || spawnSync("nvcc", ["--version"]).status !== 0) {
        return undefined;
    }
    const program = join(BUILD, "bench", "floors");
    await promisify(execFile)("nvcc", ["-O2", "-arch=native", "-o", program, join(import.meta.dirname, "floors.cu")]);
    return program;
}

/** floors.cu, compiled once, or nothing unless Orrery runs on an NVIDIA GPU and nvcc is on the path. */
export function cudaFloors(): Promise<string | undefined> {
    return (compiling ??= compile());
}

/** The seconds that a copy within the device takes to read and write this many bytes in all. */
export async function timeCudaCopy(bytes: number): Promise<number | null> {
    const program = await cudaFloors();
    return program === undefined ? null : Number(runProgram(program, ["copy", Math.round(bytes / 2)]));
}
