// Follows docs/tutorial.md: saves each file that it shows, and runs each `sh` block. A `console` block needs a person.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { build, readPng, root, scratch, spawn } from "./support.mjs";

const page = fs.readFileSync(path.join(root, "docs/tutorial.md"), "utf8");
const inFolder = (name) => path.join(scratch, "magnet", name);
const onsager = (temperature) => Math.max(1 - Math.sinh(2 / temperature) ** -4, 0) ** (1 / 8);

function asShell([, savedAs, language, text]) {
    if (language === "sh" || language === "console") {
        return language === "sh" ? text : "";
    }
    return `cat > ${savedAs ?? text.match(/^(?:\/\/|#) (\S+)\n/)[1]} <<'END'\n${text}END\n`;
}

test("the tutorial's commands lead to Onsager's curve", () => {
    const blocks = [...page.matchAll(/(?:`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```$/gms)];
    const env = { ...process.env, PATH: `${build}:${process.env.PATH}`, MPLCONFIGDIR: scratch };
    const { stdout, stderr } = spawn(0, "sh", ["-ec", blocks.map(asShell).join("")], { env });
    assert.doesNotMatch(stderr, /warning/i);
    assert.match(stdout, /1 passed, 0 failed/);

    const [header, ...rows] = fs.readFileSync(inFolder("curve.csv"), "utf8").trim().split(/\r?\n/).map((line) => line.split(","));
    assert.equal(rows.length, 16);
    for (const row of rows) {
        const [temperature, measured] = ["temperature", "Readback.magnetisation"].map((name) => Number(row[header.indexOf(name)]));
        // Five standard deviations on the cold side. On the warm side, the finite lattice's tail as well.
        const tolerance = temperature < 2.05 ? 0.006 : temperature < 2.25 ? 0.07 : temperature < 2.55 ? 0.85 : 0.13;
        assert.ok(Math.abs(measured - onsager(temperature)) < tolerance, `${measured} at ${temperature}`);
    }

    for (const [, name] of page.matchAll(/\(images\/tutorial-(\S+\.png)\)/g)) {
        const [made, shown] = [inFolder(name), path.join(root, `docs/images/tutorial-${name}`)].map(readPng);
        assert.deepEqual([made.width, made.height], [shown.width, shown.height]);
    }
});
