// Where the checkout and the build under test are.
import { join, resolve } from "node:path";

export const ROOT: string = resolve(import.meta.dirname, "../..");
export const BUILD: string = resolve(process.env.ORRERY_BUILD ?? join(ROOT, "build"));
export const PROGRAM: string = join(BUILD, "orrery");
