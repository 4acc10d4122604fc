// Several programs in one shader, a workgroup to each.
import type { Compute } from "../support/compute.ts";
import { generate } from "./generate.ts";
import { TooLong, interpret } from "./interpret.ts";
import { printExpression, printProgram, printStructs } from "./print.ts";
import { type Program, I32, LANES, U32, arrayOf, construct, indexed, leaves, literal, named } from "./tree.ts";

export interface Batch {
    programs: Program[];
    expected: number[]; // for each lane of each program
}

// The programs of `count` seeds from `first` on, less any that run too long.
export function makeBatch(first: number, count: number): Batch {
    const batch: Batch = { programs: [], expected: [] };
    for (let seed = first; seed < first + count; seed++) {
        const program = generate(seed);
        try {
            batch.expected.push(...interpret(program));
            batch.programs.push(program);
        } catch (error) {
            if (!(error instanceof TooLong)) throw error;
        }
    }
    return batch;
}

function callEntry({ functions, inputs }: Program): string {
    const columns = inputs[0].map((_, index) => construct(arrayOf(I32, LANES), inputs.map((row) => literal(I32, row[index]))));
    return `note(${functions[functions.length - 1].name}(${columns.map((column) => `${printExpression(column)}[lane]`).join(", ")}));`;
}

function noteNeighbour({ shared }: Program): string {
    const element = indexed(named(arrayOf(shared.element, LANES), shared.name), named(U32, "neighbour"));
    return leaves(element).map((leaf) => `note(u32(${printExpression(leaf)}));`).join(" ");
}

// The last workgroups along `axis` run the programs, so `idle` more before them change nothing.
export function batchCompute({ programs }: Batch, axis: number = 0, idle: number = 0): Compute {
    const each = (write: (program: Program) => string): string =>
        programs.map((program, index) => `if (program == ${index}u) { ${write(program)} }`).join("\n    ");
    const code = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
${printStructs()}
var<private> trace: u32;
var<private> lane: u32;

fn note(value: u32) -> u32 {
    trace = trace * 1664525u + value + 1u;
    return value;
}

${programs.map(printProgram).join("\n\n")}

@compute @workgroup_size(${LANES})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) index: u32) {
    let program = groups[${axis}] - 1u - group[${axis}];
    if (program >= ${programs.length}u) { return; }
    lane = index;
    ${each(callEntry)}
    workgroupBarrier();
    let neighbour = (lane + 1u) % ${LANES}u;
    ${each(noteNeighbour)}
    out[program * ${LANES}u + lane] += trace;
}
`;
    const workgroupCount = [1, 1, 1].with(axis, programs.length + idle);
    return { code, format: "u32", count: programs.length * LANES, workgroupSize: LANES, workgroupCount };
}

export function wrongSeeds({ programs, expected }: Batch, bytes: ArrayBuffer): number[] {
    const actual = new Uint32Array(bytes);
    const isWrong = (index: number): boolean => expected.some((value, at) => Math.floor(at / LANES) === index && value !== actual[at]);
    return programs.filter((_, index) => isWrong(index)).map((program) => program.seed);
}
