// Nothing that was typed into the playground is lost.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { counter, root } from "../cli/support.mjs";
import {
    click, copied, filesBecome, giveName, home, linkTo, open, openSavedCounter, reload, rewrite, savedNamesBecome, setsTotal,
    textBecomes, textOf, totalBecomes,
} from "./playground.mjs";
import { eventually, newPage } from "./support.mjs";

/** Written by the release that it names. When a test of one fails, mend the playground: never write it again. */
const golden = (name) => fs.readFileSync(path.join(root, "tests/web/golden", name), "utf8");

test("a shared link runs, and neither it nor a second tab replaces saved work", async (t) => {
    const page = await open(t, await linkTo(counter));
    await rewrite(page, "add.wgsl", setsTotal("11.0"));
    await page.waitForURL(/#\/saved\//);
    const mine = page.url();
    await click(page, "Share");
    const link = await copied(page, "Copy the link");
    const stale = await page.context().newPage();
    await stale.goto(mine);
    await stale.locator(".cm-content").waitFor();
    await page.bringToFront();
    await click(page, "Close");
    await rewrite(page, "add.wgsl", setsTotal("22.0"));
    await totalBecomes(page, "22.00");

    await stale.bringToFront();
    await rewrite(stale, "add.wgsl", setsTotal("33.0"));
    await stale.waitForURL((url) => url.href !== mine);
    await stale.getByText("this one is now “Counter (2)”").waitFor();
    await stale.close();
    await page.goto(link);
    await totalBecomes(page, "11.00");
    await rewrite(page, "add.wgsl", setsTotal("44.0"));
    await page.waitForURL(/#\/saved\//);
    await page.goto(mine);
    await totalBecomes(page, "22.00");
    await page.goto(home);
    await eventually(async () => assert.equal(await page.locator(".saved li").count(), 3));
});

test("work that the browser could not save is not left without asking", async (t) => {
    const page = await open(t, await linkTo(counter));
    await page.evaluate(() => {
        globalThis.IDBObjectStore.prototype.put = () => {
            throw new Error("no room");
        };
    });
    await rewrite(page, "add.wgsl", setsTotal("4.0"));
    await page.getByText("Not saved (no room)").waitFor();
    const address = page.url();
    const leave = async (answer) => {
        const asked = page.waitForEvent("dialog").then((dialog) => dialog[answer]());
        await Promise.all([asked, page.getByRole("link", { name: "the gallery" }).click()]);
    };
    await leave("dismiss");
    await eventually(() => assert.equal(page.url(), address));
    assert.match(await textOf(page), /= 4\.0/);
    await leave("accept");
    await page.getByRole("link", { name: "Start a simulation" }).waitFor();
});

test("typing, a paste and a deleted file can each be undone after a reload", async (t) => {
    const page = await openSavedCounter(t, { "notes.txt": "my notes" });
    const editor = page.locator(".cm-content");
    await editor.press("ControlOrMeta+End");
    await editor.pressSequentially("// mine");
    await rewrite(page, "add.wgsl", "the wrong clipboard");
    await click(page, "notes.txt");
    await click(page, "Delete");
    await click(page, "add.wgsl");
    await reload(page);
    await filesBecome(page, ["schema.ts", "add.wgsl"]);

    await editor.press("ControlOrMeta+z");
    assert.equal(await textOf(page), `${setsTotal("11.0")}// mine`);
    const undo = async (label) => {
        await click(page, "History");
        await page.getByRole("listitem").filter({ hasText: label }).last().getByRole("button").click();
    };
    await undo("Deleted notes.txt");
    await textBecomes(page, "notes.txt", "my notes");
    await undo("Pasted into add.wgsl");
    await textBecomes(page, "add.wgsl", counter["add.wgsl"]);
    await reload(page);
    await undo(/Undid \d changes/);
    await textBecomes(page, "add.wgsl", `${setsTotal("11.0")}// mine`);
});

test("saved simulations are told apart and named, and a deleted one waits until it is erased", async (t) => {
    const page = await openSavedCounter(t);
    await page.goto(`${home}#/${await linkTo(counter)}`);
    await page.getByText("From a link").waitFor();
    await rewrite(page, "add.wgsl", setsTotal("22.0"));
    await click(page, "Counter (2)");
    await giveName(page, "For Monday");
    // The user's name outlasts the schema's.
    await rewrite(page, "schema.ts", counter["schema.ts"].replace("Counter", "Tally").replace("Places: 2", "Places: 1"));
    await totalBecomes(page, "22.0");
    await savedNamesBecome(page, ["Counter", "For Monday"]);
    await click(page, "Rename Counter");
    await giveName(page, "For Friday");

    await click(page, "Delete For Monday");
    await click(page, "Undo");
    await click(page, "Delete For Friday");
    await page.getByText("Deleted “For Friday”").waitFor();
    await page.reload();
    await savedNamesBecome(page, ["For Monday"]);
    await page.getByText("Deleted (1)").click();
    await click(page, "Restore");
    await click(page, "Delete For Monday");
    await click(page, "Erase For Monday");
    await click(page, "Erase");
    await page.locator(".deleted").waitFor({ state: "hidden" });
    await page.getByRole("link", { name: "For Friday" }).click();
    await totalBecomes(page, "11.00");
});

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
