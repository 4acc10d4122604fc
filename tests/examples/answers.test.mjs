import assert from "node:assert/strict";
import { test } from "node:test";
import { assertKnownAnswers } from "../cli/cases.mjs";

test("every example reaches its known answers, without a warning", () => {
    assert.doesNotMatch(assertKnownAnswers("examples"), /warning/);
});
