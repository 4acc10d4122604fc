// Checkpoints as releases wrote them. If this fails, users' checkpoints no longer open: see "Keeping checkpoints readable" in
// docs/formats.md. Each unbroken.json holds what release 0.1.0 gave for the whole run.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { folderWith, orrery, orreryJson } from "../cli/support.mjs";
import { python } from "./support.mjs";

const stored = `${import.meta.dirname}/stored`;
const unbrokenIn = (folder) => JSON.parse(fs.readFileSync(`${folder}/unbroken.json`, "utf8"));

// Runs from that frame to the end.
function finishes(folder, frame, ...words) {
    const unbroken = unbrokenIn(folder), cues = unbroken.cues.filter((cue) => Number(cue.split("@")[1]) >= frame);
    const resumed = orreryJson(0, "run", ...words, `--frames=${unbroken.frames - frame}`, ...cues);
    assert.deepEqual(resumed.readback, unbroken.readback);
    assert.deepEqual({ ...resumed.parameters, ...unbroken.parameters }, resumed.parameters);
}

for (const name of fs.globSync("*/*.ckpt", { cwd: stored })) {
    const file = `${stored}/${name}`, folder = `${stored}/${name.split("/")[0]}`, frame = Number(name.match(/frame-(\d+)/)[1]);
    test(`${name} resumes, also once it is saved in today's format`, () => {
        const again = `${folderWith({})}/again.ckpt`;
        finishes(folder, frame, folder, `--resume=${file}`);
        orrery(0, "run", folder, "--frames=0", `--resume=${file}`, `--checkpoint=${again}`);
        finishes(folder, frame, again);
    });
}

test("a script can be saved at any of its pauses", () => {
    for (const folder of ["callbacks", "expressions", "statements"].map((name) => `${stored}/${name}`)) {
        const { frames, options } = unbrokenIn(folder), file = `${folderWith({})}/a.ckpt`, legs = Math.min(frames - 1, 25);
        orrery(0, "run", folder, "--frames=0", ...options, `--checkpoint=${file}`);
        for (let leg = 0; leg < legs; leg++) {
            orrery(0, "run", file, "--frames=1", `--checkpoint=${file}`);
        }
        finishes(folder, legs, file);
    }
});

test("arrays of each format are read with no folder", () => {
    const out = folderWith({}), names = ["Grid", "Paint", "Bodies", "Places"];
    const dumps = (tag) => names.map((name) => `--dump=${name}=${out}/${tag}-${name}.npy`);
    const file = (format) => `${stored}/settings/format-${format}-frame-5.ckpt`;
    orrery(0, "run", `${stored}/settings`, "--frames=0", `--resume=${file(1)}`, ...dumps("run"));
    for (const format of [1, 2]) {
        orrery(0, "checkpoint", file(format), ...dumps(format));
        orrery(0, "checkpoint", file(format), "--age=1", `--dump=Grid=${out}/${format}-older.npy`);
        const listed = orreryJson(0, "checkpoint", file(format));
        assert.deepEqual([listed.format, listed.origin.frame, listed.arrays.map(({ name }) => name)], [format, 5, [...names, "Balls"]]);
    }
    python(out, `
for name in ${JSON.stringify(names)}: same(np.load(f"2-{name}.npy"), np.load(f"run-{name}.npy"))
same(np.load("1-Places.npy"), [[1, 2, 3], [4, 5, 6]], "f4")
same(np.load("1-Paint.npy"), [[[0, 0, 0, 0], [255, 0, 255, 0]]], "u1")
same(np.load("1-Grid.npy").reshape(2, 4), np.load("run-Grid.npy"))
same(np.load("1-older.npy").reshape(2, 4), np.load("2-older.npy"))
assert (np.load("2-older.npy") < np.load("2-Grid.npy")).all()
same(np.load("1-Bodies.npy").view("<u4").reshape(2, -1)[:, 3], np.load("run-Bodies.npy")["id"])`);
    assert.match(orrery(1, "checkpoint", file(2), "--dump=Gird=g.npy").stderr, /no array `Gird`; it has `Grid`, /);
    assert.match(orrery(1, "run", file(1), "--frames=1").stderr, /format 1 holds no sources/);
});
