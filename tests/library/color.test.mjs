import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertNear, tabulate } from "./probe.ts";

const channels = (color) => ["r", "g", "b"].map((channel) => `${color}.${channel}`);

test("the colour maps follow Matplotlib's tables, and clamp beyond them", () => {
    const maps = Object.entries(JSON.parse(readFileSync(new URL("color-maps.json", import.meta.url), "utf8")).maps);
    const table = tabulate("f32", { count: 20, columns: maps.flatMap(([name]) => channels(`${name}((f32(i) - 1.0) / 17.0)`)) });
    maps.forEach(([name, entries], map) => {
        const colors = entries.split(" ").map((hex) => Buffer.from(hex, "hex"));
        [colors[0], ...colors, colors.at(-1)].forEach((color, i) =>
            color.forEach((level, channel) => assertNear(255 * table[3 * map + channel][i], level, 4.1, `${name} at entry ${i}`)));
    });
});

test("conversions give known colours", () => {
    const known = {
        "rgb(0x3366ffu)": [0.2, 0.4, 1],
        "hsv(1.0 / 12.0, 1.0, 1.0)": [1, 0.5, 0],
        "hsv(-1.0 / 3.0, 0.5, 0.8)": [0.4, 0.4, 0.8],
        "hsv(0.5, 1.0, 0.5)": [0, 0.5, 0.5],
        // IEC 61966-2-1
        "srgb_to_linear(vec3f(0.02, 0.5, 1.0))": [0.00154799, 0.21404114, 1],
        "linear_to_srgb(vec3f(0.0, 0.002, 0.18))": [0, 0.02584, 0.46135613],
    };
    const table = tabulate("f32", { count: 1, columns: Object.keys(known).flatMap(channels) });
    Object.entries(known).forEach(([call, color], index) =>
        color.forEach((value, channel) => assertNear(table[3 * index + channel][0], value, 1e-5, call)));
});
