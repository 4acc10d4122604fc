// Runs `orrery author` against a scripted chat service on loopback.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { program, scratch } from "../cli/support.mjs";
import { fall, fenced, schema, shader, show } from "./replies.mjs";

export const KEY = "sk-test-0123456789";
export const ACCEPT = "THE RESULT IS CORRECT";
export const everything = fenced("ts", schema) + shader("fall", fall) + shader("show", show);
export const respond = (status, body, headers = {}) => (response) => response.writeHead(status, headers).end(JSON.stringify(body));
export const completion = (content, finish_reason = "stop", usage = undefined) =>
    respond(200, { choices: [{ message: { role: "assistant", content, refusal: null }, finish_reason }], usage });
let folders = 0;

/**
 * Each entry of `script` is a reply's text, or a function that answers; the last one repeats. A function is also given the
 * request, and `restart`, which shuts the server until the program has failed to connect.
 */
export async function author(status, script, options = [], folder = path.join(scratch, `authored ${folders++}`)) {
    const requests = [];
    const server = http.createServer(async (request, response) => {
        requests.push({ url: request.url, headers: request.headers, at: Date.now(), ...JSON.parse(await text(request)) });
        const next = script[Math.min(requests.length, script.length) - 1];
        (typeof next === "string" ? completion(next) : next)(response, { ...requests.at(-1), restart });
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address();
    const shut = () => server.close().closeAllConnections();
    function restart() {
        shut();
        child.stderr.on("data", (said) => /connect/.test(said) && !server.listening && server.listen(port, "127.0.0.1"));
    }
    const words = ["author", "A falling ball", "--out", folder, "--endpoint", `http://127.0.0.1:${port}/v1/`, "--model", "scripted", "--frames", "6", ...options];
    const { promise, resolve } = Promise.withResolvers();
    const child = execFile(program, words, { env: { ...process.env, ORRERY_API_KEY: KEY } }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, said: stdout + stderr }));
    const output = await promise;
    shut();
    assert.equal(output.code, status, output.said);
    const read = (name) => fs.readFileSync(path.join(folder, name), "latin1");
    for (const written of [output.said, ...fs.readdirSync(folder).map(read)]) {
        assert.ok(!written.includes(KEY), "the key was written down");
    }
    return { ...output, folder, read, requests, told: requests.map((request) => request.messages.at(-1).content) };
}
