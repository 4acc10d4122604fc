// What --dump writes, read back by NumPy itself.
import { test } from "node:test";
import { folderWith, orrery, spawn } from "../cli/support.mjs";

/** Runs `code` once for each of `threads`, dumps every resource, and runs Python's `checks` on the arrays. */
function dumpAndCheck({ structs = "", resources, threads = 1, code, checks }) {
    const names = Object.keys(resources);
    const bindings = names.map((name) => ({ resource: name, access: resources[name].type ? "write" : "read_write" }));
    const schema = {
        structs,
        resources: Object.fromEntries(names.map((name) => [name, { type: "storage", ...resources[name] }])),
        shaders: [{ id: "fill", threads, bindings }],
    };
    const sim = folderWith({
        "schema.ts": `const schema = ${JSON.stringify(schema)};`,
        "fill.wgsl": `${/f16/.test(JSON.stringify(schema)) ? "enable f16;" : ""}
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
                let i = id.x; let x = f32(i);
                if (i >= ${threads}u) { return; }
                ${code}
            }`,
    });
    orrery(0, "run", sim, "--frames=1", ...names.map((name) => `--dump=${name}=${sim}/${name}.npy`));
    const prelude = `import numpy as np, os
def same(actual, expected, dtype):
    np.testing.assert_array_equal(actual, np.array(expected, dtype), strict=True)
def load(name):
    array = np.load(name + ".npy", mmap_mode="r")
    assert array.offset % 64 == 0 and array.offset + array.nbytes == os.path.getsize(name + ".npy")
    return array
${names.map((name) => `${name} = load("${name}")`).join("\n")}
`;
    spawn(0, "python3", ["-c", prelude + checks.join("\n")], { cwd: sim });
}

test("scalars, vectors and matrices lose their padding", () => dumpAndCheck({
    resources: {
        Whole: { format: "i32", count: 3 },
        Tally: { format: "atomic<u32>" },
        Places: { format: "vec3f", count: 3 },
        Frames: { format: "mat2x3f", count: 3 },
        Halves: { format: "vec3<f16>", count: 3 },
        Odd: { format: "f16", count: 3 },
    },
    threads: 3,
    code: `Whole[i] = -i32(i); atomicAdd(&Tally, 1400000001u); Places[i] = vec3f(x, 0.5, -x);
        Frames[i] = mat2x3f(1, 2, 3, 4, 5, x); Halves[i] = vec3<f16>(f16(x), 0.25, 8); Odd[i] = f16(x);`,
    checks: [
        "same(Whole, [0, -1, -2], 'i4')",
        "same(Tally, 4200000003, 'u4')",
        "same(Places, [[x, 0.5, -x] for x in range(3)], 'f4')",
        "same(Frames, [[[1, 2, 3], [4, 5, x]] for x in range(3)], 'f4')",
        "same(Halves, [[x, 0.25, 8] for x in range(3)], 'f2')",
        "same(Odd, [0, 1, 2], 'f2')",
    ],
}));

test("structs become structured types with no padding columns", () => dumpAndCheck({
    structs: `struct Spin { axis: vec3f }
        struct Body { id: u32, at: vec3f, mass: f32, spins: array<Spin, 2>, θ: i32 }
        struct Lone { flag: u32, pair: vec2f }`,
    resources: { Bodies: { format: "Body", count: 2 }, One: { format: "Lone" } },
    threads: 2,
    code: `Bodies[i] = Body(i, vec3f(1, 2, x), 7.0, array(Spin(vec3f(3, 4, 5)), Spin(vec3f(x))), -9);
        if (i == 0u) { One = Lone(1u, vec2f(2, 3)); }`,
    checks: [
        "body = [('id', 'u4'), ('at', 'f4', 3), ('mass', 'f4'), ('spins', [('axis', 'f4', 3)], 2), ('θ', 'i4')]",
        "same(Bodies, [(x, [1, 2, x], 7, [([3, 4, 5],), ([x] * 3,)], -9) for x in range(2)], body)",
        "same(One, (1, [2, 3]), [('flag', 'u4'), ('pair', 'f4', 2)])",
    ],
}));

test("grids and textures have their shape", () => dumpAndCheck({
    resources: {
        Flat: { format: "f32", width: 3, height: 2 },
        Solid: { format: "vec3u", width: 1, height: 2, depth: 3 },
        Heat: { type: "texture", format: "r32float", width: 3, height: 2 },
        Paint: { type: "texture", format: "rgba8unorm", width: 3, height: 2 },
        Fog: { type: "texture", format: "rgba16float", width: 1, height: 2, depth: 3 },
    },
    threads: 6,
    code: `Flat[i] = x; Solid[i] = vec3u(i);
        textureStore(Heat, vec2u(i % 3u, i / 3u), vec4f(x));
        textureStore(Paint, vec2u(i % 3u, i / 3u), vec4f(x / 255.0));
        textureStore(Fog, vec3u(0u, i % 2u, i / 2u), vec4f(x));`,
    checks: [
        "cells = np.arange(6)",
        "same(Flat, cells.reshape(2, 3), 'f4')",
        "same(Solid, cells.repeat(3).reshape(3, 2, 1, 3), 'u4')",
        "same(Heat, cells.reshape(2, 3), 'f4')",
        "same(Paint, cells.repeat(4).reshape(2, 3, 4), 'u1')",
        "same(Fog, cells.repeat(4).reshape(3, 2, 1, 4), 'f2')",
    ],
}));

test("elements may straddle the pieces in which a large buffer arrives", () => dumpAndCheck({
    structs: "struct Item { a: u32, b: vec3u, c: vec3u }",
    resources: { Items: { format: "Item", count: 1_500_000 } },
    threads: 1_500_000,
    code: "Items[i] = Item(7u * i, 7u * i + vec3u(1, 2, 3), 7u * i + vec3u(4, 5, 6));",
    checks: ["same(Items.view('u4'), np.arange(7 * 1_500_000), 'u4')"],
}));
