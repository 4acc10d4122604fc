// Works the playground as its users do.
import assert from "node:assert/strict";
import { serveFolder } from "../../bench/harness/chromium.ts";
import { toLink } from "../../web/playground/link.ts";
import { build, counter } from "../cli/support.mjs";
import { eventually, labelOf, newPage } from "./support.mjs";

// Served from a subfolder, as project pages are.
export const home = `${await serveFolder(build)}web/`;

export async function open(t, fragment, options) {
    const page = await newPage(t, home, options);
    await page.goto(`${home}#/${fragment}`);
    return page;
}

export const linkTo = async (files) =>
    `link/${await toLink(new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])))}`;
export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const textOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
export const totalBecomes = (page, text) =>
    eventually(async () => assert.equal(await labelOf(page, "Total").textContent(), text));
export const setsTotal = (value) => counter["add.wgsl"].replace("+= params.rate", `= ${value}`);

export const withSlider = {
    ...counter,
    "schema.ts": counter["schema.ts"].replace(
        "uis: [",
        'uis: [{ type: "range", obj: state, name: "rate", label: "Rate", min: 0, max: 9, step: 1 }, ',
    ),
};

export async function copied(page, name) {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await click(page, name);
    return eventually(
        async () => (await page.evaluate(() => navigator.clipboard.readText())) || assert.fail("nothing was copied"),
    );
}

export async function paste(page, box, text) {
    await page.evaluate((copy) => navigator.clipboard.writeText(copy), text);
    await box.press("ControlOrMeta+a");
    await box.press("ControlOrMeta+v");
}

export async function rewrite(page, name, text) {
    await click(page, "Code");
    await click(page, name);
    await paste(page, page.locator(".cm-content"), text);
}

export const filesBecome = (page, names) =>
    eventually(async () => assert.deepEqual(await page.locator(".files button").allTextContents(), names));

export async function textBecomes(page, name, text) {
    await click(page, "Code");
    await click(page, name);
    await eventually(async () => assert.equal(await textOf(page), text));
}

export async function giveName(page, name) {
    await page.getByRole("dialog").getByLabel("Name", { exact: true }).fill(name);
    await page.keyboard.press("Enter");
}

/** Reloads once all is saved. Until then the page asks the user to stay. */
export async function reload(page) {
    const mayLeave = () => globalThis.dispatchEvent(new Event("beforeunload", { cancelable: true }));
    await eventually(async () => assert.ok(await page.evaluate(mayLeave)));
    await page.reload();
}

export async function savedNamesBecome(page, names) {
    await page.getByRole("link", { name: "the gallery" }).click();
    await page.locator(".examples").waitFor();
    await eventually(async () => assert.deepEqual((await page.locator(".saved strong").allTextContents()).sort(), names));
}

/** The counter, saved in the browser with a shader that sets its total to 11. */
export async function openSavedCounter(t, files = {}) {
    const page = await open(t, await linkTo({ ...counter, ...files }));
    await rewrite(page, "add.wgsl", setsTotal("11.0"));
    await page.waitForURL(/#\/saved\//);
    await totalBecomes(page, "11.00");
    return page;
}

/** A file as a model's reply gives it. */
export const block = (name, text) => `\`\`\`\n// ${name}\n${text}\`\`\`\n`;

/** Pastes a reply, and waits to be told what came of it. */
export async function reply(page, text, outcome) {
    await click(page, "Ask a model");
    await paste(page, page.getByLabel("with the schema"), text);
    await page.locator(".outcome").getByText(outcome).waitFor();
}
