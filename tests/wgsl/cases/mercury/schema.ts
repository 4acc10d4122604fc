// Mercury's relativistic perihelion advance. Units: AU, years. Body 0 is Newtonian, and body 1 has the 1/c^2 term.
const A0 = 0.38709893, ECC = 0.20563069, GM = 4 * Math.PI ** 2, LIGHT = 63239.7263;
const STEPS = 2000, DT = A0 ** 1.5 / STEPS; // one orbit a frame
const W1 = 1 / (2 - Math.cbrt(2)), W0 = 1 - 2 * W1;
const R0 = A0 * (1 - ECC), V0 = Math.sqrt(GM * (1 + ECC) / R0), ALPHA = 3 * (R0 * V0 / LIGHT) ** 2;
const written = (resource) => ({ resource, access: "read_write" });

const schema: SimulationSchema = {
    structs: `struct Body { x: vec2<f64>, v: vec2<f64> } struct Out { arcsec: array<f64, 2>, energyError: array<f64, 2> }`,
    resources: {
        Bodies: { type: "storage", format: "Body", count: 2 },
        Result: { type: "storage", format: "Out" },
        Readback: { type: "readback", format: "Out" },
    },
    shaders: [{ id: "orbit", threads: 2, bindings: [written("Bodies"), written("Result")] }],
    script: () => { execute("orbit"); copy("Result", "Readback"); },
};
