// Darts thrown at a quarter circle, in a long loop of fixed length.
const THROWERS = 262144;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "monte-carlo-darts",
    resources: {
        Params: { type: "uniform", obj: state },
        Input: { type: "storage", format: "u32", count: THROWERS },
        Result: { type: "storage", format: "u32", count: THROWERS },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: THROWERS / 256,
            bindings: [{ resource: "Input", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: 64, workgroupCount: THROWERS / 64,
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
