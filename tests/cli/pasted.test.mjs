// Files as they come out of a chat or an editor give the clean result, or a message that names the cause.
import assert from "node:assert/strict";
import { test } from "node:test";
import { counter, folderWith, orrery } from "./support.mjs";

const FENCE = "```";
const changed = (change) => folderWith(Object.fromEntries(Object.entries(counter).map(([name, text]) => [name, change(text)])));

const alike = {
    "a byte-order mark, CRLF and other scripts": (text) => `\ufeff// Größe 温度\n${text}`.replaceAll("\n", "\r\n"),
    "no-break spaces": (text) => text.replaceAll(" ", "\u00a0"),
    "an indented fence in prose": (text) => `1. Here’s the file:\n   ${FENCE}ts\n${text}   ${FENCE}\nIt works.`,
    "only the opening fence": (text) => `${FENCE}wgsl\n${text}`,
    "only the closing fence": (text) => `${text}${FENCE}\nIt works.`,
    "a fence within a comment": (text) => `/* Use:\n${FENCE}\norrery run .\n${FENCE}\n*/\n${text}`,
};
const named = {
    "two fenced blocks": [(text) => `${FENCE}\n${text}${FENCE}\nand\n${FENCE}\n${text}${FENCE}\n`, /more than one Markdown code block/],
    "curly quotes": [(text) => text.replace(/"([^"]*)"/g, "“$1”"), /plain ASCII/],
    "UTF-16": [(text) => Buffer.from(`\ufeff${text}`, "utf16le"), /not UTF-8/],
};

for (const [name, change] of Object.entries(alike)) {
    test(name, () => assert.equal(orrery(0, "run", changed(change), "--frames=2").stdout, "Total: 2.00\n"));
}
for (const [name, [change, message]] of Object.entries(named)) {
    test(name, () => assert.match(orrery(1, "check", changed(change), "--no-device").stderr, message));
}

test("skeleton --write loses no text round an indented fence", () => {
    assert.match(orrery(1, "skeleton", changed(alike["an indented fence in prose"]), "--write").stderr, /Markdown fence/);
});
