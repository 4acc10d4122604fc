// Each relative link in the manual leads to a file, and to a heading if it names one.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/places.ts";
import { filesLike, textOf } from "./support.mjs";

const proseOf = (page) => textOf(page).replace(/^```[^]*?^```/gm, "");

const anchorsOf = (page) =>
    [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
        heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));

function resolves(page, link) {
    const [file, anchor] = link.split("#");
    const target = file ? path.join(path.dirname(page), file) : page;
    return fs.existsSync(path.join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test("relative links resolve", () => {
    const links = filesLike("README.md", "docs/*.md", "examples/*/README.md").flatMap((page) =>
        [...proseOf(page).replace(/`.*?`/g, "").matchAll(/\]\((?!\w+:)(.*?)\)/g)].map(([, link]) => [page, link]));
    assert.notEqual(links.length, 0);
    assert.deepEqual(links.filter(([page, link]) => !resolves(page, link)), []);
});
