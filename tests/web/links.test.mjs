// Opening someone else's link in the playground.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { counter } from "../cli/support.mjs";
import { click, home, linkTo, open, withSlider } from "./playground.mjs";
import { stepsPass } from "./support.mjs";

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

test("a link whose picture would fill the page's memory is refused by the limit", async (t) => {
    const picture = PNG.sync.write(new PNG({ width: 1, height: 1 }));
    [16, 20].forEach((side) => picture.writeUInt32BE(16384, side));
    const resource = 'Land: { type: "texture", format: "rgba8unorm", width: 16384, height: 16384, data: "land.png" },';
    const schema = counter["schema.ts"].replace("resources: {", `$& ${resource}`);
    const page = await open(t, await linkTo({ ...counter, "schema.ts": schema, "land.png": picture }));
    await page.locator(".problems").getByText(/land\.png.*256 MiB/).waitFor();
});
