// A page of Firefox that makes batch runs. Without Firefox, the test that imports this is skipped.
import assert from "node:assert/strict";
import { after } from "node:test";
import { runInPage } from "../../bench/harness/chromium.ts";
import { Firefox, LACK } from "./firefox.ts";
import { runnerIn } from "./runs.mjs";

if (LACK) {
    assert.ok(!process.env.CI, LACK);
    console.log(`Browser tests are skipped: ${LACK}.`);
    process.exit(0);
}

export const firefox = await Firefox.launch();
after(() => firefox.close());
await runInPage(firefox, "tests/web/probe.ts");
export const inBrowser = runnerIn(firefox);
