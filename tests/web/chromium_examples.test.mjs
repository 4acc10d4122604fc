import { inBrowser } from "./in_chromium.mjs";
import { testAnswers } from "./runs.mjs";

testAnswers(inBrowser, "examples");
