import assert from "node:assert/strict";
import { test } from "node:test";
import { counterWith, orrery, orreryJson } from "./support.mjs";

const expecting = (expect, edits = []) =>
    counterWith(edits, { "expect.json": typeof expect === "string" ? expect : JSON.stringify(expect, null, 1) });
const total = (value, tol) => ({ "Readback.total": { value, tol } });

test("each simulation passes or fails by itself", () => {
    const nan = [["add.wgsl", "+= params.rate", "= bitcast<f32>(0x7fc00000u + Result.frames)"]];
    const folders = [
        expecting({ frames: 4, set: { rate: 0.5 }, dt: 2, values: { ...total(2), "Readback.time": { value: 6 } } }),
        expecting({ frames: 4, values: total(4.5, 0.4) }),
        expecting({ frames: 4, values: total(4.5, 0.5) }),
        expecting({ frames: 1, values: total(0, 1e300) }, nan),
        "nowhere",
        expecting({ frames: 1, values: { "Readback.pair": { value: [1, 1.5], tol: [0, 0.5] } } }),
        expecting({ frames: 1, values: { "Readback.pair": { value: [1, 1.5], tol: 0.1 } } }),
        expecting({ frames: 5, actions: ["restart@3"], values: total(2) }),
        expecting(`\ufeff{"frames": 2,\r\n"values": {"Readback.total": {"value": 2}}}\r\n`),
    ];
    const { ok, passed, failed, results } = orreryJson(1, "test", ...folders);
    assert.deepEqual([ok, passed, failed], [false, 5, 4]);
    assert.deepEqual(results.map((result) => result.ok), [true, false, true, false, false, true, false, true, true]);
    assert.deepEqual(results[1].values, [{ name: "Readback.total", ok: false, actual: 4, expected: 4.5, tol: 0.4 }]);
    assert.equal(results[3].values[0].actual, "NaN");
    assert.match(orrery(1, "test", ...folders.slice(0, 2)).stdout, /is 4; expected 4.5 within 0.4\n1 passed, 1 failed\n$/);
});

test("a bad expect.json is reported at its place", () => {
    const values = '"values": {"Readback.total": {"value": 1}}';
    const cases = [
        ["", 1, 1, /expected/],
        [`{"frames": 1,\n${values},}`, 2, 44, /expected/],
        [`{"frames": 1,\n "frame": 2, ${values}}`, 2, 2, /unknown key `frame`\ndid you mean `frames`/],
        [`{"frames": 1.5, ${values}}`, 1, 2, /whole number/],
        [`{"frames": 1, "set": [1], ${values}}`, 1, 15, /must be an object/],
        [`{"frames": 1, "actions": ["go"], ${values}}`, 1, 15, /a name and a frame/],
        ['{"frames": 1, "values": {}}', 1, 1, /at least one/],
        ["[]", 1, 1, /needs `frames`/],
        ['{"frames": 1, "values": {"Readback.total": 1}}', 1, 26, /needs a `value`/],
        ['{"frames": 1, "values": {"Readback.total": {"value": 1, "tol": -1}}}', 1, 57, /from 0 up/],
        ['{"frames": 1, "values": {"Readback.total": {"value": 1, "tolerance": 1}}}', 1, 57, /unknown key/],
    ];
    const { results } = orreryJson(1, "test", ...cases.map(([text]) => expecting(text)));
    cases.forEach(([text, line, column, message], index) => {
        const [found] = results[index].messages;
        assert.deepEqual([found.line, found.column], [line, column], text);
        assert.match(`${found.message}\n${found.mend}`, message);
    });
});

test("a name or a shape that does not fit fails before the run", () => {
    const frames = 1e12;
    const { stderr } = orrery(1, "test", counterWith(),
        expecting({ frames, values: { "Readback.totl": { value: 1 } } }),
        expecting({ frames, values: { "Readback.pair": { value: 1 } } }));
    assert.match(stderr, /expect.json`: there is no such file[^]*did you mean `total`[^]*has 2 components/);
});
