// Heat flow in a cube by a seven-point stencil.
const SIDE = 192;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "stencil",
    resources: {
        Params: { type: "uniform", obj: state },
        Result: { type: "storage", format: "f32", count: SIDE ** 3 },
        Scratch: { type: "storage", format: "f32", count: SIDE ** 3 },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: SIDE ** 3 / 256,
            bindings: [{ resource: "Result", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: [32, 4, 2], workgroupCount: [SIDE / 32, SIDE / 4, SIDE / 2],
            bindings: [
                { resource: "Result", varName: "before" },
                { resource: "Scratch", varName: "after", access: "read_write" },
            ],
        },
    ],
    init: () => {
        execute(prepare);
    },
    script: () => {
        for (const round of range(state.rounds)) {
            execute(advance);
            execute(advance, { Result: "Scratch", Scratch: "Result" });
        }
    },
};
