// What was changed or deleted in the playground can be brought back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { counter } from "../cli/support.mjs";
import {
    click, filesBecome, giveName, home, linkTo, openSavedCounter, reload, rewrite, savedNamesBecome, setsTotal,
    textBecomes, textOf, totalBecomes,
} from "./playground.mjs";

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
