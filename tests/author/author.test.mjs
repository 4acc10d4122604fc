// The whole loop, against a scripted service on loopback.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { PNG } from "pngjs";
import { folderWith, orrery, orreryJson, program, readPng, scratch } from "../cli/support.mjs";
import { fall, fenced, schema, shader, show } from "./replies.mjs";

const KEY = "sk-test-0123456789";
const everything = fenced("ts", schema) + shader("fall", fall) + shader("show", show);
const refusal = (status, error, headers = {}) => (response) => response.writeHead(status, headers).end(JSON.stringify(error));
const completion = (content, finish_reason = "stop") => refusal(200, { choices: [{ message: { role: "assistant", content }, finish_reason }] });
let folders = 0;

/** Each entry of `script` is a reply's text, or a function that answers. The last one repeats. */
async function author(status, script, options = [], folder = path.join(scratch, `authored ${folders++}`)) {
    const requests = [];
    const server = http.createServer(async (request, response) => {
        requests.push({ url: request.url, headers: request.headers, at: Date.now(), ...JSON.parse(await text(request)) });
        const next = script[Math.min(requests.length, script.length) - 1];
        (typeof next === "string" ? completion(next) : next)(response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const endpoint = `http://127.0.0.1:${server.address().port}/v1/`;
    const words = ["author", "A falling ball", "--out", folder, "--endpoint", endpoint, "--model", "scripted", "--frames", "6", ...options];
    const output = await new Promise((resolve) =>
        execFile(program, words, { env: { ...process.env, ORRERY_API_KEY: KEY } }, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, said: stdout + stderr })),
    );
    server.close();
    server.closeAllConnections();
    assert.equal(output.code, status, output.said);
    const read = (name) => fs.readFileSync(path.join(folder, name), "latin1");
    for (const written of [output.said, ...fs.readdirSync(folder).map(read)]) {
        assert.ok(!written.includes(KEY), "the key was written down");
    }
    return { ...output, folder, read, requests, told: requests.map((request) => request.messages.at(-1).content) };
}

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
    assert.match(told[6][0].text, /Speed: 1\.0/);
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

test("rate limits, server errors and time-outs are retried after the wait that was asked for", async () => {
    const { requests } = await author(0, [
        () => {},
        refusal(429, { error: { message: "Slow down" } }, { "Retry-After": "1" }),
        refusal(429, [{ error: { code: 429, details: [{ retryDelay: "0.3s" }] } }]),
        refusal(503, "busy", { "retry-after-ms": "10" }),
        everything,
    ], ["--auto-review", "off", "--timeout", "3"]);
    assert.equal(requests.length, 5);
    assert.ok(requests[2].at - requests[1].at >= 990 && requests[3].at - requests[2].at >= 290);
});

test("what waiting cannot mend is not retried, and the key goes nowhere else", async () => {
    const answers = [
        [refusal(401, { error: { message: `Incorrect API key: ${KEY}` } }), /401 \(check the key\): Incorrect API key: \*+/],
        [refusal(429, { error: { message: "No credit", type: "insufficient_quota" } }), /No credit/],
        [refusal(307, "", { Location: "/elsewhere" }), /redirect is not followed/],
        [refusal(200, { hello: 1 }), /no chat completion/],
    ];
    for (const [answer, message] of answers) {
        const { requests, said, read } = await author(1, [answer]);
        assert.equal(requests.length, 1);
        assert.match(said, message);
        assert.match(read("FAILED.txt"), message);
    }
});

test("a reply that was cut off is finished, or sent again", async () => {
    const cut = everything.length - 30;
    for (const rest of [everything.slice(cut), shader("show", show)]) {
        const { told, read } = await author(0, [completion(everything.slice(0, cut), "length"), rest], ["--auto-review", "off"]);
        assert.match(told[1], /cut off/);
        assert.equal(read("show.wgsl"), `// show.wgsl\n${show}`);
    }
});

test("a service that takes no pictures is asked again without", async () => {
    const { told } = await author(0, [everything, refusal(500, { error: "image input is not supported" }), "THE RESULT IS CORRECT"]);
    assert.equal(told[2], told[1][0].text);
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
