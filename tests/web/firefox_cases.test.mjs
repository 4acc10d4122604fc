import { inBrowser } from "./in_firefox.mjs";
import { testAnswers } from "./runs.mjs";

testAnswers(inBrowser, "tests/cases");
