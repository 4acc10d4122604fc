import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { counterWith, orrery, orreryJson, scratch } from "./support.mjs";

// More dispatches than the profiler has room for at once, and one of each other kind of task.
const busy = counterWith(
    [
        ["schema.ts", "shaders: [", 'width: 16, height: 16,\nshaders: [{ id: "wash", type: "render" },'],
        ["schema.ts", "execute(add);", "clear(Result); for (const i of range(700)) execute(add); execute(add, { workgroupCount: [70000, 0, 1] });"],
    ],
    { "wash.wgsl": "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(1.0); }" },
);
const calls = ({ timings }) => Object.fromEntries(timings.map((timing) => [`${timing.kind} ${timing.name}`, timing.calls]));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

test("every task is counted once, in the table and in the trace", () => {
    const file = path.join(scratch, "trace.json");
    const result = orreryJson(0, "profile", busy, "--frames", 5, "--trace", file);
    assert.deepEqual(calls(result), {
        "compute add": 3505,
        "clear Result": 5,
        "copy Result to Readback": 5,
        "render wash": 5,
        "drawing main-canvas": 5,
    });
    assert.ok(Math.abs(sum(result.timings.map((timing) => timing.share)) - 1) < 1e-9);
    assert.ok(result.gpuSeconds > 0 && result.gpuSeconds <= result.timedSeconds);

    const events = JSON.parse(fs.readFileSync(file, "utf8")).traceEvents;
    const track = (name) => events.filter((event) => event.ph === "X" && event.tid === events.find((other) => other.args.name === name).tid);
    for (const slices of [track("GPU"), track("Host, recording")]) {
        assert.equal(slices.filter((slice) => slice.name === "add").length, 3505);
        assert.deepEqual(slices.filter((slice) => slice.name === "wash").map((slice) => slice.args.frame), [0, 1, 2, 3, 4]);
        assert.ok(slices.slice(1).every((slice, i) => slice.dur >= 0 && slice.ts > slices[i].ts + slices[i].dur - 1e-4));
    }
    const microseconds = sum(track("GPU").map((slice) => slice.dur));
    assert.ok(Math.abs(microseconds / 1e6 / result.gpuSeconds - 1) < 0.05);
});

test("the table says what the timestamps add, and nothing is drawn for nothing", () => {
    const { stdout } = orrery(0, "profile", counterWith(), "--frames", 4);
    assert.match(stdout, /\n +4 .* compute +add\n/);
    assert.match(stdout, /With timestamps it takes/);
    assert.doesNotMatch(stdout, /drawing/);
    assert.equal(calls(orreryJson(0, "profile", busy, "--frames", 1, "--no-draw"))["render wash"], undefined);
    assert.deepEqual(orreryJson(0, "profile", counterWith(), "--frames", 0).timings, []);
});

test("a run that fails leaves no trace file", () => {
    const file = path.join(scratch, "none.json");
    const result = orreryJson(1, "profile", counterWith([["schema.ts", "execute(add);", 'throw "no";']]), "--trace", file);
    assert.equal(result.ok, false);
    assert.deepEqual(fs.readdirSync(scratch).filter((name) => /none|\.part/.test(name)), []);
    assert.match(orrery(1, "profile", busy, "--trace", path.join(scratch, "no", "such.json")).stderr, /cannot write/);
});
