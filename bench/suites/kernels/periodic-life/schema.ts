// The Game of Life on a torus whose size is a uniform, wrapped with signed %.
const SIDE = 1536;
const state = { side: SIDE, rounds: 1 };

const schema: SimulationSchema = {
    name: "periodic-life",
    resources: {
        Params: { type: "uniform", obj: state },
        Result: { type: "storage", format: "u32", count: SIDE * SIDE },
        Scratch: { type: "storage", format: "u32", count: SIDE * SIDE },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: SIDE * SIDE / 256,
            bindings: [{ resource: "Result", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: [16, 16], workgroupCount: [SIDE / 16, SIDE / 16],
            bindings: [
                { resource: "Result", varName: "before" },
                { resource: "Scratch", varName: "after", access: "read_write" },
                { resource: "Params", varName: "params" },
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
