// A slider's number, as it is typed and shown.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readNumber, spellNumber } from "../../web/panel/numbers.ts";

const WIDE = { min: -1e9, max: 1e9 };

test("numbers are read as people write them", () => {
    const everywhere = {
        "0,2": 0.2, "0,125": 0.125, "12,5": 12.5, "1,234,567": 1234567, "1,234.5": 1234.5, "1.234,5": 1234.5,
        "80 000": 80000, "80\u202f000,5": 80000.5, "80'000": 80000, "1,00,000": 100000, "80.000": 80, " −2e-3 ": -0.002,
        "８０": 80, ".5": 0.5,
    };
    for (const [typed, value] of Object.entries(everywhere)) {
        assert.deepEqual([readNumber(typed, WIDE, "en"), readNumber(typed, WIDE, "de")], [value, value], typed);
    }
    assert.deepEqual([readNumber("80,000", WIDE, "en"), readNumber("80,000", WIDE, "de")], [80000, 80]);
});

test("what is no number, or is in doubt, is refused", () => {
    for (const typed of ["", "fast", "0x10", "1e999", "1,2,3", "1 2", "5 kg"]) {
        assert.match(readNumber(typed, WIDE, "en").problem, /is not a number/, typed);
    }
    assert.match(readNumber("1,500", { min: 0, max: 2 }, "en").problem, /1500 or 1\.5/);
    assert.match(readNumber("80,000", { min: 1000, max: 1e5 }, "de").problem, /80000 or 80/);
});

test("a number is shown whole", () => {
    const shown = [9.8149, 9.8, 0.1 + 0.2, -0, -0.0001, 1e-9].map((value) => spellNumber(value, 2));
    assert.deepEqual(shown, ["9.8149", "9.80", "0.30", "0.00", "-0.0001", "1e-9"]);
});
