// A page of Chromium that makes batch runs.
import { runInPage } from "../../bench/harness/chromium.ts";
import { runnerIn } from "./runs.mjs";
import { browser } from "./support.mjs";

export const page = await browser.newPage();
await runInPage(page, "tests/web/probe.ts");
export const inBrowser = runnerIn(page);
