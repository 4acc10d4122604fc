import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../support/places.ts";

export const filesLike = (...patterns) => fs.globSync(patterns, { cwd: ROOT });
export const textOf = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
export const includesOf = (file) => [...textOf(file).matchAll(/^#include ["<](.*?)[">]/gm)].map((match) => match[1]);
