import { firefox, inBrowser } from "./in_firefox.mjs";
import { testPrograms } from "./programs.mjs";

testPrograms(firefox, inBrowser);
