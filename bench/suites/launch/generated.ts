// Simulations of any size, whose one result is a hash that depends on every line of them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Shape {
    /** Each has a buffer, a uniform and a slider of its own. */
    shaders: number;
    /** In each shader. */
    functions: number;
    /** In the script. */
    statements: number;
}

export interface Generated {
    codes: string[];
    /** `Readback.hash` after one frame. */
    hash: number;
}

const PRIME: number = 16777619;

function list(count: number, item: (index: number) => string): string {
    return Array.from({ length: count }, (_, index) => item(index)).join("\n");
}

function shaderCode(functions: number, salt: number): string {
    return `struct Knob { amount: f32 }
struct Digest { hash: u32 }
@group(0) @binding(0) var<uniform> knob: Knob;
@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> Result: Digest;
${list(functions, (i) => `fn stir${i}(x: u32) -> u32 {\n    let y = (x ^ ${salt + i}u) * ${PRIME}u;\n    return y ^ (y >> 15u);\n}`)}
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    var x = lane + u32(knob.amount);
${list(functions, (i) => `    x = stir${i}(x);`)}
    cells[lane] = x;
    if (lane == 0u) { Result.hash = Result.hash * 3u + x; }
}
`;
}

function schemaText({ shaders, statements }: Shape): string {
    const bindings = (i: number): string =>
        `{ resource: "Knob${i}", varName: "knob" }, { resource: "Cells${i}", varName: "cells", access: "read_write" }`;
    return `${list(shaders, (i) => `const state${i} = { amount: 0 };`)}
const schema = {
    name: "generated",
    structs: "struct Digest { hash: u32 }",
    resources: {
${list(shaders, (i) => `Knob${i}: { type: "uniform", obj: state${i} }, Cells${i}: { type: "storage", format: "u32", count: 64 },`)}
        Result: { type: "storage", format: "Digest", count: 1 },
        Readback: { type: "readback", format: "Digest" },
    },
    shaders: [
${list(shaders, (i) => `{ id: "step${i}", type: "compute", workgroupSize: 64, workgroupCount: 1, bindings: [${bindings(i)}, { resource: "Result", access: "read_write" }] },`)}
    ],
    uis: [
${list(shaders, (i) => `{ type: "range", obj: state${i}, name: "amount", label: "Amount ${i}", min: 0, max: 1000, step: 1 },`)}
    ],
    script: () => {
${list(statements, (i) => `const term${i} = (state0.amount * 7 + ${i}) % 997; if (term${i} >= 0) { state0.amount = term${i}; }`)}
${list(shaders, (i) => `execute(step${i});`)}
        copy(Result, Readback);
    },
};
`;
}

/** Shaders with a new salt are new to the driver's cache. */
export function generate(folder: string, shape: Shape, salt: number): Generated {
    writeFileSync(join(folder, "schema.ts"), schemaText(shape));
    let [amount, hash] = [0, 0];
    for (let i = 0; i < shape.statements; i++) {
        amount = (amount * 7 + i) % 997;
    }
    const codes = Array.from({ length: shape.shaders }, (_, shader) => {
        let x = shader === 0 ? amount : 0;
        for (let i = 0; i < shape.functions; i++) {
            x = Math.imul(x ^ (salt + shader + i), PRIME);
            x ^= x >>> 15;
        }
        hash = (Math.imul(hash, 3) + x) >>> 0;
        return shaderCode(shape.functions, salt + shader);
    });
    codes.forEach((code, i) => writeFileSync(join(folder, `step${i}.wgsl`), code));
    return { codes, hash };
}
