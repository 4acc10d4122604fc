// Running and editing a simulation in the playground, and finding the way about it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { counter, root } from "../cli/support.mjs";
import {
    click, copied, filesBecome, giveName, home, linkTo, open, openSavedCounter, reload, rewrite, savedNamesBecome, setsTotal,
    textBecomes, textOf, totalBecomes, withSlider,
} from "./playground.mjs";
import { decodePng, eventually, newPage, saved, stepsPass } from "./support.mjs";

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

    await reload(page);
    await page.locator(".cm-line").first().waitFor();
    assert.equal(await textOf(page), setsTotal("/* 😀 */ -f32(Result.frames)"));
    const colours = await page
        .locator(".cm-line span")
        .evaluateAll((spans) => spans.map((span) => globalThis.getComputedStyle(span).color));
    assert.ok(new Set(colours).size >= 5, "WGSL is highlighted");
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
    assert.doesNotMatch(await page.locator(".problems").textContent(), /orrery/);
    assert.doesNotMatch(await copied(page, "Copy for a model"), /orrery skeleton/);
    await page.locator(".problems").getByRole("button", { name: "Update skeletons", exact: true }).click();
    await click(page, "Code");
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

test("a link opens on its picture and controls on any screen, and all of them can be reached", async (t) => {
    const page = await open(t, await linkTo(withSlider), { hasTouch: true });
    await stepsPass(page);
    for (const [width, height] of [[844, 390], [568, 320], [390, 844], [1280, 720]]) {
        await page.setViewportSize({ width, height });
        await click(page, "Controls");
        const picture = await page.locator(".orrery-stage canvas").boundingBox();
        assert.ok(picture.width * picture.height > 0.33 * width * height, `the picture is small at ${width} by ${height}`);
        // A trial click fails if anything covers the control.
        await page.getByRole("slider", { name: "Rate" }).click({ trial: true });
        await page.getByRole("button", { name: "Pause" }).click({ trial: true });
        await click(page, "Code");
        assert.ok((await page.locator(".cm-editor").boundingBox()).height > 120);
        const overflow = () => globalThis.document.body.scrollWidth - globalThis.innerWidth;
        assert.equal(await page.evaluate(overflow), 0);
    }
});

test("a link still opens with a sentence's punctuation after it", async (t) => {
    const link = await linkTo(counter);
    const page = await open(t, `${link}.`);
    for (const ending of [")", "),", "%22", "。"]) {
        await page.getByRole("button", { name: "Controls", pressed: true }).waitFor();
        await page.goto(`${home}#/rulebook`);
        await page.locator(".workspace").waitFor({ state: "detached" });
        await page.goto(`${home}#/${link}${ending}`);
    }
    await stepsPass(page);
});

test("a page says that it is loading, and Back finds the gallery where it was", async (t) => {
    const page = await newPage(t, home);
    const { promise: arrival, resolve: arrive } = Promise.withResolvers();
    const scroll = () => page.evaluate(() => globalThis.scrollY);
    await page.route("**/orrery.wasm", async (route) => (await arrival, route.continue()));
    await page.goto(home);
    const card = page.getByRole("link", { name: "Pendulum wave" });
    await card.scrollIntoViewIfNeeded();
    await card.focus();
    const before = await scroll();
    assert.ok(before > 500);
    await card.press("Enter");
    await page.getByText("Loading…").waitFor();
    arrive();
    await page.locator(".workspace").waitFor();
    assert.equal(await page.locator(".loading").count(), 0);
    await page.goBack();
    await card.waitFor();
    assert.equal(await scroll(), before);
});

test("Update skeletons finds nothing to do in an example, and saves no copy", async (t) => {
    const page = await newPage(t, home);
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    // The first declares only some of what its shaders bind.
    for (const name of ["mesh-deformer", "lorenz"]) {
        await page.goto(`${home}#/example/${name}`);
        await page.getByRole("button", { name: "About", pressed: true }).waitFor();
        await click(page, "Code");
        await click(page, "Update skeletons");
        await page.getByText("already fit the schema").waitFor();
    }
    await savedNamesBecome(page, []);
});

test("Ctrl+Enter on broken code says so, and restarts nothing later", async (t) => {
    const page = await openSavedCounter(t);
    await stepsPass(page, 3);
    await click(page, "Pause");
    await page.getByRole("button", { name: "Resume" }).waitFor();
    const clock = await page.locator(".clock").textContent();
    await rewrite(page, "add.wgsl", setsTotal("nothing"));
    await page.keyboard.press("ControlOrMeta+Enter");
    await page.getByText("cannot run from the start").waitFor();
    await page.locator(".problem").waitFor();
    await rewrite(page, "add.wgsl", setsTotal("f32(Result.frames)"));
    await page.locator(".problem").waitFor({ state: "hidden" });
    await click(page, "Step");
    await totalBecomes(page, `${/step (\d+)/.exec(clock)[1]}.00`);
    assert.ok(await page.getByRole("button", { name: "Resume" }).isVisible());
});

test("a file can be renamed, but not over another, and a missing schema is an error", async (t) => {
    const page = await open(t, await linkTo({ "schema.ts": counter["schema.ts"], "sum.wgsl": setsTotal("8.0") }));
    await click(page, "Code");
    await click(page, "sum.wgsl");
    await click(page, "Rename");
    await giveName(page, "schema.ts");
    await page.getByText("already a file schema.ts").waitFor();
    await giveName(page, "add.wgsl");
    await filesBecome(page, ["schema.ts", "add.wgsl"]);
    await totalBecomes(page, "8.00");

    await click(page, "schema.ts");
    await click(page, "Delete");
    await page.locator(".problems").getByText("schema.ts").first().waitFor();
    await click(page, "Undo");
    await page.locator(".problems").waitFor({ state: "hidden" });
    await textBecomes(page, "schema.ts", counter["schema.ts"]);
});

test("a link whose picture would fill the page's memory is refused by the limit", async (t) => {
    const picture = PNG.sync.write(new PNG({ width: 1, height: 1 }));
    [16, 20].forEach((side) => picture.writeUInt32BE(16384, side));
    const resource = 'Land: { type: "texture", format: "rgba8unorm", width: 16384, height: 16384, data: "land.png" },';
    const schema = counter["schema.ts"].replace("resources: {", `$& ${resource}`);
    const page = await open(t, await linkTo({ ...counter, "schema.ts": schema, "land.png": picture }));
    await page.locator(".problems").getByText(/land\.png.*256 MiB/).waitFor();
});
