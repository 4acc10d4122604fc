// docs/orrery.d.ts, as TypeScript reads it.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { folderWith, root, spawn } from "../cli/support.mjs";
import { examples } from "./rulebook.mjs";

function typeCheck(status, schemas) {
    const options = { strict: true, noEmit: true, lib: ["es2023"], types: [], moduleDetection: "force" };
    const files = [path.join(root, "docs/orrery.d.ts"), ...Object.keys(schemas)];
    const folder = folderWith({ ...schemas, "tsconfig.json": JSON.stringify({ compilerOptions: options, files }) });
    return spawn(status, process.execPath, [path.join(root, "node_modules/typescript/bin/tsc"), "-p", folder]).stdout;
}

test("the rulebook's schemas pass, and mistakes do not", () => {
    const mistakes = [
        `resources: { A: { type: "storage", fromat: "f32" } }`,
        `resources: { A: { type: "texture", format: "rgb8", width: 1, height: 1 } }`,
        `shaders: [{ id: "s", type: "render", threads: 4 }]`,
        `uis: [{ type: "range", obj: {}, name: "x" }]`,
        `onPress: (pointer) => pointer.z`,
        `script: () => copy("A")`,
    ];
    const report = typeCheck(2, {
        ...Object.fromEntries([...examples].map(([name, files]) => [`${name}.ts`, files["schema.ts"]])),
        "wrong.ts": mistakes.map((keys, i) => `const s${i}: SimulationSchema = { ${keys} };`).join("\n"),
    });
    const places = [...report.matchAll(/([\w.]+)\((\d+),\d+\): error/g)].map(([, file, line]) => `${file}:${line}`);
    assert.deepEqual(places, mistakes.map((_, i) => `wrong.ts:${i + 1}`), report);
});
