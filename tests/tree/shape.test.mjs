// The tree stays easy to take in: small folders, small circles of includes, and files that say what they are for.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { filesLike, includesOf, textOf } from "./support.mjs";

const MOST_SOURCES_IN_A_FOLDER = 30;
const MOST_MODULES_IN_A_CIRCLE = 6;

const treeFiles = (pattern) => filesLike(`{src,include,cli,web}/**/${pattern}`);

// A module is a .c file together with the header of the same name.
const moduleOf = (file) => file.replace(/\.[ch]$/, "");

// For each module, the modules that it includes.
function includeGraph() {
    const files = new Set(treeFiles("*.[ch]"));
    const graph = new Map([...files].map((file) => [moduleOf(file), new Set()]));
    for (const file of files) {
        for (const name of includesOf(file)) {
            const found = [path.dirname(file), "src", "include", "cli"]
                .map((folder) => path.join(folder, name)).find((candidate) => files.has(candidate));
            if (found) {
                graph.get(moduleOf(file)).add(moduleOf(found));
            }
        }
    }
    return graph;
}

function reachedFrom(graph, start) {
    const reached = new Set([start]);
    for (const module of reached) {
        graph.get(module).forEach((next) => reached.add(next));
    }
    return reached;
}

// The largest groups in which every module reaches every other, each as a sorted list.
function circlesOf(graph) {
    const modules = [...graph.keys()].sort();
    const reach = new Map(modules.map((module) => [module, reachedFrom(graph, module)]));
    const circleOf = (module) => modules.filter((other) => reach.get(module).has(other) && reach.get(other).has(module));
    return modules.map(circleOf).filter((circle, index) => circle.length > 1 && circle[0] === modules[index]);
}

test("a circle is found whole, without what only leads into it or out of it", () => {
    const graph = new Map(Object.entries({ a: ["b"], b: ["c"], c: ["d"], d: ["b", "e"], e: [] }));
    assert.deepEqual(circlesOf(graph), [["b", "c", "d"]]);
});

test(`no folder has over ${MOST_SOURCES_IN_A_FOLDER} sources`, () => {
    const folders = Map.groupBy(treeFiles("*.{c,ts}"), (file) => path.dirname(file));
    assert.ok(folders.has("src/base") && folders.has("web/panel"));
    const crowded = [...folders].filter(([, files]) => files.length > MOST_SOURCES_IN_A_FOLDER);
    assert.deepEqual(crowded.map(([folder, files]) => `${folder}: ${files.length}`), []);
});

test(`no circle of includes has over ${MOST_MODULES_IN_A_CIRCLE} modules`, () => {
    const graph = includeGraph();
    assert.ok(graph.get("src/base/text").has("src/base/arena"));
    assert.deepEqual(circlesOf(graph).filter((circle) => circle.length > MOST_MODULES_IN_A_CIRCLE), []);
});

test("each header and TypeScript module opens with a comment that says what it is for", () => {
    assert.deepEqual(treeFiles("*.{h,ts}").filter((file) => !/^\/[/*]/.test(textOf(file))), []);
});
