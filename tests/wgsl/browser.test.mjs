// Dawn is the judge of what browsers accept.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { create } from "webgpu";
import { BUILD } from "../support/places.ts";

process.env.VK_DRIVER_FILES ??= globSync(join(process.execPath, "../../share/vulkan/icd.d/lvp_icd*.json"))[0];
let gpu = create([]);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ["subgroups", "shader-f16"] });
after(() => {
    device.destroy();
    gpu = null;
});

function translate(input, ...options) {
    const { stdout, stderr } = spawnSync(`${BUILD}/tests/wgsl_tool_translate`, options, { input, encoding: "utf8" });
    return { code: stdout, report: stderr };
}

async function refusal(code) {
    device.pushErrorScope("validation");
    device.createShaderModule({ code });
    return (await device.popErrorScope())?.message ?? "";
}

test("every translation compiles", async () => {
    const folder = new URL("programs/", import.meta.url);
    for (const name of readdirSync(folder)) {
        for (const options of [["browser"], ["browser", "folded"]]) {
            const { code, report } = translate(readFileSync(new URL(name, folder)), ...options);
            assert.notEqual(code, "", report);
            assert.equal(await refusal(code), "", `${name} ${options}`);
        }
    }
});

test("subgroups are enabled for the browser only", async () => {
    const source = "enable f16, subgroups; fn main() { out[0] = subgroupAdd(i32(1.5h)); print(2h); }";
    assert.doesNotMatch(translate(source).code, /enable subgroups/);
    assert.equal(await refusal(translate(source.replace(", subgroups", ""), "browser").code), "");
});

test("a full-screen shader is given its vertices, random numbers and log", async () => {
    const source = `fn fs_main(in: FullScreen) -> @location(0) vec4f {
        print(in.uv); return vec4f(in.uv, random(), fwidth(in.uv.x)); }`;
    assert.equal(await refusal(translate(source, "render", "browser").code), "");
});

test("the uniformity analysis agrees with Dawn", async () => {
    const declarations = `
        var<workgroup> flag: u32; var<private> own: u32;
        fn wait() { workgroupBarrier(); }
        fn wait_if(a: u32, b: u32) { if a > 0 { wait(); } }
        fn first(a: u32, b: u32) -> u32 { return a; }
        fn put(p: ptr<function, u32>, a: u32) { *p = a; }`;
    const values = ["lane", "group.x", "params.last", "u32(input[0])", "u32(input[lane])", "u32(out[0])", "own", "flag",
        "workgroupUniformLoad(&flag)", "arrayLength(&out)", "first(group.x, lane)", "first(lane, 1)"];
    const shapes = [
        "if X > 0 { return; } wait();",
        "if X > 0 { out[0] = 1; } wait();",
        "for (var i = 0u; i < X; i++) { wait(); }",
        "for (var i = 0u; i < X; i++) { if i == lane { break; } } wait();",
        "for (var i = 0u; i < 99; i++) { wait(); if i == X { continue; } out[0]++; }",
        "for (var i = 0u; i < 99; i++) { if i == X { return; } } wait();",
        "var a = lane; a = X; wait_if(a, lane);",
        "var a = 0u; if X > 0 { a = 1; } wait_if(a, 0);",
        "var a = 0u; var b = 0u; loop { wait_if(b, 0); b = a; a = X; continuing { break if params.one > 0; } }",
        "switch X { case 1: { break; } default: { out[0] = 1; } } wait();",
        "switch X { case 1: { return; } default: {} } wait();",
        "var a = vec2u(); a.x = X; a.y = 0; wait_if(a.y, 0);",
        "var a = 0u; put(&a, X); wait_if(a, 0);",
        "var a = 0u; let p = &a; *p = X; wait_if(*p, 0);",
        "let b = X > 0 && workgroup_sum(1.0) > 0;",
    ];
    const bodies = shapes.flatMap((shape, i) => (i ? values.slice(0, 2) : values).map((value) => shape.replace("X", value)));
    const bindings = `struct Params { one: i32, last: u32 }
        @group(0) @binding(0) var<uniform> params: Params;
        @group(0) @binding(1) var<storage, read_write> out: array<i32>;
        @group(0) @binding(2) var<storage> input: array<f32>;
        fn workgroup_sum(value: f32) -> f32 { workgroupBarrier(); return value; }`;
    for (const body of bodies) {
        const source = `${declarations} @compute @workgroup_size(4)
            fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) { ${body} }`;
        const { code, report } = translate(source, "browser");
        // Orrery makes an early `return` safe, and refuses the rest of what Dawn would.
        const isRefused = /uniform/.test(await refusal(bindings + source)) && !body.includes("return");
        assert.equal(/only some invocations/.test(report), isRefused, body);
        assert.equal(await refusal(code), "", body);
    }
});
