// What scripts mean, seen from outside: frames, passes, time and program order.
import assert from "node:assert/strict";
import { test } from "node:test";
import { counter, counterWith, orrery } from "./support.mjs";

const SHOW = "copy(Result, Readback);";
const storage = (name) => `${name}: { type: "storage", format: "Tally" },`;

// Each is a script for the counter, whose shader adds `rate` to `total`, and the readback after so many frames.
const cases = {
    "a copy sees only the dispatches before it": { script: `execute(add); ${SHOW} execute(add);`, total: 1 },
    "the later of two copies stays": { script: `execute(add); ${SHOW} execute(add); ${SHOW}`, total: 2 },
    "a copy between buffers happens": {
        script: "execute(add); copy(Result, Spare); execute(add); copy(Spare, Readback);", total: 1 },
    "each dispatch sees the assignments before it": {
        script: `state.rate += 4; execute(add); Params.rate *= 3; execute(add); state.rate -= 1; state.rate /= 2;
            execute(add); ${SHOW}`, total: 5 + 15 + 7 },
    "an assignment outlasts a yield": { script: `state.rate = 9; yield; execute(add); ${SHOW}`, frames: 2, total: 9 },
    "two uniforms share an object": {
        script: `execute(add, { Params: "Twin" }); Params.rate = 9; execute(add, { Params: "Twin" }); ${SHOW}`, total: 10 },
    "arithmetic is JavaScript's": {
        top: "export const BIG = 1e+3;", script: `state.rate = BIG + -7 % 4 + 2 ** 3 ** 2; execute(add); ${SHOW}`, total: 1509 },
    "plain objects, arrays and constants": {
        top: "const plain = { by: 10 }; const N = 1;",
        script: `for (const k of [1, 2]) { N = (N+1); state.rate = k * plain.by + N; execute(add); } ${SHOW}`, total: 12 + 23 },
    "an else with no braces belongs to its if": {
        script: `if (state.rate == 1) { execute(add); } else execute(add); ${SHOW}`, total: 1 },
    "overrides may be held in a constant, and last one dispatch": {
        top: 'const aside = { Result: "Spare" };', script: `execute(add, aside); execute(add); ${SHOW}`, total: 1 },
    "a script reads a copy after a yield, and not before": {
        script: `execute(add); ${SHOW} state.rate = 10 + Readback.total; yield; state.rate += 100 * Readback.total;
            execute(add); ${SHOW}`, frames: 2, total: 111 },
    "a trailing yield adds an idle frame": { script: `execute(add); ${SHOW} yield;`, frames: 4, total: 2 },
    "shaders see time 0 through the first pass": { script: `yield; yield; execute(add); ${SHOW}`, frames: 3, time: 0 },
    "frame k has time k × dt": { script: `execute(add); ${SHOW}`, frames: 3, time: 2 },
};

function folderFor({ top = "", script, frames = 1, ...values }) {
    const expected = Object.entries(values).map(([field, value]) => [`Readback.${field}`, { value }]);
    return counterWith([
        ["schema.ts", "const schema", `${top}\nconst schema`],
        ["schema.ts", "resources: {", `resources: { Twin: { type: "uniform", obj: state }, ${storage("Spare")}`],
        ["schema.ts", counter["schema.ts"].match(/execute[^}]*/)[0], script],
    ], { "expect.json": JSON.stringify({ frames, dt: 1, values: Object.fromEntries(expected) }) });
}

for (const [name, given] of Object.entries(cases)) {
    test(name, () => orrery(0, "test", folderFor(given)));
}

test("skeletons number bindings as the runtime does, within each group", () => {
    const sim = counterWith([["schema.ts", '{ resource: "Result", access', '{ group: 1, resource: "Result", access']]);
    const skeleton = orrery(0, "skeleton", sim).stdout;
    assert.match(skeleton, /@group\(1\) @binding\(0\) var<storage, read_write> Result/);
    orrery(0, "skeleton", sim, "--write");
    assert.equal(orrery(0, "run", sim, "--frames=2").stdout, "Total: 2.00\n");
});

test("a warning does not stop a run", () => {
    const racy = "if (Result.total > 5.0) { workgroupBarrier(); }";
    const { stdout, stderr } = orrery(0, "run", counterWith([["add.wgsl", "Result.frames += 1u;", racy]]), "--frames=1");
    assert.match(stderr, /add.wgsl:4:\d+: warning/);
    assert.equal(stdout, "Total: 1.00\n");
});
