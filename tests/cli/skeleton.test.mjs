import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { counter, counterWith, orrery, orreryJson } from "./support.mjs";

test("--write creates what is printed, and it compiles", () => {
    const sim = counterWith();
    fs.rmSync(`${sim}/add.wgsl`);
    const printed = orrery(0, "skeleton", sim).stdout;
    assert.deepEqual(fs.readdirSync(sim), ["schema.ts"]);
    assert.match(orrery(0, "skeleton", sim, "--write").stdout, /^created/);
    assert.equal(fs.readFileSync(`${sim}/add.wgsl`, "utf8"), printed);
    assert.deepEqual(orreryJson(0, "check", sim), { ok: true, messages: [] });
    assert.match(orrery(0, "skeleton", sim, "--write").stdout, /^unchanged/);
});

test("--write refreshes declarations, and keeps the code, the line ends and the mode", () => {
    const own = `// Grüße\n${counter["add.wgsl"]}`.replaceAll("\n", "\r\n");
    const stale = "\ufeffstruct ParamsStruct { rate: f32 }\r\n@group(0) @binding(0) var<uniform> params: ParamsStruct;\r\n";
    const sim = counterWith([], { "add.wgsl": stale + own });
    fs.chmodSync(`${sim}/add.wgsl`, 0o640);
    assert.match(orrery(0, "skeleton", sim, "--write").stdout, /^refreshed/);
    const text = fs.readFileSync(`${sim}/add.wgsl`, "utf8");
    assert.ok(text.startsWith("\ufeff") && text.includes(own), text);
    assert.match(text, /time: f32/);
    assert.doesNotMatch(text, /[^\r]\n/);
    assert.equal(fs.statSync(`${sim}/add.wgsl`).mode & 0o777, 0o640);
    assert.equal(orrery(0, "run", sim, "--frames=2").stdout, "Total: 2.00\n");
});

test("--write loses nothing of a file that is broken, in another encoding, or inside Markdown", () => {
    const texts = [
        "fn main( { my half-written idea",
        Buffer.from(`\ufeff${counter["add.wgsl"]}`, "utf16le"),
        `My notes.\n\`\`\`wgsl\n${counter["add.wgsl"]}\`\`\`\nMore notes.\n`,
    ];
    for (const text of texts) {
        const sim = counterWith([], { "add.wgsl": text });
        orrery(1, "skeleton", sim, "--write");
        assert.deepEqual(fs.readFileSync(`${sim}/add.wgsl`), Buffer.from(text));
    }
});
