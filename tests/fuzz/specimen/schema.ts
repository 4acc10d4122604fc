// Holds one of each thing that a checkpoint saves and that a panel can change.
const state = { time: 0, rate: 1, on: true, mode: 0, spot: [0, 0], nested: { a: 1, list: [1, 2, 3, 4, 5] }, count: 3 };
const post = { bloom: 0.5 };
const camera = { yaw: 10, distance: 4 };
const clock = { step: 0.01, speed: 1 };
const memory = { text: "é", items: [1, , [2]], round: Math.round };
let presses = 0;

function counter() {
    let count = 0;
    return () => ++count;
}
const next = counter();

const schema = {
    structs: `struct Totals { sum: f32, hits: u32, centre: vec3f, bins: array<i32, 3> }`,
    resources: {
        Params: { type: "uniform", obj: state, types: { count: "u32" } },
        Heat: { type: "storage", format: "f32", width: 4, height: 3, history: 1, topology: "triangle-list",
                shadingModel: "scalar-grid", canvasId: "plot", colorBar: true, range: [0, 1] },
        Ball: { type: "mesh", shape: "sphere" },
        Balls: { type: "storage", format: "f32", count: 16, meshRef: "Ball", drawCount: 2 },
        Haze: { type: "texture", format: "rgba16float", width: 3, height: 2 },
        Result: { type: "storage", format: "Totals" },
        Other: { type: "storage", format: "Totals" },
        Readback: { type: "readback", format: "Totals" },
    },
    shaders: [{ id: "add", threads: 1, bindings: [{ resource: "Params" }, { resource: "Result", access: "read_write" }] }],
    clock, camera, post,
    canvases: [{ id: "plot", width: 20, height: 10 }],
    init: () => { execute(add); },
    script: () => {
        const held = [add, Result, Readback.centre, Params.nested, Readback, orrery, execute, console];
        for (const i of range(2)) {
            for (const key in state.nested) {
                memory[key] = `${memory.text}${i}`.slice(-9);
                [1, 2].forEach((x) => {
                    state.rate = x * Math.random() + next() + held[2].x;
                    held[6](held[0], { Result: "Other" });
                    copy(held[1], Readback);
                    yield;
                    held[7].log(memory, held[4].bins[1], held[3].list, held[5].time);
                });
            }
            swap(Heat);
        }
    },
    actions: { kick: () => { clear(Haze); memory.items.push(memory.round(Readback.sum)); } },
    onPress: (pointer) => { state.spot = [pointer.x, pointer.y]; presses++; },
    presets: { Fast: { rate: 3, "post.bloom": 1, spot: [1, 2] } },
    uis: [
        { type: "range", obj: state, name: "rate", min: 0, max: 9, onChange: (value) => { memory.rate = value; } },
        { type: "range", obj: post, name: "bloom", min: 0, max: 2 },
        { type: "select", obj: state, name: "mode", options: [{ value: 0, text: "Off" }, { value: 1, text: "On" }] },
        { type: "checkbox", obj: state, name: "on" },
        { type: "button", action: "kick" },
        { type: "label", resource: "Readback", name: "centre", decimalPlaces: 2 },
    ],
};
