// Writes the start of an exported page, which `orrery export` ends with the simulation.
// Usage: player.ts orrery.wasm player.html
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { bundle } from "./bundle.ts";

const [wasm, output] = process.argv.slice(2);
const script: string = bundle("web/player/main.ts");
const policy: string[] = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
];

mkdirSync(dirname(output), { recursive: true });
// A module runs once the whole page has been read.
writeFileSync(
    output,
    `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Orrery</title>
<link rel="icon" href="data:,">
<style>${bundle("web/panel/page.css")}</style>
<body>
<noscript><style>.orrery-loading { display: none; }</style>This simulation needs JavaScript and WebGPU.</noscript>
<p class="orrery-loading" role="status">Loading…</p>
<script type="module">${script}</script>
<script type="text/plain" id="core">${gzipSync(readFileSync(wasm), { level: 9 }).toString("base64")}</script>
`,
);
