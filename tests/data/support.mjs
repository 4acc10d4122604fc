// Simulations that only hold data, and NumPy to make and check it.
import { folderWith, orrery, spawn } from "../cli/support.mjs";

/** A folder whose schema has these resources, storage unless they say otherwise, and runs nothing. */
export function holding(resources, structs = "", files = {}) {
    const typed = Object.entries(resources).map(([name, keys]) => [name, { type: "storage", ...keys }]);
    const keys = JSON.stringify({ structs, resources: Object.fromEntries(typed), shaders: [] }).slice(1, -1);
    return folderWith({ "schema.ts": `const schema = { ${keys}, script: () => {} };`, ...files });
}

const prelude = `import numpy as np, json, os
def same(actual, expected, dtype=None):
    np.testing.assert_array_equal(actual, np.array(expected, dtype), strict=True)
`;

export const python = (folder, code) => spawn(0, "python3", ["-c", prelude + code], { cwd: folder }).stdout;

/** Runs one frame, and leaves each resource in out-NAME.npy. */
export const dumpAll = (sim, names, ...words) =>
    orrery(0, "run", sim, "--frames=1", ...names.map((name) => `--dump=${name}=${sim}/out-${name}.npy`), ...words);

/** Seeded; returns whole numbers below its argument. */
export function randomFrom(seed) {
    return (limit) => {
        seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
        return Math.floor((seed / 2 ** 32) * limit);
    };
}
