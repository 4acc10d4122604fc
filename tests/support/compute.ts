// Runs one compute shader as a simulation of its own and returns what it wrote.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROGRAM } from "./places.ts";

export interface Compute {
    // It writes to `out`, an array of `format` that starts at zero.
    code: string;
    format: "f32" | "u32" | "i32" | "atomic<u32>";
    count: number;
    workgroupSize: number | number[];
    workgroupCount: number | number[];
    dispatches?: number; // in each frame
    frames?: number;
    flags?: string[];
}

// The elements of a NumPy file of version 1, whose header's length is at byte 8.
export function readNumPy(path: string): ArrayBuffer {
    const bytes = readFileSync(path);
    return new Uint8Array(bytes.subarray(10 + bytes.readUInt16LE(8))).buffer;
}

export function inScratchFolder<Result>(work: (folder: string) => Result): Result {
    const folder = mkdtempSync(join(tmpdir(), "orrery-"));
    try {
        return work(folder);
    } finally {
        rmSync(folder, { recursive: true });
    }
}

export function writeSimulation(folder: string, compute: Compute): void {
    const { format, count, workgroupSize, workgroupCount } = compute;
    const bindings = [{ resource: "Out", varName: "out", access: "read_write" }];
    writeFileSync(join(folder, "probe.wgsl"), compute.code);
    writeFileSync(join(folder, "schema.ts"), `const schema = {
    name: "probe",
    resources: { Out: ${JSON.stringify({ type: "storage", format, count })} },
    shaders: [${JSON.stringify({ id: "probe", type: "compute", workgroupSize, workgroupCount, bindings })}],
    script: () => { for (const i of range(${compute.dispatches ?? 1})) { execute(probe); } },
};
`);
}

export function runCompute(compute: Compute): ArrayBuffer {
    return inScratchFolder((folder) => {
        const dump = join(folder, "out.npy");
        writeSimulation(folder, compute);
        execFileSync(PROGRAM, ["run", folder, "--frames", String(compute.frames ?? 1), "--dump", `Out=${dump}`, ...(compute.flags ?? [])], { stdio: "pipe", timeout: 120_000 });
        return readNumPy(dump);
    });
}
