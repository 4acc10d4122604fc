// The playground opens the links and saved simulations of earlier releases.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root } from "../cli/support.mjs";
import { filesBecome, home, open, reload, rewrite, savedNamesBecome, textBecomes, totalBecomes } from "./playground.mjs";
import { newPage } from "./support.mjs";

/** Written by the release that it names. When a test of one fails, mend the playground: never write it again. */
const golden = (name) => fs.readFileSync(path.join(root, "tests/web/golden", name), "utf8");

/** Its total is a gain of 2 times a table's 1.5 + 2 + 4, plus a picture's grey of 51 / 255. */
async function assertIsGolden(page) {
    await totalBecomes(page, "15.20");
    await filesBecome(page, ["schema.ts", "add.wgsl", "cloud.png", "rain.csv", "README.md"]);
    assert.equal(await page.locator(".bar h1").textContent(), "Météo 天気");
}

test("a link of release 0.1.0 opens", async (t) => {
    await assertIsGolden(await open(t, golden("link-0.1.0.txt").trim().slice("#/".length)));
});

test("a simulation that release 0.1.0 saved opens, and is edited in its place", async (t) => {
    const page = await newPage(t, home);
    const stored = JSON.parse(golden("saved-0.1.0.json"));
    await page.goto(`${home}mark.svg`);
    await page.evaluate(async ({ database, version, store, key, value }) => {
        const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        const files = new Map(Object.entries(value.files).map(([name, base64]) => [name, bytesOf(base64)]));
        const request = globalThis.indexedDB.open(database, version);
        request.onupgradeneeded = () => request.result.createObjectStore(store).put({ ...value, files }, key);
        await new Promise((resolve) => (request.onsuccess = resolve));
    }, stored);
    await page.goto(home);
    await page.getByRole("link", { name: "Météo 天気" }).click();
    await assertIsGolden(page);
    await rewrite(page, "README.md", "Dry.");
    await reload(page);
    await textBecomes(page, "README.md", "Dry.");
    assert.ok(page.url().endsWith(stored.key));
    await savedNamesBecome(page, ["Météo 天気"]);
});
