// What a stranger's simulation might do to hang a run or exhaust the machine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { counterWith, orrery, orreryJson } from "./support.mjs";

const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join("");
const above = (text) => ["schema.ts", "const schema", `${text}\nconst schema`];
const key = (text) => ["schema.ts", "resources: {", `${text}, resources: {`];
const resource = (text) => ["schema.ts", "resources: {", `resources: { ${text},`];
const script = (text) => ["schema.ts", "execute(add);", text];
const shader = (functions, statement) => [["add.wgsl", "@compute", `${functions}\n@compute`], ["add.wgsl", "Result.frames += 1u;", statement]];
const calls = (depth, body) => `${times(depth, (i) => `fn call${i}(x: f32) -> f32 { ${body(`call${i + 1}`)} }\n`)}
    fn call${depth}(x: f32) -> f32 { return x + 1.0; }`;

const refusedByCheck = {
    "a long schema": [[above(`const list = [${"1,".repeat(1e6)}];`)], /limit of 250000 words/],
    "a long shader": [shader("", "Result.total += 1.0;".repeat(1e5)), /limit of 250000 words/],
    "an object that grows for ever": [[above("const all = {}; for (let i = 0; ; i++) all[i] = i;")], /more than 64 MiB/],
    "large readbacks": [[resource(times(3, (i) => `R${i}: { type: "readback", format: "f32", count: 6e6 },`).slice(0, -1))], /`R2`.* 64 MiB/],
    "calls that double": [shader(calls(40, (next) => `return ${next}(x) + ${next}(-x);`), "Result.luck = call0(1.0);"), /1000000 operations/],
    "a long chain of calls": [shader(calls(2000, (next) => `return ${next}(x);`), "Result.luck = call0(1.0);"), /1000000 operations/],
    "a huge variable": [shader("var<private> all: array<f32, 4000000>;", "all[Result.frames] = 1.0;"), /256 KiB/],
    "a huge temporary": [shader("", "Result.luck = array<f32, 4000000>()[Result.frames];"), /256 KiB/],
};
const refusedByRunning = {
    "a clock that races": [[key("clock: { step: 0.01, speed: 1e12 }")], /limit of 1000000 steps/],
    "time that overflows": [[key("clock: { speed: 1e308 }")], /`speed` of 1e\+308/, "--dt=100"],
    "more resources than the machine has memory": [
        [resource(times(4000, (i) => `R${i}: { type: "storage", format: "f32", count: 3e7, history: 7 },`).slice(0, -1))],
        /three quarters of this machine's memory/, "--gpu=cpu"],
};

for (const [name, [edits, message]] of Object.entries(refusedByCheck)) {
    test(name, () => assert.match(orrery(1, "check", counterWith(edits), "--no-device").stderr, message));
}
for (const [name, [edits, message, ...words]] of Object.entries(refusedByRunning)) {
    test(name, () => assert.match(orrery(1, "run", counterWith(edits), "--frames=2", ...words).stderr, message));
}

test("loops within called loops are not all unrolled", () => {
    const loops = calls(8, (next) => `var sum = x; for (var i = 0; i < 5; i++) { sum = ${next}(sum); if (i == i32(params.rate)) { break; } } return sum;`);
    const { readback } = orreryJson(0, "run", counterWith(shader(loops, "Result.luck = call0(0.0);")), "--frames=1", "--patience=60");
    assert.equal(readback.Readback.luck, 2 ** 8);
});

test("a script may bind more combinations than bind groups are kept", () => {
    const edits = [
        resource(times(200, (i) => `S${i}: { type: "storage", format: "f32" },`).slice(0, -1)),
        ["schema.ts", "bindings: [", 'bindings: [{ resource: "S0" }, { resource: "S1" },'],
        script("for (const i of range(10000)) execute(add, { S0: `S${i % 100}`, S1: `S${100 + Math.floor(i / 100)}` });"),
        ["add.wgsl", "+= params.rate", "+= params.rate + S0 + S1"],
    ];
    assert.equal(orreryJson(0, "run", counterWith(edits), "--frames=1").readback.Readback.total, 10000);
});

test("a value that holds its parts many times over is not gone through", () => {
    const edits = [
        above("const look = { size: 1 };"),
        ["schema.ts", "uis: [", 'uis: [{ type: "range", obj: look, name: "size", min: 0, max: 1 },'],
        script(`for (const i of range(8)) look.size = Array(100).fill(i ? look.size : "x".repeat(1000));
            console.log(...Array(1e5).fill(look.size));`),
    ];
    const { stdout, stderr } = orrery(0, "run", counterWith(edits), "--frames=1", "--json");
    assert.equal(JSON.parse(stdout).parameters["look.size"], null);
    assert.ok(stdout.length + stderr.length < 10000);
});
