// Numbers up here are constants in the shaders too.
const SIDE = 48;
const BEADS = SIDE * SIDE;

// Shaders read these as `Params`, and the controls below change them.
const state = { stiffness: 60, damping: 0.1 };

const schema: SimulationSchema = {
    name: "Ripples",
    description: "A sheet of beads, each tied to its four neighbours by springs.",
    structs: `
        struct Bead { height: f32, speed: f32 }
        struct Probe { centre: f32 }`,
    resources: {
        Params: { type: "uniform", obj: state },
        Beads: { type: "storage", format: "Bead", width: SIDE, height: SIDE, history: 1 },
        Ball: { type: "mesh", shape: "sphere" },
        Balls: { type: "storage", format: "f32", count: BEADS * 8, meshRef: "Ball" },
        Result: { type: "storage", format: "Probe" },
        Readback: { type: "readback", format: "Probe" },
    },
    shaders: [
        { id: "pluck", threads: [SIDE, SIDE], bindings: [{ resource: "Beads", access: "read_write" }] },
        { id: "ripple", threads: [SIDE, SIDE], bindings: [
            { resource: "Params" }, { resource: "Beads", age: 1 }, { resource: "Beads", access: "read_write" },
            { resource: "Balls", access: "read_write" }, { resource: "Result", access: "read_write" }] },
    ],
    clock: { step: 1 / 60 },
    camera: { distance: 66, pitch: 32, yaw: 25, target: [0, -5, 0] },
    init: () => { execute("pluck"); },
    script: () => {
        swap("Beads");
        execute("ripple");
        copy("Result", "Readback");
    },
    uis: [
        { type: "range", obj: state, name: "stiffness", label: "Stiffness", min: 5, max: 300, step: 1 },
        { type: "range", obj: state, name: "damping", label: "Damping", min: 0, max: 2, step: 0.01 },
        { type: "button", label: "Pluck again", action: "restart" },
        { type: "label", resource: "Readback", name: "centre", label: "Height at the centre", decimalPlaces: 3 },
    ],
};
