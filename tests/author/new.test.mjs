import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folderWith, orrery, orreryJson, root, scratch, spawn } from "../cli/support.mjs";
import { fall, fenced, schema, shader, show } from "./replies.mjs";

let folders = 0;
const read = (folder, name) => fs.readFileSync(path.join(folder, name), "utf8");

function unpack(status, reply, folder = path.join(scratch, `new ${folders++}`, "sim"), ...more) {
    const from = path.join(folderWith({ "reply.md": reply }), "reply.md");
    return { folder, ...orrery(status, "new", folder, "--from", from, ...more) };
}

test("a new folder runs, its schema passes TypeScript, and it is never overwritten", () => {
    const folder = path.join(scratch, "first sim");
    orrery(0, "new", folder);
    // One step of the bump 12 exp(-r²/14): h + dt² k ∇²h.
    const expected = 12 + (60 * 4 * 12 * (Math.exp(-1 / 14) - 1)) / 3600;
    assert.ok(Math.abs(orreryJson(0, "run", folder, "--frames", 1).readback.Readback.centre - expected) < 1e-4);
    const tsc = [path.join(root, "node_modules/typescript/bin/tsc"), "--strict", "-p", folder];
    spawn(0, process.execPath, tsc);
    fs.writeFileSync(path.join(folder, "schema.ts"), read(folder, "schema.ts").replace('"sphere"', '"cube"'));
    assert.match(spawn(2, process.execPath, tsc).stdout, /cube/);
    assert.match(orrery(1, "new", folder).stderr, /already has files/);
    assert.match(read(folder, "schema.ts"), /cube/);
});

const indent = (text) => text.replace(/^(?=.)/gm, "   ");
const WAYS = {
    "prose and `ts`": `Sure!\n\n${fenced("ts", schema)}\nAnd now:\n${shader("fall", fall)}${shader("show", show)}Enjoy.`,
    "names in headings": `${fenced("typescript", schema)}### \`show.wgsl\`\n\n${fenced("wgsl", show)}**fall**:\n${fenced("", fall)}`,
    "names after the fence": fenced("js", schema) + fenced('wgsl title="shaders/show.wgsl"', show) + fenced("wgsl:fall.wgsl", fall),
    "an id in a banner": fenced("jsonet", schema) + fenced("wgsl", `// =====\n// SKELETON FOR NODE: show\n${show}`) + fenced("wgsl", fall),
    "no names": fenced("ts", schema) + fenced("wgsl", fall) + fenced("wgsl", show),
    "one block for all": fenced("", `// schema.ts\n${schema}\n// ---- show.wgsl ----\n${show}\n// File: fall.wgsl\n${fall}`),
    "no fence": `${schema}// show.wgsl\n${show}// fall.wgsl\n${fall}`,
    "a list, tildes and glued fences": `1. The schema\n${indent(fenced("ts", schema))}~~~wgsl\n// fall.wgsl\n${fall}~~~\nLast: \`\`\`wgsl\n${show.trim()}\`\`\``,
    "thinking, a draft and a snippet": `<think>${shader("wrong", "x")}</think>${fenced("ts", schema)}${shader("fall", show)}Oops:\n${shader("fall", fall)}${shader("show", show)}In fall.wgsl, note\n${fenced("wgsl", "x += 1;\n")}`,
    "carriage returns alone": `${fenced("ts", schema)}${shader("fall", fall)}${shader("show", show)}`.replaceAll("\n", "\r"),
    "Windows": `\ufeff${fenced("ts", schema)}${shader("fall", fall)}${shader("show", show)}`.replaceAll("\n", "\r\n"),
};

for (const [way, reply] of Object.entries(WAYS)) {
    test(`a reply is unpacked: ${way}`, () => {
        const { folder } = unpack(0, reply);
        assert.deepEqual(fs.readdirSync(folder).sort(), ["fall.wgsl", "orrery.d.ts", "schema.ts", "show.wgsl", "tsconfig.json"]);
        const code = (name) => read(folder, name).replace(/^\/\/.*\n/gm, "").trim();
        assert.deepEqual(["schema.ts", "fall.wgsl", "show.wgsl"].map(code), [schema, fall, show].map((text) => text.trim()));
    });
}

test("a schema alone gets skeletons, and --update brings the shaders", () => {
    const { folder, stdout } = unpack(0, fenced("ts", schema));
    assert.match(stdout, /skeleton .*fall\.wgsl/);
    unpack(1, shader("fall", fall), folder);
    unpack(0, `For fall:\n${fenced("wgsl", fall)}`, folder, "--update");
    assert.ok(Math.abs(orreryJson(0, "run", folder, "--frames", 6).readback.Readback.speed - 1) < 1e-5);
});

test("a reply cannot name a file outside its folder", () => {
    const outside = path.join(scratch, "escaped.wgsl");
    for (const name of ["../escaped", "..\\escaped", "/tmp/escaped", "a/../../escaped"]) {
        const { folder, stderr } = unpack(1, fenced("ts", schema) + shader(name, fall));
        assert.match(stderr, /is not the name of a file in the simulation's folder/);
        assert.deepEqual(fs.readdirSync(path.dirname(folder)), ["sim"]);
        assert.ok(!fs.readdirSync(folder).includes("escaped.wgsl"));
    }
    assert.match(unpack(1, fenced("ts", schema.replace('id: "fall"', 'id: "../escaped"')) + fenced("wgsl", fall)).stderr, /schema\.ts:14:/);

    const { folder } = unpack(0, fenced("ts", schema));
    fs.writeFileSync(outside, "precious");
    fs.rmSync(path.join(folder, "fall.wgsl"));
    fs.symlinkSync(outside, path.join(folder, "fall.wgsl"));
    unpack(0, shader("fall", fall), folder, "--update");
    assert.equal(fs.readFileSync(outside, "utf8"), "precious");
});

test("what cannot be placed is named, and the rest is kept", () => {
    const cut = unpack(1, fenced("ts", schema) + shader("fall", fall).slice(0, 40));
    assert.match(cut.stderr, /cut off/);
    assert.equal(read(cut.folder, "schema.ts"), schema);
    assert.match(unpack(1, fenced("ts", schema) + fenced("wgsl", fall)).stderr, /does not say which it is/);
    assert.match(unpack(1, "I cannot help with that.").stderr, /holds no schema/);
    assert.match(unpack(1, Buffer.from(fenced("ts", schema), "utf16le")).stderr, /UTF-16/);
});
