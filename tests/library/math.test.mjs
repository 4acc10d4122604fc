import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, tabulate } from "./probe.ts";

const modulo = (value, period) => value - period * Math.floor(value / period);

test("integers wrap as the floored remainder does", () => {
    const values = [0, 1, -1, 767, 768, -768, -769, 100000, -100000, 2 ** 31 - 1, -(2 ** 31)];
    const periods = [1, 2, 7, 768, 2 ** 31 - 1];
    const pairs = periods.flatMap((period) => values.map((value) => [value, period]));
    const table = tabulate("i32", {
        count: pairs.length,
        setup: `let pair = array(${pairs.map((pair) => `vec2i(${pair})`)})[i];`,
        columns: ["wrap(pair.x, pair.y)", "wrap(vec2i(5, pair.x), pair.y).y", "wrap(vec3i(5, 6, pair.x), vec3i(3, 4, pair.y)).z"],
    });
    for (const column of table) assert.deepEqual(column, pairs.map((pair) => modulo(...pair)));
});

test("floats wrap into the period, and never onto its end", () => {
    const values = [0, 0.75, 3, 2.9999998, -1e-10, -0.25, 7.5, -6, 1e30].map(Math.fround);
    const table = tabulate("f32", {
        count: values.length,
        setup: `let x = array<f32, ${values.length}>(${values.map((value) => value.toExponential())})[i];`,
        columns: ["wrap(x, 3.0)", "wrap(vec2f(9.0, x), vec2f(2.0, 3.0)).y", "wrap(vec3f(9.0, 9.0, x), 3.0).z"],
    });
    for (const column of table) {
        assert.ok(column.every((value) => value >= 0 && value < 3));
        assert.deepEqual(column.slice(0, -1), [0, 0.75, 0, values[3], 0, 2.75, 1.5, 0]);
    }
});

test("PI and TAU", () => {
    const [[pi], [tau]] = tabulate("f32", { count: 1, columns: ["PI", "TAU"] });
    assertNear(pi, Math.PI, 2e-7, "PI");
    assertNear(tau, 2 * Math.PI, 4e-7, "TAU");
});
