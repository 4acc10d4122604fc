import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { serveFolder } from "../../bench/harness/chromium.ts";
import { toLink } from "../../web/playground/link.ts";
import { build, counter, folderWith, orrery, orreryJson, root } from "../cli/support.mjs";
import { decodePng, eventually, labelOf, newPage, saved, stepsPass } from "./support.mjs";

// Served from a subfolder, as project pages are.
const home = `${await serveFolder(build)}web/`;

async function open(t, fragment, options) {
    const page = await newPage(t, home, options);
    await page.goto(`${home}#/${fragment}`);
    return page;
}

const linkTo = async (files) =>
    `link/${await toLink(new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])))}`;
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
const textOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const totalBecomes = (page, text) =>
    eventually(async () => assert.equal(await labelOf(page, "Total").textContent(), text));
const setsTotal = (value) => counter["add.wgsl"].replace("+= params.rate", `= ${value}`);

async function copied(page, name) {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await click(page, name);
    return eventually(
        async () => (await page.evaluate(() => navigator.clipboard.readText())) || assert.fail("nothing was copied"),
    );
}

async function paste(page, box, text) {
    await page.evaluate((copy) => navigator.clipboard.writeText(copy), text);
    await box.press("ControlOrMeta+a");
    await box.press("ControlOrMeta+v");
}

async function rewrite(page, name, text) {
    await click(page, name);
    await paste(page, page.locator(".cm-content"), text);
}

test("the five steps, with an error handed back, end in a folder that runs natively", async (t) => {
    const page = await open(t, "");
    await page.getByRole("link", { name: "Start a simulation" }).click();
    await page.getByLabel("Your idea").fill("a counter");
    const request = await copied(page, "Copy the rulebook");
    assert.ok(request.startsWith(orrery(0, "rulebook").stdout) && request.includes("a counter"));

    await paste(page, page.getByLabel("with the schema"), "I would rather not.");
    await page.getByText("no schema or shader").waitFor();
    await paste(
        page,
        page.getByLabel("with the schema"),
        `Certainly!\r\n\r\n\`\`\`ts\r\n${counter["schema.ts"]}\`\`\`\r\nEnjoy.`,
    );
    await page.getByText("Took schema.ts").waitFor();
    assert.ok((await copied(page, "Copy the skeletons")).includes(orrery(0, "skeleton", folderWith(counter)).stdout));

    const reply = (code) =>
        paste(page, page.getByLabel("with the shaders"), `Here it is.\n\`\`\`wgsl\n${code}\`\`\`\n`);
    await reply(setsTotal("params.rat"));
    assert.match(await copied(page, "Copy for a model"), /add\.wgsl:3:\d+: error: .*`rat`[^]*\^[^]*`rate`/);
    await reply(setsTotal("6.5 * params.rate"));
    await click(page, "Run from the start");
    await totalBecomes(page, "6.50");
    assert.ok(await page.locator(".problems").isHidden());

    const [name, zip] = await saved(page, "Download");
    const files = Object.entries(unzipSync(zip));
    assert.deepEqual([name, ...files.map(([file]) => file)], ["counter.zip", "counter/schema.ts", "counter/add.wgsl"]);
    const folder = folderWith(Object.fromEntries(files.map(([file, bytes]) => [path.basename(file), bytes])));
    assert.equal(orreryJson(0, "run", folder, "--frames=2").readback.Readback.total, 6.5);
});

test("an edit takes over without a restart, an error is marked on its line, and both survive a reload", async (t) => {
    const page = await open(t, await linkTo(counter));
    await stepsPass(page, 5);
    await click(page, "Pause");
    await page.getByRole("button", { name: "Resume" }).waitFor();
    const steps = Number(/step (\d+)/.exec(await page.locator(".clock").textContent())[1]);

    await rewrite(page, "add.wgsl", setsTotal("/* 😀 */ nothing"));
    assert.equal(await page.locator(".cm-lintRange-error").textContent(), "nothing");
    await page.getByText("The last good one is still running").waitFor();
    await click(page, "schema.ts");
    await page.locator(".problems li button").click();
    await page.keyboard.press("Shift+End");
    await page.keyboard.insertText("-f32(Result.frames);");
    await page.locator(".problem").waitFor({ state: "hidden" });
    await click(page, "Step");
    await totalBecomes(page, `-${steps}.00`);

    await page.getByText("Saved in this browser").waitFor();
    await page.reload();
    await click(page, "add.wgsl");
    assert.equal(await textOf(page), setsTotal("/* 😀 */ -f32(Result.frames)"));
    const colours = await page
        .locator(".cm-line span")
        .evaluateAll((spans) => spans.map((span) => globalThis.getComputedStyle(span).color));
    assert.ok(new Set(colours).size >= 5, "WGSL is highlighted");
});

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

test("what a reply replaces can be undone", async (t) => {
    const page = await open(t, await linkTo(counter));
    await click(page, "Ask a model");
    await paste(page, page.getByLabel("with the shaders"), setsTotal("5.0"));
    await totalBecomes(page, "5.00");
    await click(page, "Code");
    await click(page, "add.wgsl");
    await page.locator(".cm-content").press("ControlOrMeta+z");
    assert.equal(await textOf(page), counter["add.wgsl"]);
});

test("a stranger's text stays text, and a broken link says so", async (t) => {
    const markup = "<img src=x onerror=document.body.remove()><script>document.body.remove()</script>";
    const readme = `# Hello\n\n${markup}\n\n[go](javascript:document.body.remove()) ![picture](picture.png) **bold**`;
    const link = await linkTo({
        ...counter,
        "schema.ts": counter["schema.ts"].replace("Counter", markup),
        "README.md": readme,
    });
    const page = await open(t, link);
    await stepsPass(page);
    await click(page, "About");
    assert.equal(await page.locator(".bar h1").textContent(), markup);
    assert.ok((await page.locator("article").textContent()).includes(markup));
    assert.deepEqual(await page.locator("article *").evaluateAll((all) => all.map(({ localName }) => localName)), [
        "h1",
        "p",
        "p",
        "strong",
    ]);
    await page.goto(`${home}#/${link.slice(0, -9)}`);
    await page.getByText("cut short").waitFor();
});

test("running out of memory is told, and the next edit runs", async (t) => {
    // Each of 200 shaders gets its own copy of a table that is as long as a file may be.
    const ids = Array.from({ length: 200 }, (_, i) => `s${i}`);
    const greedy = {
        ...Object.fromEntries(ids.map((id) => [`${id}.wgsl`, '#include "table.wgsl"\n@compute @workgroup_size(1) fn main() {}'])),
        "table.wgsl": `const TABLE = array(${"1,".repeat(120_000)});`,
        "schema.ts": `const schema = { shaders: ${JSON.stringify(ids.map((id) => ({ id, threads: 1 })))} };`,
    };
    const page = await open(t, await linkTo({ ...greedy, "add.wgsl": setsTotal("3.0") }));
    await page.locator(".problems").getByText("out of memory").waitFor();
    await rewrite(page, "schema.ts", counter["schema.ts"]);
    await totalBecomes(page, "3.00");
});

test("without WebGPU, code is still checked and skeletons still made", async (t) => {
    const page = await newPage(t, home);
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    await page.goto(`${home}#/${await linkTo({ "schema.ts": counter["schema.ts"] })}`);
    await page.getByText("has no WebGPU").waitFor();
    await page.locator(".problems").getByText("add.wgsl").first().waitFor();
    await click(page, "Update skeletons");
    await click(page, "add.wgsl");
    assert.match(await textOf(page), /fn main/);
    await page.locator(".problems").waitFor({ state: "hidden" });
});

test("on a phone, the gallery opens an example by keyboard, and a finger turns its camera", async (t) => {
    const page = await open(t, "", { viewport: { width: 360, height: 640 }, hasTouch: true });
    const fits = async () =>
        assert.ok(await page.evaluate(() => globalThis.document.documentElement.scrollWidth <= 360));
    const titles = fs
        .globSync("examples/*/README.md", { cwd: root })
        .sort()
        .map((file) => /^# (.*)/.exec(fs.readFileSync(path.join(root, file), "utf8"))[1]);
    await eventually(async () =>
        assert.deepEqual((await page.locator(".examples h3").allTextContents()).sort(), titles.sort()),
    );
    await fits();
    await page.getByRole("link", { name: "Pendulum wave" }).press("Enter");
    await page.locator("article").getByText("pendulums").waitFor();
    await stepsPass(page);
    for (const tab of ["Code", "Ask a model", "Controls"]) {
        await page.getByRole("button", { name: tab, exact: true }).press("Enter");
        await fits();
    }
    await click(page, "Pause");
    await page.getByRole("button", { name: "Resume" }).waitFor();
    const picture = async () => decodePng((await saved(page, "Save a PNG"))[1]).data;
    const before = await picture();
    assert.ok(before.equals(await picture()));
    const touch = await page.context().newCDPSession(page);
    for (const [type, ...touchPoints] of [
        ["touchStart", { x: 100, y: 150 }],
        ["touchMove", { x: 200, y: 170 }],
        ["touchEnd"],
    ]) {
        await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await eventually(async () => assert.ok(!before.equals(await picture())));
    await page.goto(`${home}#/rulebook`);
    await page.getByRole("heading", { name: "The schema", exact: true }).waitFor();
    await fits();
});
