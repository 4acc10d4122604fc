// Each kind of bad input ends in a message at its place and exit status 1.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { counterWith, folderWith, orrery, orreryJson, program, spawn } from "./support.mjs";

const resource = (text) => ["schema.ts", "resources: {", `resources: { ${text},`];
const script = (text) => ["schema.ts", "execute(add);", text];
const shader = (text) => ["add.wgsl", "Result.frames += 1u;", text];

// The edit, the text that the message must point at, and what it must say.
const foundByCheck = {
    "a syntax error": [["schema.ts", "rate: 1,", "rate: 1 +,"], ", time", /expected/],
    "an unknown key": [["schema.ts", "workgroupSize", "workgroupSise"], "workgroupSise", /did you mean `workgroupSize`/],
    "an unknown resource": [["schema.ts", 'resource: "Params"', 'resource: "Param"'], '"Param"', /did you mean `Params`/],
    "an unknown shader": [script("execute(adds);"), "adds", /did you mean `add`/],
    "an unknown override": [script('execute(add, { Reslt: "Result" });'), /Reslt|execute|\{ Reslt/, /did you mean `Result`/],
    "a count that does not fit its stride": [
        resource('Dots: { type: "storage", format: "f32", count: 12, topology: "point-list" }'), /12|count|Dots/, /8/],
    "a grid of no known shape": [
        resource('G: { type: "storage", format: "f32", count: 12, topology: "triangle-list", shadingModel: "scalar-grid" }'),
        /12|count|G:/, /width/],
    "a buffer past the device's limit": [
        resource('Huge: { type: "storage", format: "mat4x4f", count: 4e9 }'), /4e9|count|Huge/, /Huge/],
    "a shader's syntax": [shader("Result.frames += ;"), ";\n    Result.time", /expected/],
    "a shader's unknown name": [shader("Result.frame += 1u;"), "frame ", /did you mean `frames`/],
    "a shader's types": [shader("Result.frames = params.rate;"), /Result.frames|params.rate;/, /f32|u32/],
    "a schema that never ends": [["schema.ts", "const schema", "while (true) {}\nconst schema"], /while|true|\{\}/, /./],
};
const foundByRunning = {
    "a loop that never yields": [script("while (true) { state.rate += 1; }"), /while|true|state|rate|\+=|1;/, /yield/],
    "a loop that dispatches for ever": [script("while (true) { execute(add); }"), /while|true|execute/, /yield/],
    "polling a readback with no yield": [
        script("while (Readback.total < 1) { execute(add); copy(Result, Readback); }"), /./, /yield/],
    "endless recursion": [script("const f = (n) => f(n + 1); f(0);"), /f\(|\(n/, /deep|recurs/],
    "a failed assert": [shader("assert(params.rate < 0.0);"), "assert", /assert/],
};

function expectMistake([edit, place, message], ...words) {
    const sim = counterWith([edit]);
    const { ok, messages } = orreryJson(1, ...words, sim);
    const found = messages.find(({ severity }) => severity === "error");
    assert.equal(ok, false);
    assert.equal(found.file, path.join(sim, edit[0]), found.message);
    const from = fs.readFileSync(found.file, "utf8").split("\n").slice(found.line - 1).join("\n").slice(found.column - 1);
    assert.ok(typeof place === "string" ? from.startsWith(place) : from.search(place) === 0, from);
    assert.match(`${found.message}\n${found.mend}`, message);
}

for (const [name, mistake] of Object.entries(foundByCheck)) {
    test(name, () => expectMistake(mistake, "check"));
}
for (const [name, mistake] of Object.entries(foundByRunning)) {
    test(name, () => expectMistake(mistake, "run", "--frames=3"));
}

test("a message has the place, the line, a caret and the mend", () => {
    const sim = counterWith([script("execute(adds);")]);
    const [place, line, caret, mend] = orrery(1, "run", sim, "--frames=1").stderr.split("\n");
    assert.ok(place.startsWith(`${sim}/schema.ts:15:17: error: `), place);
    assert.deepEqual([line, caret, mend], ["        execute(adds);", `${" ".repeat(16)}^~~~`, "mend: did you mean `add`?"]);
});

test("check reports the errors of the schema and of the shaders together", () => {
    const { messages } = orreryJson(1, "check", counterWith([script("execute(adds);"), shader("nothing();")]));
    assert.deepEqual(messages.map(({ file }) => path.basename(file)), ["schema.ts", "add.wgsl"]);
});

test("missing and empty files are named", () => {
    const sim = counterWith();
    fs.rmSync(`${sim}/add.wgsl`);
    assert.match(orrery(1, "check", sim).stderr, /schema.ts:11:.*add.wgsl[^]*skeleton/);
    assert.match(orrery(1, "check", folderWith({})).stderr, /schema.ts/);
    assert.match(orrery(1, "check", folderWith({ "schema.js": "" })).stderr, /schema.js:1:1: error: .*`schema`/);
});

test("a shader that never ends is given up on", () => {
    const sim = counterWith([shader("while (Result.frames != 1u) { Result.frames += 2u; }")]);
    const { messages } = orreryJson(1, "run", sim, "--frames=1", "--gpu=cpu", "--patience=0.5");
    assert.match(messages[0].message, /never to end/);
});

test("workgroup memory past the device's limit", () => {
    const tile = ["add.wgsl", "@compute", "var<workgroup> tile: array<f32, 50000>;\n@compute"];
    const sim = counterWith([tile, shader("Result.luck = tile[Result.frames];")]);
    assert.match(orrery(1, "check", sim).stderr, /schema.ts:.*`add` needs 200000 bytes of workgroup memory/);
});

test("a picture that never ends is given up on", () => {
    const sim = counterWith([["schema.ts", "shaders: [", 'shaders: [{ id: "sky", type: "render" },']], {
        "sky.wgsl": `@fragment fn fs_main() -> @location(0) vec4f {
            var x = orrery.time;
            for (var i = 0; i < 60000; i++) { x = sin(x + f32(i)); }
            return vec4f(x);
        }`,
    });
    const words = ["run", sim, "--frames=1", "--gpu=cpu", "--patience=1", "--png=/dev/null", "--size=2000x2000"];
    const { stderr } = spawn(1, program, words, { timeout: 30_000 });
    assert.match(stderr, /never to end/);
});
