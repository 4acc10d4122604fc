// How `orrery author` meets each service's failures, in the forms that their documentation and bug reports give.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { ACCEPT, KEY, author, completion, everything, respond } from "./service.mjs";

const ONCE = ["--auto-review", "off"];
const NOW = { "retry-after-ms": "1" };
const hasPicture = (content) => Array.isArray(content);

test("rate limits, server errors and time-outs are retried after the wait that was asked for", async () => {
    const { requests } = await author(0, [
        () => {},
        respond(429, { error: { message: "Slow down" } }, { "Retry-After": "1" }),
        respond(429, [{ error: { code: 429, details: [{ retryDelay: "0.3s" }] } }]),
        respond(503, "busy", { "retry-after-ms": "10" }),
        everything,
    ], [...ONCE, "--timeout", "3"]);
    assert.equal(requests.length, 5);
    assert.ok(requests[2].at - requests[1].at >= 990 && requests[3].at - requests[2].at >= 290);
});

test("what waiting cannot mend is not retried, and the key goes nowhere else", async () => {
    const answers = [
        [respond(401, { error: { message: `Incorrect API key: ${KEY}` } }), /401 \(check the key\): Incorrect API key: \*+/],
        [respond(429, { error: { message: "No credit", type: "insufficient_quota" } }), /No credit/],
        [respond(307, "", { Location: "/elsewhere" }), /redirect is not followed/],
        [respond(200, { hello: 1 }), /no chat completion/],
        [respond(200, { error: "Unexpected endpoint or method" }), /Unexpected endpoint/],
        [respond(200, { error: { code: 402, message: "Insufficient credits" } }), /402: Insufficient credits/],
        [respond(200, { error: { code: 400, message: "Provider returned error", metadata: { raw: "too long" } } }), /400: .*too long/],
        [respond(403, { error: { code: 403, message: "Input was flagged", metadata: { reasons: ["violence"] } } }), /403: Input was flagged/],
        [respond(200, { choices: [{ message: { content: null, refusal: "I can't help." }, finish_reason: "stop" }] }), /refused.*I can't help/],
        [completion([{ type: "refusal", refusal: "Sorry, no." }]), /refused.*Sorry, no/],
        [completion(everything, "content_filter"), /content filter/],
        [respond(200, { choices: [{ finish_reason: "content_filter: RECITATION" }] }), /content filter.*RECITATION/],
    ];
    for (const [answer, message] of answers) {
        const { requests, said, read, folder } = await author(1, [answer]);
        assert.equal(requests.length, 1);
        assert.match(said, message);
        assert.match(read("FAILED.txt"), message);
        assert.deepEqual(fs.readdirSync(folder).sort(), ["FAILED.txt", "transcript.md"]);
    }
});

test("a provider's failure behind OpenRouter's 200 is retried, and half a reply is not taken", async () => {
    const half = { message: { content: everything.replace("+=", "-=") }, finish_reason: "error" };
    const failures = [
        [respond(200, { error: { code: 502, message: "Provider returned error" } }, NOW), respond(200, { error: { code: 429, message: "Rate limited" } }, NOW),
            respond(402, { error: { code: 402, message: "In-flight budget" } }, { "Retry-After": "0" })],
        [respond(200, { choices: [{ ...half, error: { code: 502, message: "Disconnected" } }] }, NOW), respond(200, { choices: [half] }, NOW),
            (response) => response.writeHead(200, NOW).end("\n  \n")],
    ];
    for (const script of failures) {
        const { requests, read } = await author(0, [...script, everything], ONCE);
        assert.deepEqual(requests.map(({ messages }) => messages.length), [2, 2, 2, 2]);
        assert.match(read("fall.wgsl"), /\+=/);
    }
});

test("a server that restarts is waited for", async () => {
    const { said, requests } = await author(0, [everything, (_, { restart }) => restart(), ACCEPT]);
    assert.match(said, /connect.*trying again/);
    assert.ok(hasPicture(requests[2].messages.at(-1).content));
});

test("a service that takes no pictures is asked again without, and sent no more", async () => {
    const rejections = [
        respond(400, { error: { message: "Invalid content type. image_url is only supported by certain models." } }),
        respond(404, { error: { code: 404, message: "No endpoints found that support image input" } }),
        respond(500, { error: { message: "this model is missing data required for image input" } }),
        respond(422, { error: "invalid type: sequence, expected a string" }),
        respond(500, { error: "Internal error" }, NOW),
    ];
    for (const reject of rejections) {
        const replies = [everything, "Hm.", ACCEPT, "# Fall"];
        const { told, said } = await author(0, [(response, { messages }) =>
            (hasPicture(messages.at(-1).content) ? reject : completion(replies.shift()))(response)]);
        assert.deepEqual(told.slice(-3).map(hasPicture), [false, false, false]);
        assert.equal(told.at(-3), told[1][0].text);
        assert.match(said, /without pictures/);
    }
});

test("other failures on the picture's turn are not blamed on the picture", async () => {
    const passing = [respond(500, { error: { message: "The server had an error" } }, NOW), respond(200, { error: { code: 503, message: "No provider" } }, NOW)];
    const { told, said } = await author(0, [everything, ...passing, ACCEPT]);
    assert.deepEqual(told.map(hasPicture), [false, true, true, true, false]);
    assert.doesNotMatch(said, /without pictures/);

    const lasting = [
        [respond(401, { error: { message: "Key expired" } }), 2],
        [respond(429, { error: { message: "No credit", code: "insufficient_quota" } }), 2],
        [completion("", "content_filter"), 2],
        [respond(429, { error: { message: "Too many images a minute" } }, NOW), 7],
        [respond(400, { error: { message: "Too long", code: "context_length_exceeded" } }), 3],
    ];
    for (const [failure, count] of lasting) {
        const run = await author(1, [everything, failure]);
        assert.equal(run.requests.length, count);
        assert.doesNotMatch(run.said, /without pictures/);
    }
});

/** Counts as Ollama does: the tokens that fit the context. Four bytes to a token is fewer tokens than real tokenizers give. */
const within = (context, reply) => (response, { messages }) => {
    const bytes = messages.map(({ content }) => content[0].text ?? content).join("").length;
    completion(reply, "stop", { prompt_tokens: Math.min(context, Math.round(bytes / 4)) })(response);
};

test("a prompt that Ollama cuts to its context ends the run, with the mend", async () => {
    for (const context of [2048, 4096]) {
        const { requests, said, folder } = await author(1, [within(context, everything)]);
        assert.equal(requests.length, 1);
        assert.match(said, new RegExp(`cut the prompt to ${context} tokens.*OLLAMA_CONTEXT_LENGTH`));
        assert.ok(!fs.readdirSync(folder).includes("schema.ts"));
    }
    const outgrown = await author(1, [within(8192, "Let me consider it. ".repeat(1100))]);
    assert.equal(outgrown.requests.length, 2);
    assert.match(outgrown.said, /cut the prompt to 8192/);
});

test("a whole prompt is not taken for a cut one", async () => {
    await author(0, [within(32768, everything), within(32768, ACCEPT)]);
    for (const prompt_tokens of [0, 12, null]) {
        await author(0, [completion(everything, "stop", { prompt_tokens })], ONCE);
    }
});
