// Drives the built program on simulations written into a scratch folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { PNG } from "pngjs";
import { BUILD, PROGRAM, ROOT } from "../support/places.ts";

export { ROOT as root, BUILD as build, PROGRAM as program };

export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "orrery tést "));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/** Runs a program in the scratch folder, and fails unless it ends with that status. */
export function spawn(status, file, words, options = {}) {
    const result = spawnSync(file, words, { cwd: scratch, encoding: "utf8", timeout: 300_000, ...options });
    assert.equal(result.status, status, `${words.join(" ")}: ${result.signal ?? ""}\n${result.stdout}${result.stderr}`);
    return result;
}

export const orrery = (status, ...words) => spawn(status, PROGRAM, words.map(String));
export const orreryJson = (status, ...words) => JSON.parse(orrery(status, ...words, "--json").stdout);
export const readPng = (file) => PNG.sync.read(fs.readFileSync(file));

/** A new folder that holds these files. */
export function folderWith(files) {
    const folder = fs.mkdtempSync(path.join(scratch, "sim "));
    for (const [name, text] of Object.entries(files)) {
        fs.writeFileSync(path.join(folder, name), text);
    }
    return folder;
}

// Each frame adds `rate` to a total and counts itself.
export const counter = {
    "schema.ts": `const state = { rate: 1, time: 0 };
const schema = {
    name: "Counter",
    structs: \`struct Tally { total: f32, frames: u32, time: f32, luck: f32, pair: vec2f }\`,
    resources: {
        Params: { type: "uniform", obj: state },
        Result: { type: "storage", format: "Tally", count: 1 },
        Readback: { type: "readback", format: "Tally" },
    },
    shaders: [
        { id: "add", type: "compute", workgroupSize: 1, workgroupCount: 1,
          bindings: [{ resource: "Params", varName: "params" }, { resource: "Result", access: "read_write" }] },
    ],
    script: () => {
        execute(add);
        copy(Result, Readback);
    },
    uis: [{ type: "label", name: "total", label: "Total", resource: "Readback", decimalPlaces: 2 }],
};
`,
    "add.wgsl": `@compute @workgroup_size(1)
fn main() {
    Result.total += params.rate;
    Result.frames += 1u;
    Result.time = params.time;
    Result.pair = vec2f(1.0, params.rate);
}
`,
};

/** The counter's folder, with each [file, old, new] replaced and further files added. */
export function counterWith(edits = [], files = {}) {
    const all = { ...counter, ...files };
    for (const [name, old, replacement] of edits) {
        assert.ok(all[name].includes(old), `${name} lacks ${old}`);
        all[name] = all[name].replace(old, () => replacement);
    }
    return folderWith(all);
}
