import { inBrowser, page } from "./in_chromium.mjs";
import { testPrograms } from "./programs.mjs";

testPrograms(page, inBrowser);
