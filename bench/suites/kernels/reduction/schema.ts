// Partial sums of a long array, by a tree in workgroup memory.
const COUNT = 8388608;
const state = { rounds: 1 };

const schema: SimulationSchema = {
    name: "reduction",
    resources: {
        Params: { type: "uniform", obj: state },
        Input: { type: "storage", format: "f32", count: COUNT },
        Result: { type: "storage", format: "f32", count: COUNT / 1024 },
    },
    shaders: [
        {
            id: "prepare", type: "compute", workgroupSize: 256, workgroupCount: COUNT / 256,
            bindings: [{ resource: "Input", varName: "initial", access: "read_write" }],
        },
        {
            id: "advance", type: "compute", workgroupSize: 256, workgroupCount: COUNT / 1024,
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
