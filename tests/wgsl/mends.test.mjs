// Following a mend must work. Each row has a mistake, with the part that the mend is about between « and », a pattern
// for the mend, and what following it puts there: $1 is what the pattern caught, and $0 the part itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { orrery } from "../cli/support.mjs";
import { kernelFolder } from "./kernel.mjs";

const converted = [/(?:convert it(?: first,)? with|put) `(.*?)\.\.\.(\)+)`/, "$1$0$2"];
const rows = [
    ["Out[0] = «id.x»;", ...converted],
    ["Out[0] = «id.x» * 0.5;", ...converted],
    ["let a = id.x + «i32(id.y)»;", ...converted],
    ["let a = vec3f(1) * «id»;", ...converted],
    ["let a = «Out[0]» * f64(1);", ...converted],
    ["Out[«Out[1]»] = 1;", ...converted],
    ["let a = max(vec3f(1), «Out[0]»);", ...converted],
    ["let a = max(vec3f(1), «id.x»);", ...converted],
    ["let a = sqrt(«id.x»);", ...converted],
    ["let a = sign(«id.x»);", ...converted],
    ["let a = -«id.x»;", ...converted],
    ["let a = id < «3»;", ...converted],
    ["Out[0] = f32(«H[0]»);", /read it with `(.*)`/, "$1"],
    ["let a = «H[1]» + 1;", /read it with `(.*)`/, "$1"],
    ["let a = «H[1]»;", /read it with `(.*)`/, "$1"],
    ["«A[0] += 2»;", /write `(.*)`/, "$1"],
    ["«A[0] = id.x»;", /write `(.*)`/, "$1"],
    ["atomicAdd(«A[0]», 1);", /put `(&)` before it/, "$1$0"],
    ["if («id.x») {}", /as in `(.*)`/, "$1"],
    ["if («id > vec3u(0)») {}", /write `(.*?)` or/, "$1"],
    ["let a = «!id.x»;", /write `(.*)`/, "$1"],
    ["let a: vec2u = «id»;", /as in `(.*)`/, "$0$1"],
    ["let a: vec4u = «id.xy»;", /as in `(.*)`/, "$1"],
    ["Out[0] = «Out»;", /as in `(.*)`/, "$1"],
    ["«let a = Out;»", /with `(.*)`/, "$1"],
    ["«let» a = 1; a = 2;", /declare it with `(.*)`/, "$1"],
    ["«sin(Out[0])»;", /write `(.*)` before it/, "$1$0"],
    ["switch id.x { case 1: {} «» }", /add `(.*)`/, "$1"],
    ["let a = «randon»();", /did you mean `(.*)`/, "$1"],
    ["let a = «isnan»(Out[0]);", /did you mean `(.*)`/, "$1"],
    ["let «target» = 1;", /such as `(.*)`/, "$1"],
    ["Out[0] = f32(«(N + 2) / 2»);", /for the fraction write `(.*?)`/, "$1"],
    ["Out[0] = f32(«(N + 2) / 2»);", /to drop it, `(.*?)`/, "$1"],
    ["const G = «N / 2»; Out[G] = Out[0] * G;", /to drop it, `(.*?)`/, "$1", "Out[0] * G", "Out[0] * f32(G)"],
    ["«var s» = N; s /= 2; Out[0] = f32(s);", /declare it as `(.*?)`/, "$1"],
    ["«var s» = N; s /= 2; Out[0] = f32(s);", /or `(.*?)`/, "$1"],
    ["Out[«R»] = 1;", /drop the fraction with `(.*?)`/, "$1"],
    ["«let a = 1.0 ** 2;»", /write `(pow)\(a, b\)`/, "let a = $1(1.0, 2);"],
];

const resources = {
    H: 'type: "storage", format: "atomic<u32>", count: 4 /* readOnly */',
    A: 'type: "storage", format: "atomic<u32>", count: 4',
};
const folderOf = (body) => kernelFolder(`fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`, { top: "const N = 7, R = 2.5;", resources });

for (const [mistake, pattern, replacement, ...afterwards] of rows) {
    test(mistake, () => {
        const { stderr } = orrery(1, "check", "--no-device", folderOf(mistake.replace(/[«»]/g, "")));
        const mend = stderr.match(/^mend: .*/m)?.[0].match(pattern);
        assert.ok(mend, stderr);
        const mended = mistake.replace(/«(.*)»/, (_, part) => replacement.replace(/\$(\d)/g, (_, n) => (n === "0" ? part : mend[n])));
        assert.doesNotMatch(orrery(0, "check", folderOf(afterwards.length ? mended.replace(...afterwards) : mended)).stderr, /warning/);
    });
}
