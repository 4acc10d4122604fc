import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { orrery, root } from "./support.mjs";

for (const parent of ["tests/cases", "examples"]) {
    test(`everything in ${parent} reaches its known answers`, () => {
        const entries = fs.readdirSync(path.join(root, parent), { withFileTypes: true });
        const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => path.join(root, parent, name));
        const { stdout, stderr } = orrery(0, "test", ...folders);
        assert.ok(stdout.endsWith(`\n${folders.length} passed, 0 failed\n`));
        assert.doesNotMatch(parent === "examples" ? stderr : "", /warning/);
    });
}
