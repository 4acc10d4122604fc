// Real Chromium, on its software GPU.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { PNG } from "pngjs";
import { LACK, launchChromium } from "../../bench/harness/chromium.ts";
import { root } from "../cli/support.mjs";

if (LACK) {
    assert.ok(!process.env.CI, LACK);
    console.log(`Browser tests are skipped: ${LACK}.`);
    process.exit(0);
}

/** Only a run that has gone wrong takes this long. */
const PATIENCE = 60_000;

export const browser = await launchChromium(true);
after(() => browser.close());

/** A page of its own browser profile. The test fails if it throws, or asks for anything outside `home`. */
export async function newPage(t, home, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 900, height: 600 }, permissions, ...options });
    const faults = [];
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => {
        if (![home, "blob:", "data:"].flat().some((start) => request.url().startsWith(start))) {
            faults.push(`asked for ${request.url()}`);
        }
    });
    t.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
    });
    return context.newPage();
}

/** Its picture is the colour (red, green, blue), and it has a control of every kind. */
export const dish = path.join(root, "tests/live/dish");

export const decodePng = (bytes) => PNG.sync.read(bytes);

export function middleOf({ width, height, data }) {
    const at = 4 * ((height >> 1) * width + (width >> 1));
    return [...data.subarray(at, at + 3)];
}

export async function stepsPass(page, count = 2) {
    const step = async () =>
        Number(/step ([\d,]+)/.exec(await page.locator(".clock").textContent())?.[1].replaceAll(",", "") ?? 0);
    const first = await step();
    await eventually(async () => assert.ok((await step()) >= first + count));
}

/** Repeats a check until it passes. */
export async function eventually(check) {
    for (const start = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, 100))) {
        try {
            return await check();
        } catch (error) {
            if (Date.now() - start > PATIENCE) {
                throw error;
            }
        }
    }
}

/** The name and bytes of the file that a button saves. */
export async function saved(page, name) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    return [download.suggestedFilename(), fs.readFileSync(await download.path())];
}

/** A label's value in the panel. */
export const labelOf = (page, text) => page.locator(".row", { hasText: text }).locator("output").first();
