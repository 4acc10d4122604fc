// The square of a matrix, in tiles of workgroup memory.
const SIDE = 1024;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "matrix-product",
    resources: {
        Params: { type: "uniform", obj: state },
        Input: { type: "storage", format: "f32", count: SIDE * SIDE },
        Result: { type: "storage", format: "f32", count: SIDE * SIDE },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: SIDE * SIDE / 256,
            bindings: [{ resource: "Input", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: [16, 16], workgroupCount: [SIDE / 16, SIDE / 16],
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
