// Springs relax towards a target. The shader declares everything in its own words.
const state = { target: 2.0, relaxRate: 0.5, time: 0.0 };
const N = 100;

const schema: SimulationSchema = {
    name: "Relaxation",
    structs: `
        struct Spring { pos: vec3<f32>, vel: vec3<f32>, };
        struct Summary { last: f32, visits: u32, };`,
    resources: {
        Params: { type: "uniform", obj: state },
        Springs: { type: "storage", format: "Spring", count: N },
        Result: { type: "storage", format: "Summary", count: 1 },
        Readback: { type: "readback", format: "Summary" },
    },
    shaders: [{
        id: "relax",
        type: "compute",
        workgroupSize: 64,
        workgroupCount: (N + 63) / 64,
        bindings: [
            { resource: "Params" },
            { resource: "Springs", varName: "self", access: "read_write" },
            { resource: "Result" },
        ],
    }],
    script: () => {
        execute(relax);
        copy(Result, Readback);
    },
};
