// What a resumed run keeps across edits of its schema, restarts and other folders.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { counterWith, folderWith, orrery, orreryJson, program, spawn } from "../cli/support.mjs";
import { randomFrom } from "./support.mjs";

const schema = `const GAIN = 3, SIZE = 0.3, TITLE = "Levle";
const state = { glow: 1, rate: 1, offset: 0 };
const view = { yaw: 10 };

const weights = [1, 2, 3].map((x) => x + Math.floor(Math.random() * 100));
const counter = (step) => { let count = 0; return () => (count += step); };
const tick = counter(2);
let later = () => 0;
const caption = (text) => text + ":";
function round(weight) {
    state.offset = tick() + weight + later();
    view.yaw += 1;
    execute(k);
    copy(Out, R);
    yield;
}
const schema = {
    name: "Edited",
    structs: "struct Pair { a: f32, b: f32 }",
    camera: view,
    resources: {
        Params: { type: "uniform", obj: state },
        Out: { type: "storage", format: "Pair" },
        R: { type: "readback", format: "Pair" },
        Ball: { type: "mesh", shape: "sphere" },
        B: { type: "storage", format: "f32", count: 16, meshRef: "Ball" },
    },
    shaders: [{ id: "k", threads: 1, bindings: [{ resource: "Params" }, { resource: "Out", access: "read_write" }, { resource: "B", access: "read_write" }] }],
    actions: { arm: () => { const by = tick(); later = () => by * 7; }, kick: (() => { let kicks = 0; return () => { state.rate += ++kicks; }; })() },
    presets: { Fast: { rate: 5 } },
    uis: [
        { type: "label", resource: "R", name: "a", label: caption(TITLE) },
        { type: "range", obj: state, name: "rate", min: 0, max: 10 },
    ],
    script: () => { weights.forEach((weight) => { for (const i of range(2)) round(weight * i); }); },
};
`;
const shader = `@compute @workgroup_size(1)
fn main() {
    Out.a += Params.rate * f32(GAIN) + Params.offset;
    Out.b += 1.0;
    write_B(0u, vec3f(0), 0.1, vec4f(1));
    write_B(1u, vec3f(Out.b, 0, 0), 0.3, vec4f(1));
}`;

function edited(...edits) {
    const text = edits.reduce((sofar, [old, replacement]) => {
        assert.ok(sofar.includes(old), old);
        return sofar.replace(old, replacement);
    }, schema);
    return folderWith({ "schema.ts": text, "k.wgsl": shader });
}

const original = edited(), saved = `${folderWith({})}/a.ckpt`;
const before = ["--seed=5", "--set=rate=2", "--action=arm@1", "--action=kick@2"], after = ["--action=kick@6", "--action=restart@9"];
orrery(0, "run", original, "--frames=4", ...before, `--checkpoint=${saved}`);
const unbroken = [8, 12].map((frames) => orreryJson(0, "run", original, `--frames=${frames}`, ...before, ...after.slice(0, frames / 4 - 1)));

function equalsUnbroken(...words) {
    for (const { frames, readback, parameters } of unbroken) {
        const resumed = orreryJson(0, "run", ...words, `--frames=${frames - 4}`, ...after.slice(0, frames / 4 - 1));
        assert.deepEqual([resumed.readback, resumed.parameters["Params.rate"]], [readback, parameters["Params.rate"]]);
    }
}

const harmless = {
    "a label": ['"Levle"', '"Level"'],
    "a function that only labels use": ['text + ":"', "`${text} =`.trim()"],
    "comments, types and line ends": ["function round(weight) {", "// Ünïcode.\r\nfunction round(weight: number): void { /* here */"],
    "the name": ['"Edited"', '"Renamed", description: "More"'],
    "a control's range": ["max: 10", "max: 20, step: 0.5"],
    "a control in front, with a function": ["uis: [", 'uis: [{ type: "button", name: "dim", action: () => { view.yaw = 0; } },'],
    "a parameter of a new control": ["offset: 0 }", "offset: 0, spare: 4 }"],
    "a parameter that no compute shader reads": ["glow: 1", "glow: 2"],
    "presets": ["Fast: { rate: 5 }", "Slow: { rate: 0.5 }, Fast: { rate: 6 }"],
    "an action's code": ["state.rate += ++kicks;", 'console.log("kick"); state.rate += ++kicks;'],
    "the camera": ["yaw: 10", "pitch: 5, yaw: 30"],
    "a finish and a canvas": ["camera: view,", 'post: { bloom: 0.2 }, canvases: [{ id: "side", camera: {} }], width: 64, camera: view,'],
    "a mesh": ['shape: "sphere"', 'shape: "sphere", division: 1'],
    "how a buffer is drawn": ['meshRef: "Ball"', 'meshRef: "Ball", drawCount: 1, visible: true'],
    "resources in front": ["resources: {", 'resources: { Tube: { type: "mesh", shape: "tube" }, More: { type: "storage", format: "f32", count: 12, meshRef: "Tube" },'],
    "a number that nothing computes with": ["SIZE = 0.3", "SIZE = 0.5"],
};

for (const [name, edit] of Object.entries(harmless)) {
    test(`it resumes after an edit of ${name}`, () => equalsUnbroken(edited(edit), `--resume=${saved}`));
}

test("and after any of them together, one checkpoint after another", () => {
    const random = randomFrom(3);
    for (let trial = 0; trial < 4; trial++) {
        const again = `${folderWith({})}/b.ckpt`, edits = Object.values(harmless);
        orrery(0, "run", edited(...edits.filter(() => random(2))), "--frames=0", `--resume=${saved}`, `--checkpoint=${again}`);
        equalsUnbroken(edited(...edits), `--resume=${again}`);
    }
});

test("an edit takes effect where the run has changed nothing", () => {
    const sim = edited(harmless["a label"], harmless["the camera"]), words = ["run", sim, "--frames=1", `--resume=${saved}`];
    assert.match(orrery(0, ...words).stdout, /^Level:/);
    const { parameters } = orreryJson(0, ...words);
    assert.deepEqual([parameters["view.yaw"], parameters["view.pitch"]], [15, 5]);
});

for (const [old, replacement, message] of [
    ["range(2)", "range(3)", /schema.ts:35:\d+: error: .* the code of `script` has changed/],
    ["tick() + weight", "tick() - weight", /schema.ts:11:\d+: error: .* the code of `round` has changed/],
    ["counter(2)", "counter(3)", /`step` was 2, and is now 3/],
    ["[1, 2, 3]", "[1, 2, 3, 4]", /`weights` was an array of 3, and is now an array of 4/],
    ["GAIN = 3", "GAIN = 4", /schema.ts:1:7: error: .* `GAIN` was 3, and is now 4/],
    ["rate: 1,", "rate: 1.5,", /`Params.rate` was 1, and is now 1.5/],
    ["threads: 1", "threads: 2", /`k.threads` was 1, and is now 2/],
    ["camera: view,", "camera: view, clock: { step: 0.5 },", /`clock.step` was absent, and is now 0.5/],
    ["a: f32, b: f32", "b: f32, a: f32", /holds `R` .*struct Pair \{ a: f32, b: f32 \}.* has `R` .*struct Pair \{ b: f32, a: f32 \}/],
    ["count: 16", "count: 24", /holds `B` \(array<f32, 16>.* has `B` \(array<f32, 24>/],
    ["by * 7", "by * 8", /the run holds the function that was at line 29, and its code has changed/],
]) {
    test(`${replacement} for ${old} is refused by name`, () => {
        assert.match(orrery(1, "run", edited([old, replacement]), "--frames=1", `--resume=${saved}`).stderr, message);
    });
}

test("a checkpoint runs with no folder, and is read from a pipe", () => {
    equalsUnbroken(saved);
    const piped = spawn(0, "bash", ["-c", 'cat "$2" | "$0" run "$1" --frames=4 --seed=5 --resume /dev/stdin --action=kick@6 --json', program, original, saved]);
    assert.deepEqual(JSON.parse(piped.stdout).readback, unbroken[0].readback);
    assert.match(orrery(2, "run", saved).stderr, /needs --frames/);
});

test("the last picture of one leg does not fit the camera of the next", () => {
    const out = folderWith({}), run = (frames, name, ...words) => orrery(0, "run", original, `--frames=${frames}`, "--size=96x64", `--png=${out}/${name}.png`, ...words);
    for (const every of [[], ["--png-every=2"]]) {
        run(8, "whole", ...every);
        run(every.length ? 1 : 3, "first", ...every, `--checkpoint=${out}/a`);
        run(every.length ? 7 : 5, "second", ...every, `--resume=${out}/a`);
        const number = every.length ? "-000008" : "";
        assert.ok(fs.readFileSync(`${out}/whole${number}.png`).equals(fs.readFileSync(`${out}/second${number}.png`)));
    }
});

test("a restart after resuming starts from the run's own files", () => {
    const sim = counterWith([["schema.ts", "Readback: {", 'Heat: { type: "storage", format: "f32", count: 2, data: "own.csv" }, Seen: { type: "readback", format: "f32", count: 2 }, Readback: {'],
        ["schema.ts", "execute(add);", "execute(add); copy(Heat, Seen);"]], { "own.csv": "1\n2\n" });
    const out = folderWith({ "start.csv": "7\n8\n", "same.csv": "7\n8\n", "other.csv": "9\n9\n" });
    const restarted = (...words) => orreryJson(0, "run", ...words, "--frames=2", "--action=restart@4", `--series=${out}/s.csv`).readback.Seen;
    orrery(0, "run", sim, "--frames=3", `--checkpoint=${out}/own`);
    orrery(0, "run", sim, "--frames=3", `--load=Heat=${out}/start.csv`, `--checkpoint=${out}/a`);
    fs.rmSync(`${out}/start.csv`);
    orrery(0, "run", sim, "--frames=0", `--resume=${out}/a`, `--checkpoint=${out}/a`);
    assert.deepEqual(restarted(sim, `--resume=${out}/a`), [7, 8]);
    assert.deepEqual(JSON.parse(fs.readFileSync(`${out}/s.csv.json`)).data, { Heat: "start.csv" });
    assert.deepEqual(restarted(sim, `--resume=${out}/a`, `--load=Heat=${out}/same.csv`), [7, 8]);
    assert.match(orrery(1, "run", sim, "--frames=1", `--resume=${out}/a`, `--load=Heat=${out}/other.csv`).stderr, /did not start `Heat` from what .*other.csv/);
    fs.rmSync(sim, { recursive: true });
    assert.deepEqual([restarted(`${out}/a`), restarted(`${out}/own`)], [[7, 8], [1, 2]]);
});
