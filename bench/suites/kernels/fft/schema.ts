// Radix-2 Fourier transforms of rows of 512 complex numbers, in workgroup memory.
const ROWS = 8192;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "fft",
    resources: {
        Params: { type: "uniform", obj: state },
        Input: { type: "storage", format: "f32", count: ROWS * 1024 },
        Result: { type: "storage", format: "f32", count: ROWS * 1024 },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: ROWS * 1024 / 256,
            bindings: [{ resource: "Input", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: 256, workgroupCount: ROWS,
            bindings: [
                { resource: "Input", varName: "before" },
                { resource: "Result", varName: "after", access: "read_write" },
            ],
        },
    ],
    init: () => {
        execute(prepare);
    },
    script: () => {
        for (const round of range(state.rounds)) {
            execute(advance);
        }
    },
};
