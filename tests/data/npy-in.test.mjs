// Files that NumPy wrote, loaded and dumped again.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { counterWith, orrery, orreryJson, spawn } from "../cli/support.mjs";
import { dumpAll, holding, python, randomFrom } from "./support.mjs";

const withData = (resources, ending = "npy") =>
    Object.fromEntries(Object.entries(resources).map(([name, keys]) => [name, { ...keys, data: `${name}.${ending}` }]));

function randomType(random, structs, depth) {
    const scalar = ["f32", "u32", "i32"][random(3)];
    switch (random(depth < 3 ? 6 : 3)) {
    case 0: return scalar;
    case 1: return `vec${2 + random(3)}<${scalar}>`;
    case 2: return `mat${2 + random(3)}x${2 + random(3)}f`;
    case 3: return `array<${randomType(random, structs, depth + 1)}, ${1 + random(3)}>`;
    default: {
        const members = Array.from({ length: 1 + random(4) }, (_, i) => `é${i}: ${randomType(random, structs, depth + 1)}`);
        return `S${structs.push(`struct S${structs.length} { ${members} }`) - 1}`;
    }
    }
}

test("any type survives any header version, order, byte order, field order and default dtype", () => {
    const random = randomFrom(7), structs = [], resources = {};
    for (let i = 0; i < 60; i++) {
        const size = [{ count: 1 + random(5) }, { width: 3, height: 2 }, { width: 2, height: 3, depth: 4 }][random(3)];
        resources[`R${i}`] = { format: randomType(random, structs, 0), ...size };
    }
    for (const format of ["rgba16float", "r32uint", "rg32float", "rgba32sint"]) {
        resources[`T${format}`] = { type: "texture", format, width: 5, height: 3, ...(random(2) ? { depth: 2 } : {}) };
    }
    // These take several pieces.
    resources.Padded = { format: "vec3f", count: 300_000 };
    resources.Plain = { format: "f32", width: 1201, height: 1000 };
    resources.Tall = { type: "texture", format: "r32float", width: 1201, height: 1000 };
    const names = Object.keys(resources);
    const blank = holding(resources, structs.join("\n")), sim = holding(withData(resources), structs.join("\n"));
    dumpAll(blank, names);
    python(sim, `
rng = np.random.default_rng(3)
def varied(dtype):
    if dtype.subdtype: return np.dtype((varied(dtype.subdtype[0]), dtype.subdtype[1]))
    if dtype.names: return np.dtype([(str(n), varied(dtype[n])) for n in rng.permutation(dtype.names)], align=rng.random() < 0.5)
    return np.dtype(rng.choice([dtype.str, dtype.str, "f8", "i8"])).newbyteorder(rng.choice(["<", ">"]))
def fill(own, given):
    for name in own.dtype.names or []: fill(own[name], given[name])
    if not own.dtype.names: own[...] = given[...] = rng.integers(0, 2000, own.shape)
for name in ${JSON.stringify(names)}:
    own = np.load(${JSON.stringify(blank)} + f"/out-{name}.npy")
    given = np.zeros(own.shape, own.dtype if name == "Plain" else varied(own.dtype), "C" if name == "Plain" else rng.choice(["C", "F"]))
    fill(own, given)
    np.save(f"want-{name}.npy", own)
    with open(name + ".npy", "wb") as file: np.lib.format.write_array(file, given, (rng.integers(1, 4), 0))`);
    dumpAll(sim, names);
    python(sim, `for name in ${JSON.stringify(names)}:
    same(np.load(f"out-{name}.npy", max_header_size=1e6), np.load(f"want-{name}.npy", max_header_size=1e6))`);
});

test("every numeric and boolean type loads where its values fit", () => {
    const dtypes = ["?", ...["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"].flatMap((type) => [`<${type}`, `>${type}`])];
    const formats = { f32: "f4", i32: "i4", u32: "u4" };
    const cases = dtypes.flatMap((dtype) => Object.entries(formats).map(([format, own]) => {
        const least = /[ifc]/.test(dtype) && format !== "u32" ? -128 : 0;
        return [{ format, count: 3 }, `np.array([${least}, 1, 127]).astype("${dtype}")`, `given.real, "${own}"`];
    }));
    for (const dtype of ["<c8", ">c16"]) {
        const array = `np.asfortranarray(np.arange(6).reshape(2, 3) * (0.5 - 2j)).astype("${dtype}")`;
        cases.push([{ format: "vec2f", width: 3, height: 2 }, array, 'np.stack([given.real, given.imag], -1), "f4"']);
    }
    const resources = Object.fromEntries(cases.map(([keys], i) => [`R${i}`, keys]));
    const sim = holding(withData(resources));
    python(sim, cases.map(([, array], i) => `np.save("R${i}.npy", ${array})`).join("\n"));
    dumpAll(sim, Object.keys(resources));
    python(sim, cases.map(([, array, wanted], i) => `given = ${array}; same(np.load("out-R${i}.npy"), ${wanted})`).join("\n"));
});

test("a wrong shape, type or value is named by check", () => {
    const grid = { format: "f32", width: 3, height: 2 }, list = { format: "u32", count: 2 }, bodies = { format: "Body", count: 2 };
    const cases = [
        [grid, "np.zeros((3, 2))", /shape \(3, 2\), but \(2, 3\)/],
        [grid, "np.zeros(6)", /shape \(6,\), but \(2, 3\)/],
        [grid, "np.full((2, 3), 2**24 + 1, 'i4')", /holds 16777217/],
        [grid, "np.full((2, 3), 2**64 - 1, 'u8')", /holds 18446744073709551615/],
        [grid, "np.full((2, 3), 1 + 2j)", /holds 1\+2j/],
        [grid, "np.full((2, 3), '1')", /not numbers/],
        [list, "np.array([1, -128], 'i1')", /holds -128, which does not fit u32/],
        [grid, "np.full((2, 3), 1e39)", /holds 1e\+39, which does not fit f32/],
        [grid, "np.full((2, 3), 2**24 + 1)", /holds 16777217/],
        [list, "np.array([1, -1])", /holds -1, which does not fit u32/],
        [list, "np.array([1, 0.5])", /holds 0.5/],
        [list, "np.array([1, np.nan])", /holds NaN/],
        [list, "np.array([{}, 1], object)", /Python objects/],
        [bodies, "np.zeros((2, 4), 'f4')", /no field `place`/],
        [bodies, "np.zeros(2, [('place', 'f4', 3), ('Mass', 'f4')])", /no field `mass`/],
        [bodies, "np.zeros(2, [('place', 'f4', 2), ('mass', 'f4')])", /field `place` has the shape \(2,\), but \(3,\)/],
        [{ type: "texture", format: "rgba8unorm", width: 2, height: 2 }, "np.ones((2, 2, 4))", /float64, but uint8/],
    ];
    const sim = holding(withData(Object.fromEntries(cases.map(([keys], i) => [`R${i}`, keys]))), "struct Body { place: vec3f, mass: f32 }");
    python(sim, cases.map(([, array], i) => `np.save("R${i}.npy", ${array})`).join("\n"));
    const errors = orreryJson(1, "check", sim, "--no-device").messages.filter(({ severity }) => severity === "error");
    assert.equal(errors.length, cases.length);
    cases.forEach(([, , message], i) => assert.match(errors[i].message, message));
});

test("a missing, cut or foreign file is refused, and so is one outside the folder", () => {
    const sim = holding({ A: { format: "f32", count: 4, data: "a.npy" } });
    const refusal = () => orrery(1, "check", sim, "--no-device").stderr;
    assert.match(refusal(), /schema.ts:1:\d+: error: cannot read .*a.npy`: there is no such file/);
    python(sim, "np.savez('z.npz', np.zeros(4)); np.save('../outside.npy', np.zeros(4, 'f4'))");
    fs.writeFileSync(`${sim}/a.npy`, fs.readFileSync(`${sim}/../outside.npy`).subarray(0, -1));
    assert.match(refusal(), /promises 16 bytes of data, but 15 follow/);
    fs.renameSync(`${sim}/z.npz`, `${sim}/a.npy`);
    assert.match(refusal(), /zip archive/);
    fs.rmSync(`${sim}/a.npy`);
    fs.symlinkSync("../outside.npy", `${sim}/a.npy`);
    assert.match(refusal(), /leads out/);
});

test("data returns after a restart, fills every state, and gives way to --load", () => {
    const sim = counterWith([
        ["schema.ts", 'count: 1 },', 'data: "start.csv" }, Past: { type: "storage", format: "f32", history: 2, data: "past.csv" },'],
        ["schema.ts", '{ resource: "Result",', '{ resource: "Past", age: 2, varName: "Past" }, { resource: "Result",'],
        ["add.wgsl", "params.rate;", "Past;"],
    ], { "start.csv": "100,0,0,0,0,0\n", "other.csv": "500,0,0,0,0,0\n", "past.csv": "7" });
    const total = (...words) => orreryJson(0, "run", sim, "--frames=5", ...words).readback.Readback.total;
    assert.equal(total(), 135);
    assert.equal(total("--action=restart@3"), 114);
    assert.equal(total("--action=reset@4", `--load=Result=${sim}/other.csv`), 507);
    assert.match(orrery(1, "run", sim, "--frames=1", `--load=Reslt=${sim}/other.csv`).stderr, /did you mean `Result`/);
    spawn(0, "mkfifo", [`${sim}/pipe`]);
    assert.match(orrery(1, "check", sim, `--load=Result=${sim}/pipe`).stderr, /not a regular file/);
});

// Each pixel is [r, g, b, a].
function writePng(file, pixels, options = {}) {
    const data = Buffer.from((options.bitDepth === 16 ? Uint16Array : Uint8Array).from(pixels.flat()).buffer);
    fs.writeFileSync(file, PNG.sync.write({ width: 2, height: pixels.length / 2, data }, options));
}

test("pictures fill grids, rows from the top", () => {
    const size = { width: 2, height: 2 };
    const resources = {
        Grey: { format: "f32", ...size }, Deep: { format: "u32", ...size }, Colour: { format: "vec3f", ...size },
        Texture: { type: "texture", format: "rgba8unorm", ...size },
    };
    const sim = holding(withData(resources, "png")), grey = (values, most) => values.map((v) => [v, v, v, most]);
    const colours = [[255, 0, 0, 255], [0, 51, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]];
    writePng(`${sim}/Grey.png`, grey([0, 51, 204, 255], 255), { colorType: 0 });
    writePng(`${sim}/Deep.png`, grey([1, 256, 40000, 65535], 65535), { colorType: 0, bitDepth: 16 });
    writePng(`${sim}/Colour.png`, colours, { colorType: 2 });
    writePng(`${sim}/Texture.png`, [[1, 2, 3, 4], ...colours.slice(1)]);
    dumpAll(sim, Object.keys(resources));
    python(sim, `same(np.load("out-Grey.npy"), [[0, 0.2], [0.8, 1]], "f4")
same(np.load("out-Deep.npy"), [[1, 256], [40000, 65535]], "u4")
same(np.load("out-Colour.npy"), [[[1, 0, 0], [0, 0.2, 0]], [[0, 0, 1], [0, 0, 0]]], "f4")
same(np.load("out-Texture.npy")[0], [[1, 2, 3, 4], [0, 51, 0, 255]], "u1")`);
    const refusal = (name, file) => orrery(1, "check", sim, "--no-device", `--load=${name}=${sim}/${file}`).stderr;
    assert.match(refusal("Grey", "Colour.png"), /pixel at 0, 0 is coloured/);
    assert.match(refusal("Colour", "Texture.png"), /pixel at 0, 0 is transparent/);
    writePng(`${sim}/flat.png`, colours.slice(2));
    assert.match(refusal("Colour", "flat.png"), /picture is 2 by 1, but the grid is 2 by 2/);
    fs.writeFileSync(`${sim}/cut.png`, fs.readFileSync(`${sim}/Colour.png`).subarray(0, 48));
    assert.match(refusal("Colour", "cut.png"), /damaged PNG/);
});
