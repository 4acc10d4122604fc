// Heat on a tube whose ends are held at zero, in the short form: no bindings, guards or index arithmetic.
const AROUND = 50, ALONG = 21, SWEEPS = 40;
const state = { rate: 0.2 };

const schema: SimulationSchema = {
    structs: `struct Measures { peak: f32, warm: atomic<u32> }`,
    resources: {
        Params: { type: "uniform", obj: state },
        T: { type: "storage", format: "f32", width: AROUND, height: ALONG, history: 1, edges: ["wrap", "zero"] },
        Result: { type: "storage", format: "Measures" },
        Readback: { type: "readback", format: "Measures" },
    },
    shaders: [{ id: "start", over: "T" }, { id: "spread", over: "T" }, { id: "measure", over: "T" }],
    init: () => { execute("start"); },
    script: () => {
        for (const _ of range(SWEEPS)) {
            swap("T");
            execute("spread");
        }
        execute("measure");
        copy("Result", "Readback");
    },
};
