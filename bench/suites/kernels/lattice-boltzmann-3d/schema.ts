// D3Q19 streaming and collision on a periodic grid, with the directions in local arrays.
const SIDE = 80;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "lattice-boltzmann-3d",
    resources: {
        Params: { type: "uniform", obj: state },
        Result: { type: "storage", format: "f32", count: 19 * SIDE ** 3 },
        Scratch: { type: "storage", format: "f32", count: 19 * SIDE ** 3 },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: 19 * SIDE ** 3 / 256,
            bindings: [{ resource: "Result", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: 128, workgroupCount: SIDE ** 3 / 128,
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
