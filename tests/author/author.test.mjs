// The whole loop, against a scripted service on loopback.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { folderWith, orrery, orreryJson, readPng, scratch } from "../cli/support.mjs";
import { ACCEPT, KEY, author, completion, everything } from "./service.mjs";
import { fall, fenced, schema, shader, show } from "./replies.mjs";

test("a bad schema, a bad shader, a NaN and a blank picture are each handed back", async () => {
    const { folder, read, requests, told } = await author(0, [
        `Here you go:\n${fenced("ts", schema.replace("meshRef", "meshRf"))}`,
        fenced("typescript", schema),
        shader("fall", fall.replace("gravity", "gravty")) + shader("show", "@compute @workgroup_size(1) fn main() {}\n"),
        shader("fall", fall.replace("Params.gravity", "sqrt(-Params.gravity)")),
        shader("fall", fall),
        shader("show", show),
        "Looks fine.",
        "THE RESULT IS CORRECT",
        "# Free fall\n\nGalileo was right.",
    ]);
    assert.ok(requests[0].messages[0].content.endsWith(orrery(0, "rulebook").stdout));
    assert.deepEqual([requests[0].url, requests[0].model, requests[0].headers.authorization], ["/v1/chat/completions", "scripted", `Bearer ${KEY}`]);
    assert.match(told[0], /A falling ball/);
    assert.match(told[1], /^schema\.ts:11:\d+: error: .*meshRf/m);
    assert.match(told[2], /\/\/ fall\.wgsl[^]*var<uniform> Params[^]*\/\/ show\.wgsl/);
    assert.match(told[3], /fall\.wgsl:4:\d+: error[^]*did you mean `gravity`/);
    assert.match(told[4], /NaN/);
    assert.match(told[5], /the picture is blank/);
    assert.match(told[6][0].text, /After 6 frames[^]*Speed: 1\.0/);
    const sent = PNG.sync.read(Buffer.from(told[6][1].image_url.url.replace("data:image/png;base64,", ""), "base64"));
    assert.deepEqual(sent.data, readPng(path.join(folder, "thumbnail.png")).data);
    assert.ok(!JSON.stringify(requests).includes(scratch), "the service was shown a local path");

    assert.match(read("README.md"), /^# Free fall\n\nGalileo was right/);
    assert.match(read("transcript.md"), /meshRf[^]*THE RESULT IS CORRECT[^]*Galileo/);
    assert.ok(Math.abs(orreryJson(0, "run", folder, "--frames", 60).readback.Readback.speed - 10) < 1e-4);
});

test("--auto-review off ends at the first clean run", async () => {
    const { requests, read } = await author(0, [everything], ["--auto-review", "off"]);
    assert.equal(requests.length, 1);
    assert.match(read("README.md"), /^# Falling ball\n\nA ball in free fall\./);
});

test("a reply that was cut off is finished, or sent again", async () => {
    const cut = everything.length - 30;
    for (const rest of [everything.slice(cut), shader("show", show)]) {
        const { told, read } = await author(0, [completion(everything.slice(0, cut), "length"), rest], ["--auto-review", "off"]);
        assert.match(told[1], /cut off/);
        assert.equal(read("show.wgsl"), `// show.wgsl\n${show}`);
    }
});

test("thinking is never the answer: not a file, a verdict, an article or part of the history", async () => {
    const draft = shader("fall", fall.replace("+=", "-="));
    const { told, read, requests } = await author(0, [
        completion(`<think>${everything}`, "length"),
        `<think>${draft}</think>\n\n${everything}`,
        `<think>Should I say\n${ACCEPT}\n</think>The ball is too small.`,
        `${ACCEPT}\n${draft}</think>No.`,
        completion([{ type: "reasoning", text: `${ACCEPT}.` }, { type: "text", text: "Not yet." }]),
        `<think>${draft}</think>${ACCEPT}`,
        "<think># Plan\nKeep it short.</think># Free fall\n\nDown.",
    ]);
    assert.equal(requests.length, 7);
    assert.match(told[1], /length limit/);
    assert.equal(read("fall.wgsl"), `// fall.wgsl\n${fall}`);
    assert.match(read("README.md"), /^# Free fall\n\nDown\./);
    assert.doesNotMatch(JSON.stringify(requests.at(-1).messages.slice(1)), /think>|-=/);
    assert.match(read("transcript.md"), /Should I say/);
});

test("a verdict that is only spoken of is none", async () => {
    const doubts = [`I cannot say that ${ACCEPT}.`, `${ACCEPT} only if g is 10.`, `${ACCEPT}? No.`];
    const { requests } = await author(0, [everything, ...doubts, `The speed is g t. **${ACCEPT}**.`, "# Fall"]);
    assert.equal(requests.length, 6);
});

test("a fragment and a stray shader are handed back, and the whole files beside them are tried", async () => {
    const { told, read, folder } = await author(0, [everything + shader("extra", fall), "Drop that one.", shader("fall", "Result.speed = 0.0;\n"), ACCEPT]);
    assert.match(told[1], /extra\.wgsl is not one of the schema's shaders/);
    assert.match(told[2][0].text, /It runs/);
    assert.match(told[3][0].text, /fall\.wgsl is a fragment/);
    assert.equal(read("fall.wgsl"), `// fall.wgsl\n${fall}`);
    assert.ok(!fs.existsSync(path.join(folder, "extra.wgsl")));
});

test("what the user writes in the folder meanwhile is kept, and the model's own drafts are not", async () => {
    const folder = path.join(scratch, "edited meanwhile");
    const renamed = everything.replaceAll("show", "draw").replace("+=", "-=");
    const edit = (response) => {
        ["fall.wgsl", "show.wgsl", "README.md"].forEach((name) => fs.writeFileSync(path.join(folder, name), `// my ${name}`));
        completion(renamed)(response);
    };
    const { read } = await author(0, [everything, edit, ACCEPT], [], folder);
    const backups = fs.readdirSync(folder).filter((name) => name.endsWith("~"));
    assert.deepEqual([...backups, "show.wgsl"].map(read), ["// my README.md", "// my fall.wgsl", "// my show.wgsl"]);
});

test("a model that never succeeds leaves its last attempt, and why", async () => {
    const { requests, read } = await author(1, [everything.replace("orrery.dt", "dt")], ["--rounds", "3"]);
    assert.equal(requests.length, 3);
    assert.match(read("FAILED.txt"), /after 3 rounds[^]*fall\.wgsl:4:/);
    assert.match(read("fall.wgsl"), /\* dt/);
});

test("a folder with files in it is refused before any request, and there is no default endpoint", async () => {
    const { requests, read } = await author(1, [everything], [], folderWith({ "schema.ts": "mine" }));
    assert.deepEqual([requests.length, read("schema.ts")], [0, "mine"]);
    assert.match(orrery(2, "author", "x", "--out", "y", "--model", "z").stderr, /--endpoint/);
});
