import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { orrery, root } from "./support.mjs";

/** Fails unless each simulation in that folder of the checkout passes `orrery test`. Gives what went to stderr. */
export function assertKnownAnswers(parent) {
    const entries = fs.readdirSync(path.join(root, parent), { withFileTypes: true });
    const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => path.join(root, parent, name));
    const { stdout, stderr } = orrery(0, "test", ...folders);
    assert.ok(stdout.endsWith(`\n${folders.length} passed, 0 failed\n`));
    return stderr;
}
