// golden.ckpt was saved from this very file. Neither may change: see "Keeping checkpoints readable" in docs/formats.md.
const N = 8;
const state = { gain: 3, bias: 0, time: 0 };
const trail = [];
let passes = 0;
function counter() {
    let count = 0;
    return () => ++count;
}
const tick = counter();

const schema = {
    name: "Golden",
    structs: `struct Report { sum: u32, paint: u32, time: f32 }`,
    clock: { step: 0.25 },
    resources: {
        Params: { type: "uniform", obj: state, types: { gain: "u32", bias: "u32" } },
        Cells: { type: "storage", format: "u32", count: N, history: 2 },
        Paint: { type: "texture", format: "r32uint", width: N, height: 1, history: 1 },
        Result: { type: "storage", format: "Report" },
        Readback: { type: "readback", format: "Report" },
    },
    shaders: [{
        id: "stir", threads: 1,
        bindings: [
            { resource: "Params", varName: "params" },
            { resource: "Cells", varName: "cells", access: "read_write" },
            { resource: "Cells", varName: "last", age: 1 },
            { resource: "Cells", varName: "older", age: 2 },
            { resource: "Paint", varName: "paint", access: "write" },
            { resource: "Paint", varName: "painted", age: 1 },
            { resource: "Result", varName: "result", access: "read_write" },
        ],
    }],
    init: () => { state.bias = 1; },
    actions: { boost: () => { state.gain += trail.length; } },
    onPress: (pointer) => { trail.push(Math.floor(pointer.x * 100)); },
    script: () => {
        passes++;
        for (let outer = 0; outer < 3; outer++) {
            for (const inner of [2, 5]) {
                let left = 2;
                while (left-- > 0) {
                    swap(Cells);
                    swap(Paint);
                    execute(stir);
                    copy(Result, Readback);
                    yield;
                    trail.push(Readback.sum % 7);
                    state.bias = tick() + passes * outer * inner + trail[trail.length >> 1] + Math.floor(Math.random() * 1000);
                }
            }
        }
    },
};
