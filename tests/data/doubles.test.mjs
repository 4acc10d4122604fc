// Doubles keep all their digits on every way in and out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith, orrery, orreryJson } from "../cli/support.mjs";
import { python } from "./support.mjs";

const files = {
    "schema.ts": `const THIRD = 1 / 3;
const state = { tiny: 6.3e-78, table: [1e100, 2, 3, 4, 0.1], time: 0, poison: 0 };
const schema = {
    structs: "struct Body { tag: u32, position: vec3<f64>, mass: f64 } struct Measures { count: u32, sum: f64, time: f64 }",
    resources: {
        Params: { type: "uniform", obj: state, types: { tiny: "f64", table: "f64", time: "f64" } },
        Bodies: { type: "storage", format: "Body", count: 3 },
        Field: { type: "storage", format: "f64", width: 3, height: 2 },
        Result: { type: "storage", format: "Measures" },
        Readback: { type: "readback", format: "Measures" },
    },
    shaders: [{ id: "move", threads: 3, bindings: [{ resource: "Params" }, ...["Bodies", "Field", "Result"].map((resource) => ({ resource, access: "read_write" }))] }],
    script: () => { execute("move"); copy("Result", "Readback"); },
    uis: [{ type: "label", resource: "Readback", name: "sum", label: "Sum", decimalPlaces: 15 }],
};`,
    "move.wgsl": `fn main(@builtin(global_invocation_id) id: vec3u) {
    Bodies[id.x].position += vec3(Params.tiny, Params.table[0], THIRD);
    let sum = workgroup_sum(Field[id.x]) + Params.table[4];
    if (id.x == 0) { Result = Measures(3, sum, Params.time); print("{} {}", vec2(Params.tiny, THIRD), 7); }
    if (id.x == 1 && Params.poison > 0) { Bodies[1].mass = log(Bodies[1].mass - 1); }
}`,
};

test("uniforms, constants, readbacks, labels and prints", () => {
    const sim = folderWith({ ...files, "field.csv": "0.2,1e-15,0\n0,0,1e300\n" });
    const { readback } = orreryJson(0, "run", sim, "--frames=3", `--load=Field=${sim}/field.csv`);
    assert.deepEqual(readback.Readback, { count: 3, sum: 0.2 + 1e-15 + 0.1, time: 2 / 60 });
    const { stdout, stderr } = orrery(0, "run", sim, "--frames=1", `--load=Field=${sim}/field.csv`, "--set=tiny=1e-200");
    assert.match(stdout, /Sum.*0\.300000000000001/);
    assert.match(stdout + stderr, /\(1e-200, 0\.3333333333333333\) 7/);
});

test("dumps, loads, series, checkpoints and files for ParaView", () => {
    const sim = folderWith(files);
    python(sim, 'np.save("in.npy", np.pi * 1e200 * np.arange(6).reshape(2, 3))');
    const words = [`--checkpoint=${sim}/run.ckpt`, `--series=${sim}/series.csv`];
    orrery(0, "run", sim, "--frames=1", `--load=Field=${sim}/in.npy`, ...words);
    const dumps = [`--dump=Bodies=${sim}/bodies.npy`, `--dump=Field=${sim}/field.npy`, `--vtk=Bodies=${sim}/bodies.vtu`];
    orrery(0, "run", sim, "--frames=1", `--resume=${sim}/run.ckpt`, ...words, ...dumps);
    python(sim, `import meshio
same(np.load("field.npy"), np.load("in.npy"))
places = [[2 * 6.3e-78, 2e100, 2 / 3]] * 3
same(np.load("bodies.npy")["position"], places)
same(meshio.read("bodies.vtu").points, places)
series = [line for line in open("series.csv") if line[0].isdigit()]
assert str(np.load("in.npy")[0].sum()) in series[-1].split(","), series`);
});

test("a NaN is found in the dispatch that made it", () => {
    const { stderr } = orrery(1, "run", folderWith(files), "--frames=1", "--set=poison=1", "--find-nan");
    assert.match(stderr, /`move`.*NaN.*`Bodies\[1\]\.mass`/);
});

test("what cannot take a double says so", () => {
    const changed = (name, old, replacement) => folderWith({ ...files, [name]: files[name].replace(old, replacement) });
    assert.match(orrery(1, "check", "--browser", folderWith(files)).stderr, /move.wgsl:2:5: error: a browser has no `f64`/);
    assert.match(orrery(1, "check", changed("schema.ts", "height: 2", 'height: 2, topology: "triangle-list", shadingModel: "scalar-grid"')).stderr, /cannot be drawn/);
    assert.match(orrery(1, "run", folderWith(files), "--frames=1", "--set=poison=1e-60").stderr, /as an `f32` would be 0/);
});
