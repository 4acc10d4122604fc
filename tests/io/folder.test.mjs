import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { counter, counterWith, folderWith, orrery, program, spawn } from "../cli/support.mjs";

const outside = folderWith({ "add.wgsl": `private words\n${counter["add.wgsl"]}` });

/** The counter, with `make` putting something else in place of its shader. */
function withShader(make) {
    const folder = counterWith();
    fs.rmSync(path.join(folder, "add.wgsl"));
    make(path.join(folder, "add.wgsl"), folder);
    return folder;
}

test("only regular files inside the folder are read or replaced", () => {
    const cases = [
        [(file) => fs.symlinkSync(`${outside}/add.wgsl`, file), /leads out/],
        [(file, folder) => {
            fs.cpSync(outside, `${folder}-twin`, { recursive: true });
            fs.symlinkSync(`${folder}-twin/add.wgsl`, file);
        }, /leads out/],
        [(file) => fs.symlinkSync(`${outside}/new.wgsl`, file), /broken link/],
        [(file) => fs.symlinkSync(file, file), /symbolic links/],
        [(file) => spawn(0, "mkfifo", [file]), /not a regular file/],
        [(file) => fs.mkdirSync(file), /not a regular file/],
        [(file) => spawn(0, "truncate", ["-s", "8G", file]), /limit of 4 MiB/],
    ];
    for (const [make, message] of cases) {
        const folder = withShader(make);
        for (const words of [["check"], ["skeleton", "--write"]]) {
            const { stderr } = orrery(1, ...words, folder);
            assert.match(stderr, message);
            assert.doesNotMatch(stderr, /private words/);
        }
    }
    assert.deepEqual(fs.readdirSync(outside), ["add.wgsl"]);
});

test("a shader's id cannot name a file elsewhere", () => {
    const id = `../${path.basename(outside)}/planted`;
    const folder = counterWith([["schema.ts", 'id: "add"', `id: "${id}"`], ["schema.ts", "execute(add);", ""]]);
    orrery(1, "skeleton", folder, "--write");
    assert.deepEqual(fs.readdirSync(outside), ["add.wgsl"]);
});

test("an include or a data file cannot be elsewhere", () => {
    const data = (name) => ["schema.ts", "resources: {", `resources: { D: { type: "storage", format: "f32", data: "${name}" },`];
    const include = (name) => ["add.wgsl", "@compute", `#include "${name}"\n@compute`];
    const climb = `../${path.basename(outside)}/add.wgsl`;
    for (const edit of [data, include]) {
        for (const name of [climb, `inner/../${climb}`, `${outside}/add.wgsl`, "door/add.wgsl", "door.csv"]) {
            const folder = counterWith([edit(name)]);
            fs.mkdirSync(`${folder}/inner`);
            fs.symlinkSync(outside, `${folder}/door`);
            fs.symlinkSync(`${outside}/add.wgsl`, `${folder}/door.csv`);
            for (const words of [["run", "--frames=1"], ["export", `--out=${folder}/site`]]) {
                const { stderr } = orrery(1, ...words, folder);
                assert.match(stderr, /simulation's folder/);
                assert.doesNotMatch(stderr, /private words/);
            }
        }
    }
});

test("neither can the files that are read unasked", () => {
    for (const name of ["schema.ts", "common.wgsl", "expect.json"]) {
        const folder = counterWith([["add.wgsl", "params.rate;", "RATE;"]], { "common.wgsl": "const RATE = 1.0;", "expect.json": '{"frames": 1, "values": {"Readback.total": {"value": 1, "tol": 0}}}' });
        fs.rmSync(`${folder}/${name}`);
        fs.symlinkSync(`${outside}/add.wgsl`, `${folder}/${name}`);
        const { stdout, stderr } = orrery(1, "test", folder);
        assert.match(stderr, /leads out/);
        assert.doesNotMatch(stdout + stderr, /private words/);
    }
});

test("no output goes through a link that came with the folder, or where a canvas's id says", () => {
    const canvas = ["schema.ts", "resources: {", `width: 8, height: 8, canvases: [{ id: "/../../x", width: 8, height: 8 }], resources: {`];
    const cases = [
        ["out-_.._.._x.png", "run", "--frames=1", "--png=out.png"],
        ["out-000001.npy", "run", "--frames=2", "--dump=Result=out.npy", "--dump-every=1"],
        ["out.csv", "run", "--frames=1", "--series=out.csv"],
        ["out.csv.json", "run", "--frames=1", "--series=out.csv"],
        ["out.csv", "sweep", "--frames=1", "--vary=rate=1,2", "--out=out.csv"],
        ["out.json", "profile", "--frames=1", "--trace=out.json"],
        ["index.html", "export", "--out=.", "--force"],
    ];
    for (const [index, [link, ...words]] of cases.entries()) {
        const folder = counterWith([canvas]);
        fs.symlinkSync(`${outside}/${index % 2 ? "add.wgsl" : "new"}`, `${folder}/${link}`);
        assert.match(spawn(1, program, [...words, "."], { cwd: folder }).stderr, /link that leads out|without the player/);
    }
    assert.deepEqual(fs.readdirSync(outside), ["add.wgsl"]);
    assert.match(fs.readFileSync(`${outside}/add.wgsl`, "utf8"), /^private words/);
});

test("a folder can be named in any ordinary way, and links within it are followed", () => {
    const folder = withShader((file, within) => {
        fs.writeFileSync(`${within}/real.wgsl`, counter["add.wgsl"]);
        fs.symlinkSync("real.wgsl", file);
    });
    fs.symlinkSync(folder, `${folder} link`);
    fs.copyFileSync(`${folder}/schema.ts`, `${folder}/other.ts`);
    for (const name of [".", "./", "schema.ts", "other.ts", `${folder}/other.ts`, `${folder}//`, `${folder} link`]) {
        spawn(0, program, ["check", name, "--no-device"], { cwd: folder });
    }
});

test("a full disk is reported for each output, and costs neither the others nor the results", () => {
    const sim = counterWith();
    const outputs = ["--png=/dev/full", "--dump=Result=/dev/./full", `--dump=Result=${sim}/kept.npy`];
    const { stdout, stderr } = orrery(1, "run", sim, "--frames=1", ...outputs);
    assert.match(stderr, /(error: cannot write `.dev.*full`: No space left on device\n){2}/);
    assert.equal(stdout, "Total: 1.00\n");
    assert.ok(fs.existsSync(`${sim}/kept.npy`));
});
