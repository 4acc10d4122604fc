// Random walks on a square lattice, each until it leaves a disc.
const WALKERS = 524288;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "monte-carlo",
    resources: {
        Params: { type: "uniform", obj: state },
        Input: { type: "storage", format: "u32", count: WALKERS },
        Result: { type: "storage", format: "u32", count: WALKERS },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: WALKERS / 256,
            bindings: [{ resource: "Input", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: 64, workgroupCount: WALKERS / 64,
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
