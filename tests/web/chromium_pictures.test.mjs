import { inBrowser } from "./in_chromium.mjs";
import { testPictures } from "./runs.mjs";

testPictures(inBrowser);
