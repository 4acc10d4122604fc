import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, correlation, mean, tabulate } from "./probe.ts";

const count = 4096;
// Scattered over 64 units each way, so that nearly every point has a cell to itself.
const setup = "let p = vec3f(random(), random(), random()) * 64.0 - 32.0; const h = 1.0 / 128.0;";

test("each noise is centred, bounded, continuous across cells and unrelated far away", () => {
    for (const noise of ["value_noise(@.xy)", "value_noise(@)", "noise(@.xy)", "noise(@)", "fbm(@.xy, 4u)", "fbm(@, 4u)"]) {
        const columns = ["sample(p)", "sample(p + 3.0)", "sample(round(p) + 1e-4) - sample(round(p) - 1e-4)"];
        const declarations = `fn sample(p: vec3f) -> f32 { return ${noise.replace("@", "p")}; }`;
        const [here, far, jumps] = tabulate("f32", { count, setup, declarations, columns });
        assert.ok(here.every((value) => Math.abs(value) <= 1), noise);
        assert.ok(mean(here.map(Math.abs)) > 0.1, noise);
        assertNear(mean(here), 0, 0.05, noise);
        assertNear(correlation(here, far), 0, 0.1, noise);
        for (const jump of jumps) assertNear(jump, 0, 3e-3, noise);
    }
});

const slope = (field, axis) => `(${field.replace("@", `(p + h * vec3f(${axis}))`)} - ${field.replace("@", `(p - h * vec3f(${axis}))`)}) / (2.0 * h)`;

test("curl noise is the curl that finite differences give, and has no divergence", () => {
    const [x, y, z] = ["1, 0, 0", "0, 1, 0", "0, 0, 1"];
    const [errorX, errorY, divergence, speed] = tabulate("f32", {
        count,
        setup,
        columns: [
            `curl_noise(p.xy).x - ${slope("noise(@.xy)", y)}`,
            `curl_noise(p.xy).y + ${slope("noise(@.xy)", x)}`,
            "divergence(p)",
            "length(curl_noise(p))",
        ],
        declarations: `fn divergence(p: vec3f) -> f32 {
            const h = 1.0 / 128.0;
            var total = 0.0;
            for (var axis = 0u; axis < 3u + orrery.step; axis++) {
                total += ${slope("curl_noise(@)[axis]", `array(vec3f(${x}), vec3f(${y}), vec3f(${z}))[axis]`)};
            }
            return total;
        }`,
    });
    for (const error of [...errorX, ...errorY]) assertNear(error, 0, 5e-3, "the curl of noise");
    for (const value of divergence) assertNear(value, 0, 2e-2, "the divergence of curl_noise");
    assert.ok(mean(speed) > 0.5);
});
