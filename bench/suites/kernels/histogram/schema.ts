// A histogram of 256 bins, gathered in workgroup memory that starts at zero.
const COUNT = 8388608;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "histogram",
    resources: {
        Params: { type: "uniform", obj: state },
        Input: { type: "storage", format: "u32", count: COUNT },
        Result: { type: "storage", format: "atomic<u32>", count: 256 },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: COUNT / 256,
            bindings: [{ resource: "Input", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: 256, workgroupCount: COUNT / 4096,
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
