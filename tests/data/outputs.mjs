// A simulation with data files, and ways to read what a run wrote.
import fs from "node:fs";
import { counterWith, spawn } from "../cli/support.mjs";

const grid = ["schema.ts", "Readback: {", 'Grid: { type: "storage", format: "f32", width: 2, height: 2, data: "own.csv" }, Readback: {'];
export const withGrid = (...edits) => counterWith([grid, ...edits], { "own.csv": "1,2\n3,4\n", "in.csv": "5,6\n7,8\n", "in-000002.csv": "5,6\n7,8\n" });
export const framesIn = (file) => fs.readFileSync(file, "utf8").trim().split("\n").slice(1).map((row) => parseInt(row));
export const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

export function probe(file) {
    return JSON.parse(spawn(0, "ffprobe", ["-v", "error", "-show_streams", "-of", "json", file]).stdout).streams[0];
}
