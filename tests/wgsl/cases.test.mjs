// Small simulations that a compiler or a driver would get wrong, refuse or labour over, with their right values.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { orrery, root } from "../cli/support.mjs";

const folder = join(root, "tests/wgsl/cases");

for (const name of readdirSync(folder)) {
    test(name, () => {
        assert.doesNotMatch(orrery(0, "test", join(folder, name)).stderr, /warning/);
        const needsDoubles = ["f64-maths", "mercury"].includes(name);
        const { stderr } = orrery(Number(needsDoubles), "check", "--no-device", "--browser", join(folder, name));
        assert.equal(/a browser has no `f64`/.test(stderr), needsDoubles);
    });
}
