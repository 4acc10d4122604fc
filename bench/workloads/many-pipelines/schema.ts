// 2,000 small dispatches a frame, each with another shader than the last and each needing its result.
const CELLS = 128 * 128;
const state = { source: 1.0 };
const field = { type: "storage", format: "f32", count: CELLS };

const sweep = (id: string, from: string, to: string) => ({
    id, type: "compute", workgroupSize: 64, workgroupCount: CELLS / 64,
    bindings: [
        { resource: "Params", varName: "params" },
        { resource: from, varName: "before" },
        { resource: to, varName: "after", access: "read_write" },
    ],
});

const schema: SimulationSchema = {
    name: "many-pipelines",
    structs: `struct Probe { centre: f32 }`,
    resources: {
        Params: { type: "uniform", obj: state },
        A: field,
        B: field,
        Result: { type: "storage", format: "f32", count: 1 },
        Readback: { type: "readback", format: "Probe" },
    },
    shaders: [
        sweep("heat", "A", "B"),
        sweep("spread_x", "B", "A"),
        sweep("spread_y", "A", "B"),
        sweep("drift", "B", "A"),
        sweep("cool", "A", "B"),
        sweep("saturate", "B", "A"),
        {
            id: "probe", type: "compute", workgroupSize: 1, workgroupCount: 1,
            bindings: [
                { resource: "Params", varName: "params" },
                { resource: "A", varName: "before" },
                { resource: "Result", varName: "total", access: "read_write" },
            ],
        },
    ],
    script: () => {
        for (const i of range(333)) {
            execute(heat);
            execute(spread_x);
            execute(spread_y);
            execute(drift);
            execute(cool);
            execute(saturate);
        }
        execute(probe);
        copy(Result, Readback);
    },
};
