// The schema's numbers in shaders. JavaScript's own arithmetic says what they should give.
import assert from "node:assert/strict";
import { test } from "node:test";
import { orrery } from "../cli/support.mjs";
import { randomFrom } from "../data/support.mjs";
import { kernelFolder, outOf } from "./kernel.mjs";

const main = (body) => `fn main(@builtin(global_invocation_id) id: vec3u) { let x = f32(id.x) + 1.0;\n${body} }`;
const run = (top, body, options, ...words) => outOf(kernelFolder(main(body), { top, ...options }), ...words);
const refusal = (top, body, options) => orrery(1, "check", "--no-device", kernelFolder(main(body), { top, ...options })).stderr;

function assertClose(actual, expected, what) {
    expected.forEach((value, i) => assert.ok(Math.abs(actual[i] - value) <= 2e-6 * (Math.abs(value) + 1), `${what[i] ?? i}: ${actual[i]}, not ${value}`));
}

test("wherever a float can stand, whole numbers give what JavaScript does", () => {
    const random = randomFrom(5);
    const pick = (choices) => choices[random(choices.length)];
    const term = (depth) => (depth ? `(${term(depth - 1)} ${pick(["+", "*", "/", "/"])} ${depth > 1 ? term(0) : pick(["A", "2", "7"])})` : pick(["A", "B", "C"]));
    const uses = [
        (e, out) => `${out} = ${e};`,
        (e, out) => `${out} = x * ${e};`,
        (e, out) => `let v = ${e}; ${out} = v * x;`,
        (e, out) => `var v = ${e}; v *= x; ${out} = v;`,
        (e, out) => `const v = vec2(${e}, 1); ${out} = dot(v, vec2(x, 0));`,
        (e, out) => `${out} = select(0, ${e}, x > 0);`,
        (e, out) => `${out} = array(${e}, 1)[id.x];`,
        (e, out) => `${out} = sqrt(${e} * ${e});`,
        (e, out) => `${out} = same(max(${e}, 0));`,
    ];
    const formulas = Array.from({ length: 5 * uses.length }, () => term(1 + random(3)));
    const lines = formulas.map((e, i) => `{ ${uses[i % uses.length](e, `Out[${i}]`)} }`);
    const code = `fn same(v: f32) -> f32 { return v; } ${main(lines.join("\n"))}`;
    const folder = kernelFolder(code, { top: "const A = 3, B = 7.0, C = 10;", count: formulas.length });
    for (const A of [2.5, 3, 4]) {
        const expected = formulas.map((e) => new Function("A", "B", "C", `return ${e}`)(A, 7, 10));
        assertClose(outOf(folder, `--set=A=${A}`), expected, lines);
    }
});

test("a number that is written as a float is one wherever nothing asks for an integer", () => {
    const top = "const L = 300.0, C = 2.99792458e8, N = 16, DX = L / 3;";
    const body = `let dr = L / N; Out[0] = f32(dr); let c = C; Out[1] = f32(c * c);
        var y = L; y /= 7; Out[2] = f32(y); Out[3] = f32(DX / N); Out[4] = f32(L / N > 18); Out[5] = f32(1 / N);`;
    assertClose(run(top, body), [18.75, 2.99792458e8 ** 2, 300 / 7, 6.25, 1, 1 / 16], []);
});

test("they still count, size and index", () => {
    const body = `var row: array<i32, N / 20>; row[N / 25] = 5; Out[0] = row[4];
        let half = ODD / 2; Out[half] = i32(half); let n = N; Out[1] = i32(id.x + n) + n;
        for (var s = ODD; s > 0; s >>= 1) { Out[2]++; }
        var i = N - 1; while (i >= 98) { i--; } Out[4] = i;
        let size = vec2(N, ODD); Out[5] = (vec2i(id.xy) + size / 2).y;
        switch ODD % 4 { case 3: { Out[6] = (ODD << 2) | 1; } default: {} }
        Out[7] = wrap(-1, ODD) + i32(f32(half));`;
    assert.deepEqual(run("const N = 1e2, ODD = 7;", body, { format: "i32" }), [5, 200, 3, 3, 97, 3, 29, 9]);
});

test("an override takes the schema's number", () => {
    const code = `override drag = 9.0; override on: bool; override own = 3; ${main("Out[0] = drag; Out[1] = f32(on); Out[2] = f32(own);")}`;
    assert.deepEqual(outOf(kernelFolder(code, { top: "const drag = 2, on = 1;" }), "--set=drag=0.25").slice(0, 3), [0.25, 1, 3]);
});

test("what stays ambiguous is refused", () => {
    const top = "const N = 7, R = 2.5;";
    assert.match(refusal(top, "Out[0] = f32(N / 2);"), /2:14: error: this is 3 if it divides integers and 3.5 if not/);
    assert.match(refusal(top, "Out[0] = f32(u32(N / 2 * 10));"), /3 if it divides integers/);
    assert.match(refusal(top, "const G = N / 2; Out[G] = x / G;"), /used in both ways/);
    assert.match(refusal(top, "var s = N; s /= 2; Out[0] = f32(s);"), /`s` could be an integer or a float/);
    assert.match(refusal(top, "Out[R] = 1;"), /an integer is needed here, but this is 2.5/);
});

test("a value that its type cannot hold is refused", () => {
    assert.match(refusal("const C6 = 6.3e-78;", "Out[0] = x * C6;"), /6.3e-78, which is too small for `f32`/);
    assert.match(refusal("const M = 2e30;", "Out[0] = x * (M * M);"), /4e\+60, which `f32` cannot hold/);
    assert.match(refusal("const N = 5e9;", "Out[id.x % N] = 1;"), /5000000000, which `u32` cannot hold/);
    const uniform = { resources: { P: 'type: "uniform", obj: p' } };
    assert.match(refusal("const p = { c6: 6.3e-78 };", "Out[0] = P.c6;", uniform), /`c6` cannot be 6.3e-78.*\n.*\n.*\n.*c6: "f64"/);
    assert.match(refusal("const p = { v: [1, 1e39] };", "Out[0] = P.v.x;", uniform), /would be infinite/);
    assertClose(run("const H = 1.05e-34, M = 9.1e-31;", "Out[0] = H * H / M * 1e38 * x;"), [1.05e-34 ** 2 / 9.1e-31 * 1e38], []);
});
