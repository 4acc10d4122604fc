// Checkpoints as releases wrote them. If this fails, users' checkpoints no longer open: see "Keeping checkpoints readable" in
// docs/formats.md. Each unbroken.json holds what release 0.1.0 gave for the whole run.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { orreryJson } from "../cli/support.mjs";

const stored = `${import.meta.dirname}/stored`;

for (const file of fs.globSync("*/*.ckpt", { cwd: stored })) {
    test(`${file} resumes`, () => {
        const folder = `${stored}/${file.split("/")[0]}`, frame = Number(file.match(/frame-(\d+)/)[1]);
        const unbroken = JSON.parse(fs.readFileSync(`${folder}/unbroken.json`, "utf8"));
        const constants = unbroken.options.filter((option) => /^--set=[A-Z]/.test(option));
        const cues = unbroken.cues.filter((cue) => Number(cue.split("@")[1]) >= frame);
        const resumed = orreryJson(0, "run", folder, `--frames=${unbroken.frames - frame}`, `--resume=${stored}/${file}`, ...constants, ...cues);
        assert.deepEqual(resumed.readback, unbroken.readback);
        assert.deepEqual({ ...resumed.parameters, ...unbroken.parameters }, resumed.parameters);
    });
}
