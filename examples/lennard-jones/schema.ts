const SIDE = 20; // atoms along an edge of the first lattice; at least 10, for a box of three cells
const ATOMS = SIDE ** 3;
const CUTOFF = 3;
const DT = 0.01;
const STEPS = 10; // in a frame
const SETTLE = 25; // frames that the averages leave out
const THINNEST = 0.03;
const MOST_CELLS = Math.ceil(ATOMS / THINNEST / CUTOFF ** 3);

// Units make an atom's mass and diameter, the depth of the well and Boltzmann's constant 1.
const state = { density: 0.08, temperature: 0.55, friction: 0.6 };
const tally = { frames: 0 };
const forget = () => { tally.frames = 0; };

const schema: SimulationSchema = {
    name: "Lennard-Jones fluid",
    description: "A cold vapour of argon condenses into drops. Warm it, and they boil away.",
    structs: `
        struct Atom { place: vec3f, energy: f32, velocity: vec3f, virial: f32 }
        struct Link { place: vec3f, next: u32 }
        struct Measures { energy: f32, pressure: f32, temperature: f32 }`,
    resources: {
        Params: { type: "uniform", obj: state },
        Tally: { type: "uniform", obj: tally },
        Atoms: { type: "storage", format: "Atom", count: ATOMS },
        Heads: { type: "storage", format: "atomic<u32>", count: MOST_CELLS },
        Firsts: { type: "storage", format: "u32", count: MOST_CELLS }, // the same, and quicker to read
        Links: { type: "storage", format: "Link", count: ATOMS + 1 },
        Ball: { type: "mesh", shape: "sphere" },
        Balls: { type: "storage", format: "f32", count: ATOMS * 8, meshRef: "Ball" },
        Edges: { type: "storage", format: "f32", count: 12 * 12, topology: "line-list" },
        Result: { type: "storage", format: "Measures" },
        Readback: { type: "readback", format: "Measures" },
    },
    shaders: [
        { id: "arrange", threads: ATOMS, bindings: [{ resource: "Params" }, { resource: "Atoms", access: "read_write" }] },
        { id: "drift", threads: ATOMS, bindings: [
            { resource: "Params" }, ...["Atoms", "Heads", "Links"].map((resource) => ({ resource, access: "read_write" }))] },
        { id: "kick", threads: ATOMS, bindings: [
            { resource: "Params" }, { resource: "Firsts" }, { resource: "Links" }, { resource: "Atoms", access: "read_write" }] },
        { id: "measure", workgroupCount: 1, bindings: [
            { resource: "Params" }, { resource: "Tally" }, { resource: "Atoms" }, { resource: "Result", access: "read_write" }] },
        { id: "show", threads: ATOMS, bindings: [
            { resource: "Params" }, { resource: "Camera" }, { resource: "Atoms" },
            ...["Balls", "Edges"].map((resource) => ({ resource, access: "read_write" }))] },
    ],
    clock: { step: 1 / 60, maxSteps: 1 },
    init: () => {
        forget();
        execute("arrange");
    },
    script: () => {
        for (const _ of range(STEPS)) {
            clear("Heads");
            execute("drift");
            copy("Heads", "Firsts");
            execute("kick");
        }
        tally.frames += 1;
        execute("measure");
        execute("show");
        copy("Result", "Readback");
    },
    camera: { distance: 1.85, yaw: 28, pitch: 14, fov: 52, orbit: 4, target: [0, -0.07, 0] },
    background: "#070a16",
    post: { bloom: 0.3, bloomThreshold: 0.6, vignette: 0.4, toneMap: "neutral" },
    presets: {
        Drops: { density: 0.08, temperature: 0.55 },
        Gas: { density: 0.05, temperature: 1.5 },
        Liquid: { density: 0.776, temperature: 0.85 },
    },
    uis: [
        { type: "range", obj: state, name: "temperature", label: "Temperature", min: 0.1, max: 2, step: 0.01, onChange: forget },
        { type: "range", obj: state, name: "density", label: "Density", min: THINNEST, max: 1, step: 0.001, reset: true },
        { type: "range", obj: state, name: "friction", label: "Coupling to the heat bath", min: 0, max: 5, step: 0.1 },
        { type: "button", label: "Start again", action: "restart" },
        { type: "label", resource: "Readback", name: "energy", label: "Potential energy of an atom", decimalPlaces: 3 },
        { type: "label", resource: "Readback", name: "pressure", label: "Pressure", decimalPlaces: 3 },
        { type: "label", resource: "Readback", name: "temperature", label: "Measured temperature", decimalPlaces: 3 },
    ],
};
