import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { checkAgree, secondsPerFrame } from "../../bench/harness/measure.ts";

const main = join(import.meta.dirname, "../../bench/main.ts");
const stretch = (frames, seconds, centre) => ({ frames, seconds, readback: { Readback: { centre } } });

test("a time is the median over the repeats, without the warm-up", () => {
    assert.equal(secondsPerFrame([stretch(1, 100), stretch(5, 4), stretch(9, 40), stretch(13, 8)]), 2);
});

test("wrong, missing and incomparable answers are refused", () => {
    const right = [stretch(1, 0, 2), stretch(2, 0, 3)];
    checkAgree("run", [stretch(2, 0, 3.000001)], right);
    assert.throws(() => checkAgree("run", [stretch(2, 0, 3.1)], right), /centre is 3.1/);
    assert.throws(() => checkAgree("run", [stretch(2, 0, "NaN")], right), /centre is NaN/);
    assert.throws(() => checkAgree("run", [{ frames: 2, readback: {} }], right), /undefined/);
    assert.throws(() => checkAgree("run", [stretch(3, 0, 3)], right), /no frame/);
});

test("an unknown suite is answered with the choices", () => {
    const run = spawnSync(process.execPath, [main, "nope"], { encoding: "utf8" });
    assert.equal(run.status, 2);
    assert.match(run.stderr, /dispatch/);
});

test("large buffers reach the disk and come back whole", (t) => {
    const folder = mkdtempSync(join(tmpdir(), "orrery-bench-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const run = spawnSync(process.execPath, [main, "--quick", "--json", join(folder, "results.json"), "data"], { encoding: "utf8" });
    assert.equal(run.status, 0, run.stderr);
    assert.match(run.stdout, /\| resume \|/);
});

test("Orrery and both baselines agree on every dispatch workload", (t) => {
    const folder = mkdtempSync(join(tmpdir(), "orrery-bench-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const json = join(folder, "results.json");
    const run = spawnSync(process.execPath, [main, "--quick", "--json", json, "dispatch"], { encoding: "utf8" });
    assert.equal(run.status, 0, run.stderr);
    assert.match(run.stdout, /\| many-dispatches \|/);
    assert.equal(JSON.parse(readFileSync(json, "utf8")).suites.dispatch[0].rows.length, 6);
});
