import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { counterWith, folderWith, orrery, orreryJson, scratch } from "./support.mjs";

// `spoil` runs `statement` in frame 2, between hundreds of harmless dispatches. `nan` and `inf` come from a uniform,
// so that no compiler can fold them.
function spoiling(resource, statement, { structs = "", access = "read_write", header = "" } = {}) {
    return folderWith({
        "schema.ts": `const state = { nan: 0x7fc00000, inf: 0x7f800000, big: 1 };
const schema = {
    structs: \`${structs}\`,
    resources: {
        Params: { type: "uniform", obj: state, types: { nan: "u32", inf: "u32" } },
        Idle: { type: "storage", format: "f32" },
        Data: ${resource},
    },
    shaders: [
        { id: "idle", threads: 1, bindings: [{ resource: "Idle", access: "read_write" }] },
        { id: "spoil", threads: 1, bindings: [{ resource: "Params" }, { resource: "Data", access: "${access}" }] },
    ],
    script: () => {
        for (const i of range(300)) { execute(idle); }
        if (orrery.step >= 2) { execute(spoil); }
    },
};`,
        "idle.wgsl": "@compute @workgroup_size(1) fn main() { Idle += 1.0; }",
        "spoil.wgsl": `${header}@compute @workgroup_size(1) fn main() {
    let nan = bitcast<f32>(Params.nan);
    let inf = bitcast<f32>(Params.inf);
    ${statement}
}`,
    });
}

const found = (sim, ...words) => orreryJson(1, "run", sim, "--frames", 5, "--find-nan", ...words).messages.find((m) => m.severity === "error");
const CELL = "struct Cell { kind: u32, flow: vec3f, turn: mat2x2f, marks: array<i32, 2> }";
const GRID = '{ type: "storage", format: "Cell", width: 100, height: 90 }';

test("a readback that is not finite fails the run, which still gives valid JSON", () => {
    const result = orreryJson(1, "run", counterWith(), "--frames", 2, "--set", "rate=-3e38");
    assert.equal(result.ok, false);
    assert.equal(result.readback.Readback.total, "-Infinity");
    assert.equal(result.messages[0].message, "`Readback.total` is -Infinity");
    assert.equal(result.messages[0].line, 8);
});

test("so does a dumped array, which is still written", () => {
    const sim = spoiling(GRID, "Data[8999].turn[1].x = nan;", { structs: CELL });
    const file = path.join(scratch, "spoilt.npy");
    const { stderr } = orrery(1, "run", sim, "--frames", 3, "--dump", `Data=${file}`);
    assert.match(stderr, /schema\.ts:7:\d+: error: there is NaN in `Data\[8999\]\.turn\[1\]\.x`, the cell at x 99, y 89/);
    assert.ok(fs.statSync(file).size > 9000 * 40);
    orrery(0, "run", sim, "--frames", 2, "--dump", `Data=${file}`);
});

test("--find-nan names the frame, dispatch, line, field and cell", () => {
    const message = found(spoiling(GRID, "Data[7000].flow.x = nan; Data[205].flow.z = -inf;", { structs: CELL }));
    assert.equal(
        message.message,
        "in frame 2, dispatch 900 of the run, `spoil` wrote -Infinity in `Data[205].flow.z`, the cell at x 5, y 2 " +
            "(the first of 2 that are not finite)",
    );
    assert.equal(message.line, 15);
});

test("integers and padding are not floats", () => {
    const integers = "Data[3].kind = Params.nan; Data[4].marks[1] = -1; Data[5].flow = vec3f(3.4e38);";
    orrery(0, "run", spoiling(GRID, integers, { structs: CELL }), "--frames", 3, "--find-nan");
    const throughPadding = (word) =>
        counterWith([
            ["schema.ts", "total: f32, frames: u32, time: f32, luck: f32, pair: vec2f", "first: f32, rest: vec3f"],
            ["schema.ts", 'format: "Tally", count: 1', 'format: "atomic<u32>", count: 8'],
            ["schema.ts", 'name: "total"', 'name: "first"'],
        ], { "add.wgsl": `@compute @workgroup_size(1) fn main() { ${word.map((w) => `atomicStore(&Result[${w}], bitcast<u32>(-1i));`).join(" ")} }` });
    orrery(0, "run", throughPadding([1, 2, 3, 7]), "--frames", 2, "--find-nan");
    assert.equal(found(throughPadding([1, 6])).message, "in frame 0, the copy from `Result` made NaN in `Readback.rest.z`");
});

test("textures and halves are scanned", () => {
    const store = (format, depth, at) =>
        spoiling(`{ type: "texture", format: "${format}", width: 5, height: 4${depth} }`, `textureStore(Data, ${at}, vec4f(0.0, inf, 0.0, 0.0));`, {
            access: "write",
        });
    assert.match(found(store("rgba16float", "", "vec2(3, 2)")).message, /Infinity in `Data`, channel g of the texel at x 3, y 2$/);
    assert.match(found(store("rg32float", ", depth: 3", "vec3(4, 1, 2)")).message, /channel g of the texel at x 4, y 1, z 2$/);
    const halves = spoiling('{ type: "storage", format: "f16", count: 10 }', "Data[4] = 65504.0h; Data[7] = f16(-inf);", { header: "enable f16;\n" });
    assert.match(found(halves).message, /-Infinity in `Data\[7\]`$/);
});

test("a uniform that is not finite is named as the cause", () => {
    const sim = spoiling('{ type: "storage", format: "f32", count: 4 }', "Data[1] = Params.big;");
    fs.writeFileSync(path.join(sim, "schema.ts"), fs.readFileSync(path.join(sim, "schema.ts"), "utf8").replace("execute(spoil)", "state.big = 0 / 0; $&"));
    assert.match(found(sim).message, /NaN in `Data\[1\]`, having been given NaN in `Params.big`/);
});

test("scanning changes no result", () => {
    const lucky = counterWith([["add.wgsl", "Result.frames += 1u;", "Result.luck += random();"]]);
    assert.deepEqual(orreryJson(0, "run", lucky, "--frames", 9, "--find-nan"), orreryJson(0, "run", lucky, "--frames", 9));
});
