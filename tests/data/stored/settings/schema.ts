// The checkpoints beside this file were saved from it. Neither may change: see "Keeping checkpoints readable" in docs/formats.md.
// No script, and something of each kind that the schema's reader lists.
const SIDE = 3;
const state = { gain: 2, shift: [1, 2], time: 0 };
const look = { shown: true, kicks: 0 };
const schema = {
    name: "Settings",
    structs: `struct Body { place: vec3f, id: u32, @size(24) tags: array<vec2u, 2> }`,
    clock: { step: 0.5, speed: 1 },
    camera: { yaw: 10, orbit: 20 },
    post: { bloom: 0 },
    canvases: [{ id: "side", width: 32, height: 16, camera: { distance: 4 } }],
    resources: {
        Params: { type: "uniform", obj: state, types: { gain: "u32" } },
        Grid: { type: "storage", format: "u32", width: SIDE, height: 2, history: 1 },
        Paint: { type: "texture", format: "rgba8unorm", width: 2, height: 1 },
        Bodies: { type: "storage", format: "Body", count: 2 },
        Places: { type: "storage", format: "vec3f", count: 2, data: "places.csv" },
        Ball: { type: "mesh", shape: "sphere" },
        Balls: { type: "storage", format: "f32", count: 8, meshRef: "Ball", visible: true },
        Smooth: { type: "sampler" },
        Seen: { type: "readback", format: "Body", count: 2 },
    },
    shaders: [{
        id: "stir", threads: 1,
        bindings: [
            { resource: "Params" },
            { resource: "Grid", access: "read_write" },
            { resource: "Grid", varName: "last", age: 1 },
            { resource: "Paint", access: "write" },
            { resource: "Bodies", access: "read_write" },
            { resource: "Places" },
        ],
    }],
    init: () => { state.shift[1] += 1; },
    onPress: (pointer) => { state.gain += Math.floor(pointer.x * 10); },
    actions: { kick: () => { state.gain += ++look.kicks; }, look: () => { copy(Bodies, Seen); } },
    presets: { Strong: { gain: 9 } },
    uis: [
        { type: "range", obj: state, name: "gain", min: 0, max: 100, step: 1, onChange: () => { look.kicks += 2; } },
        { type: "checkbox", obj: look, name: "shown" },
        { type: "button", name: "halve", action: () => { state.gain >>= 1; } },
        { type: "label", resource: "Seen", name: "[1].id", label: "Id" },
    ],
};
