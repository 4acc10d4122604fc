// D2Q9 streaming and collision on a periodic grid, with short loops over local arrays.
const SIDE = 1024;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "lattice-boltzmann-2d",
    resources: {
        Params: { type: "uniform", obj: state },
        Result: { type: "storage", format: "f32", count: 9 * SIDE * SIDE },
        Scratch: { type: "storage", format: "f32", count: 9 * SIDE * SIDE },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: 9 * SIDE * SIDE / 256,
            bindings: [{ resource: "Result", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: [64, 4], workgroupCount: [SIDE / 64, SIDE / 4],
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
