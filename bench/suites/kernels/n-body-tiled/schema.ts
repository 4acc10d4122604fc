// Gravity between all pairs, a tile of workgroup memory at a time.
const BODIES = 16384;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "n-body-tiled",
    resources: {
        Params: { type: "uniform", obj: state },
        Input: { type: "storage", format: "vec4<f32>", count: BODIES },
        Result: { type: "storage", format: "vec4<f32>", count: BODIES },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: BODIES / 256,
            bindings: [{ resource: "Input", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: 128, workgroupCount: BODIES / 128,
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
