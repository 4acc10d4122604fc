// What each script in bench/workloads does in a pass, spelt out for the baselines.

export interface Step {
    shader: string;
    /** The storage buffers, from binding 1. Binding 0 is the uniform. */
    buffers: string[];
    workgroups: number;
    /** The value that the script gives the uniform just before this dispatch. */
    source?: number;
}

export interface Workload {
    name: string;
    steps: Step[];
    /** The same steps in the order that suits the GPU best, where that differs. */
    bestOrder?: Step[];
    /** A `yield` makes a second frame of each pass. */
    framesPerPass: number;
    /** Whether the script reads the readback after every pass. */
    reads?: boolean;
    /** Whether floors.cu does the same work. */
    hasFloor?: boolean;
}

export const CELLS = 128 * 128;

function repeat(count: number, steps: (index: number) => Step[]): Step[] {
    return Array.from({ length: count }, (_, index) => steps(index)).flat();
}

function sweep(shader: string, buffers: string[], source?: number): Step {
    return { shader, buffers, workgroups: CELLS / 64, source };
}

function thereAndBack(there?: number, back?: number): Step[] {
    return [sweep("relax", ["A", "B", "Result"], there), sweep("relax", ["B", "A", "Result"], back)];
}

function probe(buffer: string): Step {
    return { shader: "probe", buffers: [buffer, "Result"], workgroups: 1 };
}

const PLATES = 8;
const there = (plate: number): Step => sweep("relax", [`A${plate}`, `B${plate}`]);
const back = (plate: number): Step => sweep("relax", [`B${plate}`, `A${plate}`]);
const probes: Step[] = repeat(PLATES, (plate) => [probe(`A${plate}`)]);

const STAGES: string[] = ["heat", "spread_x", "spread_y", "drift", "cool", "saturate"];
const rounds: Step[] = repeat(10, () => thereAndBack());

export const WORKLOADS: Workload[] = [
    { name: "many-dispatches", steps: repeat(1000, () => thereAndBack()), framesPerPass: 1, hasFloor: true },
    { name: "uniform-per-dispatch", steps: repeat(1000, (i) => thereAndBack(i, 0.5)), framesPerPass: 1, hasFloor: true },
    { name: "readback-rounds", steps: rounds, framesPerPass: 2, hasFloor: true },
    { name: "readback-decides", steps: rounds, framesPerPass: 2, reads: true, hasFloor: true },
    {
        name: "independent-dispatches",
        steps: [...repeat(125, () => repeat(PLATES, (plate) => [there(plate), back(plate)])), ...probes],
        bestOrder: [...repeat(250, (i) => repeat(PLATES, (plate) => [(i % 2 ? back : there)(plate)])), ...probes],
        framesPerPass: 1,
    },
    {
        name: "many-pipelines",
        steps: [...repeat(333, () => STAGES.map((stage, i) => sweep(stage, i % 2 ? ["B", "A"] : ["A", "B"]))), probe("A")],
        framesPerPass: 1,
    },
];
