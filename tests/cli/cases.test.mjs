import { test } from "node:test";
import { assertKnownAnswers } from "./cases.mjs";

test("everything in tests/cases reaches its known answers", () => {
    assertKnownAnswers("tests/cases");
});
