// Simulations of one kernel, `k`, which writes to `Out`.
import { folderWith, orreryJson } from "../cli/support.mjs";

/** `top` is the schema's own code, `size` the shader's keys, and `resources` any that it binds besides. */
export function kernelFolder(code, { top = "", size = "threads: 1", format = "f32", count = 8, resources = {}, script, structs = "" } = {}) {
    const others = Object.entries(resources);
    const bindings = others.map(([name, keys]) => `{ resource: "${name}"${/uniform|readOnly/.test(keys) ? "" : ', access: "read_write"'} }`);
    return folderWith({
        "k.wgsl": code,
        "schema.ts": `${top}
const schema = {
    structs: "${structs}",
    resources: {
        Out: { type: "storage", format: "${format}", count: ${count} },
        Back: { type: "readback", format: "${format}", count: ${count} },
        ${others.map(([name, keys]) => `${name}: { ${keys} }`).join(", ")}
    },
    shaders: [{ id: "k", ${size}, bindings: [{ resource: "Out", access: "read_write" }, ${bindings.join(", ")}] }],
    script: () => { ${script ?? 'execute("k");'} copy("Out", "Back"); },
};`,
    });
}

/** What one frame leaves in `Out`. */
export const outOf = (folder, ...words) => orreryJson(0, "run", folder, "--frames=1", ...words).readback.Back;
