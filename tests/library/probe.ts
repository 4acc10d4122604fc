// What the library's tests share.
import assert from "node:assert/strict";
import { runCompute } from "../support/compute.ts";

export interface Probe {
    count: number; // of invocations
    // Expressions, each evaluated in turn by invocation `i` after `setup`.
    columns: string[];
    setup?: string;
    declarations?: string;
    workgroupSize?: number[];
    flags?: string[];
}

function evaluate(probe: Probe, format: "f32" | "u32" | "i32"): ArrayBuffer {
    const { count, columns, workgroupSize = [Math.min(count, 64)], flags } = probe;
    const lanes = workgroupSize.reduce((product, size) => product * size);
    const code = `${probe.declarations ?? ""}
@compute @workgroup_size(${workgroupSize.join(", ")})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let i = group.x * ${lanes}u + lane;
    ${probe.setup ?? ""}
    ${columns.map((column, index) => `out[${index * count}u + i] = ${format}(${column});`).join("\n    ")}
}`;
    return runCompute({ code, format, count: count * columns.length, workgroupSize, workgroupCount: count / lanes, flags });
}

// A list of every invocation's value for each column.
export function tabulate(format: "f32" | "u32" | "i32", probe: Probe): number[][] {
    const values = new { f32: Float32Array, u32: Uint32Array, i32: Int32Array }[format](evaluate(probe, format));
    return probe.columns.map((_, index) => [...values.subarray(index * probe.count, (index + 1) * probe.count)]);
}

export function assertNear(actual: number, expected: number, tolerance: number, what: string): void {
    assert.ok(Math.abs(actual - expected) <= tolerance, `${what}: ${actual} is not within ${tolerance} of ${expected}`);
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]): number => sum(values) / values.length;

export function correlation(a: number[], b: number[]): number {
    const [centredA, centredB] = [a, b].map((values) => {
        const centre = mean(values);
        return values.map((value) => value - centre);
    });
    const product = (x: number[], y: number[]): number => sum(x.map((value, i) => value * y[i]));
    return product(centredA, centredB) / Math.sqrt(product(centredA, centredA) * product(centredB, centredB));
}
