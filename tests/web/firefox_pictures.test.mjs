import { inBrowser } from "./in_firefox.mjs";
import { testPictures } from "./runs.mjs";

testPictures(inBrowser);
