const W = 640, H = 360; // both even, for the chequerboard
const SWEEPS = 8; // in a frame
const SETTLE = 100; // frames that the averages leave out

const state = { temperature: 2.269, field: 0, gradient: 0, ordered: false };
const sweep = { parity: 0 };
const tally = { frames: 0, spot: [0, 0] };
const forget = () => { tally.frames = 0; };

const schema: SimulationSchema = {
    name: "Ising model",
    description: "A magnet at its critical point, with domains of every size. Press it to turn a patch over.",
    structs: `struct Measures { magnetisation: f32, energy: f32 }`,
    resources: {
        Params: { type: "uniform", obj: state },
        Sweep: { type: "uniform", obj: sweep, types: { parity: "u32" } },
        Tally: { type: "uniform", obj: tally },
        Spins: { type: "storage", format: "i32", width: W, height: H },
        Recent: { type: "storage", format: "f32", width: W, height: H, topology: "triangle-list",
                  shadingModel: "scalar-grid", colorMap: "inferno", range: [-1.15, 1.3] },
        Sums: { type: "storage", format: "atomic<i32>", count: 2 },
        Result: { type: "storage", format: "Measures" },
        Readback: { type: "readback", format: "Measures" },
    },
    shaders: [
        { id: "start", threads: [W, H], bindings: [{ resource: "Params" }, { resource: "Spins", access: "read_write" }] },
        { id: "flip", threads: [W / 2, H], bindings: [
            { resource: "Params" }, { resource: "Sweep" },
            { resource: "Spins", access: "read_write" }, { resource: "Recent", access: "read_write" }] },
        { id: "count", threads: H, bindings: [{ resource: "Spins" }, { resource: "Sums", access: "read_write" }] },
        { id: "average", workgroupCount: 1, bindings: [
            { resource: "Tally" }, { resource: "Sums", access: "read_write" }, { resource: "Result", access: "read_write" }] },
        { id: "turn", threads: [W, H], bindings: [{ resource: "Tally" }, { resource: "Spins", access: "read_write" }] },
    ],
    clock: { step: 1 / 60, maxSteps: 1 },
    init: () => {
        forget();
        execute("start");
    },
    script: () => {
        for (const half of range(2 * SWEEPS)) {
            sweep.parity = half % 2;
            execute("flip");
        }
        tally.frames += 1;
        execute("count");
        execute("average");
        copy("Result", "Readback");
    },
    onPress: (pointer) => {
        tally.spot = pointer.cell;
        execute("turn");
    },
    presets: {
        Critical: { temperature: 2.269, gradient: 0 },
        Quench: { temperature: 1.5, gradient: 0 },
        "Cold to hot": { temperature: 2.4, gradient: 1.6 },
    },
    uis: [
        { type: "range", obj: state, name: "temperature", label: "Temperature", min: 1, max: 4, step: 0.001, onChange: forget },
        { type: "range", obj: state, name: "field", label: "Field", min: -0.1, max: 0.1, step: 0.001, onChange: forget },
        { type: "range", obj: state, name: "gradient", label: "Warmer on the right by", min: 0, max: 1.8, step: 0.1, onChange: forget },
        { type: "checkbox", obj: state, name: "ordered", label: "Start with all spins up", reset: true },
        { type: "button", label: "Start again", action: "restart" },
        { type: "label", resource: "Readback", name: "magnetisation", label: "Mean |magnetisation|", decimalPlaces: 4 },
        { type: "label", resource: "Readback", name: "energy", label: "Mean bond energy of a spin", decimalPlaces: 4 },
    ],
};
