// What a live run costs over a batch run, and how soon it answers.
import type { Suite } from "../../harness/suite.ts";
import { delays } from "./delays.ts";
import { loads } from "./loads.ts";

const suite: Suite = async (options) => [...(await loads(options)), await delays(options)];

export default suite;
