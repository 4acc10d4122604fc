// `threads: n` runs exactly n invocations, whatever the workgroup's size, and barriers still work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { orrery } from "../cli/support.mjs";
import { randomFrom } from "../data/support.mjs";
import { kernelFolder, outOf } from "./kernel.mjs";

const COUNT = 256;
const list = (value) => Array.from({ length: COUNT }, (_, i) => value(i));
const sumTo = (end, value) => list((i) => (i < end ? value(i) : 0)).reduce((a, b) => a + b);
const inputs = "@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u";
const ofGroup = (i, n, value) => sumTo(n, (j) => (j >> 5 === i >> 5 ? value(j) : 0));

// Each is the body of a kernel of N invocations in workgroups of 32, and element i of what it leaves.
const kernels = {
    "no guard": ["atomicAdd(&Out[id.x], 1);", (i, n) => Number(i < n)],
    "a sum with no guard": ["atomicAdd(&Out[id.x], workgroup_sum(1) + workgroup_min(i32(id.x) + 1));", (i, n) => (i < n ? ofGroup(i, n, () => 1) + (i & ~31) + 1 : 0)],
    "a sum after a return": [
        "if (id.x >= N || id.x % 3 == 0) { return; } let sum = workgroup_sum(i32(id.x)); atomicAdd(&Out[id.x], sum);",
        (i, n) => (i < n && i % 3 ? ofGroup(i, n, (j) => (j % 3 ? j : 0)) : 0),
    ],
    "a tree of one's own in a helper, after a return": [
        "if (id.x >= N) { return; } tile[lane] = 2; let sum = tree(lane); if (lane == 0) { atomicAdd(&Out[0], sum); }",
        (i, n) => (i ? 0 : 2 * n),
    ],
    "a loop that only some leave by a return": [
        "for (var k = 0u; k < 4; k++) { if (lane % 4 < k) { return; } atomicAdd(&Out[id.x], workgroup_sum(1)); }",
        (i, n) => (i < n ? sumTo((i % 4) + 1, (k) => ofGroup(i, n, (j) => Number(j % 4 >= k))) : 0),
    ],
    "a loop that the whole workgroup may have left": [
        `if (id.x >= 32) { return; }
        loop { if (lane == 0) { tile[0] += 1; } if (workgroupUniformLoad(&tile[0]) == 3) { break; } } atomicAdd(&Out[id.x], 3);`,
        (i, n) => (i < Math.min(n, 32) ? 3 : 0),
    ],
    "a guard of one's own, and help from the spare ones": [
        `if (id.x < N) { atomicAdd(&bins[id.x % 32], 1); } workgroupBarrier();
        atomicAdd(&Out[31 - lane], atomicLoad(&bins[31 - lane])); atomicAdd(&Out[32 + lane], 1);`,
        (i, n) => [sumTo(n, (j) => Number(j % 32 === i)), Math.ceil(n / 32)][i >> 5] ?? 0,
    ],
    "tiles that all help to load, and no guard": [
        `var sum = 0; for (var first = 0u; first < 64; first += 32) { tile[lane] = In[first + lane] + 1; workgroupBarrier();
        for (var j = 0; j < 32; j++) { sum += tile[j]; } workgroupBarrier(); } atomicAdd(&Out[id.x], sum);`,
        (i, n) => (i < n ? 64 : 0),
    ],
    "bins that all help to empty, and no guard": [
        `atomicAdd(&bins[id.x * 7 % 64], 1); workgroupBarrier();
        for (var bin = lane; bin < 64; bin += 32) { atomicAdd(&Out[bin], atomicLoad(&bins[bin])); }`,
        (i, n) => sumTo(n, (j) => Number((j * 7) % 64 === i)),
    ],
    "subgroups and no guard": ["let here = subgroupAdd(1); if (subgroupElect()) { atomicAdd(&Out[0], here); }", (i, n) => (i ? 0 : n)],
};

const shaderOf = (body) => `var<workgroup> tile: array<i32, 32>; var<workgroup> bins: array<atomic<i32>, 64>;
    fn tree(lane: u32) -> i32 {
        for (var s = 16u; s > 0; s /= 2) { workgroupBarrier(); if (lane < s) { tile[lane] += tile[lane + s]; } }
        return tile[0];
    }
    @workgroup_size(32) fn main(${inputs}) { ${body} }`;
const keys = { format: "atomic<i32>", count: COUNT, resources: { In: 'type: "storage", format: "i32", count: 64' } };

for (const [name, [body, expected]] of Object.entries(kernels)) {
    test(name, () => {
        const random = randomFrom(name.length);
        const declared = kernelFolder(shaderOf(body), { ...keys, top: "const N = 1;", size: "threads: N" });
        for (const n of [5 + random(27), 65 + random(30), 128]) {
            assert.deepEqual(outOf(declared, `--set=N=${n}`), list((i) => expected(i, n)), `${n} threads`);
        }
        const given = kernelFolder(shaderOf(body), { ...keys, top: "const N = 77;", size: "threads: 200", script: 'execute("k", { threads: N });' });
        assert.deepEqual(outOf(given), list((i) => expected(i, 77)), "given to execute");
        assert.equal(orrery(0, "check", "--no-device", "--browser", declared).stderr, "");
    });
}

test("each axis is exact, also when the dispatch is folded or a script gives its size", () => {
    const code = `@workgroup_size(4, 2, 3) fn main(${inputs}) {
        atomicAdd(&Out[0], 1); atomicMax(&Out[1], id.x); atomicMax(&Out[2], id.y); atomicMax(&Out[3], id.z); }`;
    const run = (size, script) => outOf(kernelFolder(code, { format: "atomic<u32>", count: 4, size, script }));
    assert.deepEqual(run("threads: [5, 3, 7]"), [105, 4, 2, 6]);
    assert.deepEqual(run("threads: 9"), [9, 8, 0, 0]);
    assert.deepEqual(run("threads: 300001"), [300001, 300000, 0, 0]);
    assert.deepEqual(run("threads: 9", 'execute("k", { threads: [2, 5] }); execute("k"); execute("k", { threads: 0 });'), [19, 8, 4, 0]);
    assert.deepEqual(run("threads: 9", 'execute("k", { workgroupCount: 3 });'), [72, 11, 1, 2]);
});

test("a barrier that only some invocations can come to is refused", () => {
    for (const body of ["if (id.x < 9) { Out[0] = workgroup_sum(1.0); }", "helper(id.x);"]) {
        const code = `fn helper(i: u32) { if (i > 3) { return; } workgroupBarrier(); } fn main(${inputs}) { ${body} }`;
        assert.match(orrery(1, "check", "--no-device", kernelFolder(code)).stderr, /only some invocations/);
    }
});
