// Its results depend on a constant, the seed, a data file and a slider, and its camera is left to the pointer.
const GAIN = 1;
const state = { level: 100, gravity: 9.81 };

const schema: SimulationSchema = {
    name: "Wave",
    description: "A description that is long enough to take several lines of a phone's panel, and so to push the controls down if it may.",
    width: 160,
    height: 120,
    structs: `struct Figures { mix: f32, sum: f32, wave: f32, flat: f32, huge: f32 }`,
    resources: {
        Params: { type: "uniform", obj: state },
        Offset: { type: "storage", format: "f32", count: 1, data: "offset.csv" },
        Result: { type: "storage", format: "Figures" },
        Readback: { type: "readback", format: "Figures" },
        Ball: { type: "mesh", shape: "sphere" },
        Balls: { type: "storage", format: "f32", count: 2 * 8, meshRef: "Ball" },
    },
    shaders: [{ id: "swing", threads: 1, bindings: [{ resource: "Params" }, { resource: "Offset" },
        { resource: "Result", access: "read_write" }, { resource: "Balls", access: "read_write" }] }],
    clock: { step: 1 / 60 },
    script: () => {
        execute("swing");
        copy("Result", "Readback");
    },
    presets: { Moon: { gravity: 1.62 } },
    uis: [
        { type: "range", obj: state, name: "level", label: "Level", min: 0, max: 100000, step: 1 },
        { type: "range", obj: state, name: "gravity", label: "Gravity", min: 0, max: 30, step: 0.01 },
        { type: "label", resource: "Readback", name: "wave", label: "Wave", decimalPlaces: 3 },
        { type: "label", resource: "Readback", name: "mix", label: "Mix", decimalPlaces: 2 },
        { type: "label", resource: "Readback", name: "sum", label: "First offset" },
    ],
};
