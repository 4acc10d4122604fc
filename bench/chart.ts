// Draws how many times as fast Orrery is as each baseline, from the results of `make bench`.
// usage: node bench/chart.ts [RESULTS.json] > chart.svg
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILD } from "./harness/orrery.ts";
import type { Cell, Results } from "./harness/suite.ts";

type Row = Record<string, Cell>;

interface Bar {
    label: string;
    ratio: number;
}

/** Bars from the rows of a suite's first table. */
interface Group {
    suite: string;
    title: string;
    baseline: string;
    bars: (rows: Row[]) => Bar[];
}

function column(name: string, label: (first: Cell) => string = String): Group["bars"] {
    return (rows) => rows.map((row) => ({ label: label(Object.values(row)[0]), ratio: Number(row[name]) }));
}

function spread(rows: Row[]): Bar[] {
    const bars = column("Orrery / Dawn")(rows).sort((a, b) => a.ratio - b.ratio);
    const picks = { median: bars.length >> 1, worst: bars.length - 1 };
    return Object.entries(picks).map(([rank, i]) => ({ label: `${rank} of ${bars.length}: ${bars[i].label}`, ratio: 1 / bars[i].ratio }));
}

const spaced = (name: Cell): string => String(name).replaceAll("-", " ");

const GROUPS: Group[] = [
    { suite: "dispatch", title: "Small dispatches", baseline: "plain WebGPU code on Dawn", bars: column("× plain", spaced) },
    { suite: "dispatch", title: "Small dispatches", baseline: "tuned WebGPU code on Dawn", bars: column("× tuned", spaced) },
    { suite: "drawing", title: "Drawing", baseline: "simple renderers on Dawn", bars: column("times as fast") },
    { suite: "showcase", title: "Slime mould", baseline: "the usual method on Dawn", bars: column("times as fast", (agents) => `${Number(agents).toLocaleString("en")} agents`) },
    { suite: "kernels", title: "Kernels", baseline: "the same WGSL on Dawn", bars: spread },
    { suite: "launch", title: "Launch with 20 shaders", baseline: "a bare device and pipelines", bars: column("× bare") },
];

const [WIDTH, LEFT, RIGHT, TOP, LINE] = [800, 290, 740, 76, 20];

// The chart brings its own ground, since a page's theme need not be the browser's.
const STYLE: string = `
    svg { --ground: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d8dee4; --faster: #2f6fdb; --slower: #c2571a }
    @media (prefers-color-scheme: dark) { svg { --ground: #0d1117; --ink: #e6edf3; --faint: #9198a1; --rule: #2a313c; --faster: #58a6ff; --slower: #f0883e } }
    text { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: var(--ink);
        stroke: var(--ground); stroke-width: 4px; stroke-linejoin: round; paint-order: stroke }
    .ground { fill: var(--ground) } .faint { fill: var(--faint); font-weight: 400 } .strong { font-weight: 600 }
    .title { font-size: 17px; font-weight: 600 } .rule { stroke: var(--rule) } .level { stroke: var(--faint) }
    .faster { fill: var(--faster) } .slower { fill: var(--slower) }`;

function escaped(words: string): string {
    return words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function text(x: number, y: number, kind: string, anchor: string, markup: string): string {
    return `<text x="${x.toFixed(1)}" y="${y}" class="${kind}" text-anchor="${anchor}">${markup}</text>`;
}

type Scale = (ratio: number) => number;

function drawBar({ label, ratio }: Bar, y: number, x: Scale): string[] {
    const [from, to] = [Math.min(x(1), x(ratio)), Math.max(x(1), x(ratio))];
    return [
        text(LEFT - 12, y + 14, "faint", "end", escaped(label)),
        `<rect x="${from.toFixed(1)}" y="${y + 3}" width="${Math.max(to - from, 1).toFixed(1)}" height="13" rx="2" class="${ratio < 1 ? "slower" : "faster"}"/>`,
        text(to + 6, y + 14, "strong", "start", `${ratio.toFixed(ratio < 1 ? 2 : ratio < 10 ? 1 : 0)}×`),
    ];
}

function drawChart({ adapter, suites }: Results): string {
    const groups = GROUPS.filter(({ suite }) => suite in suites).map((group) => ({ ...group, bars: group.bars(suites[group.suite][0].rows) }));
    const ratios = groups.flatMap(({ bars }) => bars.map(({ ratio }) => ratio));
    const [least, most] = [Math.min(0.8, ...ratios), Math.max(10, ...ratios)];
    const x: Scale = (ratio) => LEFT + ((RIGHT - LEFT) * Math.log(ratio / least)) / Math.log(most / least);
    const ticks = [0.1, 1, 10, 100].flatMap((power) => [power, 2 * power, 5 * power]).filter((tick) => tick >= least && tick <= most);
    const parts = [
        text(20, 32, "title", "start", "How many times as fast Orrery is"),
        text(20, 52, "faint", "start", `${escaped(adapter)}, on a logarithmic scale`),
    ];
    let y = TOP;
    for (const { title, baseline, bars } of groups) {
        parts.push(text(20, y + 14, "strong", "start", `${title} <tspan class="faint">against ${baseline}</tspan>`));
        y += LINE + 2;
        parts.push(...ticks.map((tick) => `<path d="M${x(tick).toFixed(1)} ${y}v${bars.length * LINE}" class="${tick === 1 ? "level" : "rule"}"/>`));
        parts.push(...bars.flatMap((bar, i) => drawBar(bar, y + i * LINE, x)));
        y += bars.length * LINE + 10;
    }
    parts.push(...ticks.map((tick) => text(x(tick), y + 8, "faint", "middle", `${tick}×`)));
    return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + 24}" viewBox="0 0 ${WIDTH} ${y + 24}" role="img">
<title>How many times as fast Orrery is as each baseline</title>
<style>${STYLE}
</style>
<rect width="100%" height="100%" rx="8" class="ground"/>
${parts.join("\n")}
</svg>`;
}

const results: Results = JSON.parse(readFileSync(process.argv[2] ?? join(BUILD, "bench", "results.json"), "utf8"));
if (results.quick) {
    console.error("These results are from QUICK=1, whose times mean nothing. Run `make bench` first.");
    process.exit(1);
}
console.log(drawChart(results));
