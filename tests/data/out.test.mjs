// What runs write, read by the programs that users read it with.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { counterWith, folderWith, orrery, orreryJson, program, readPng, spawn } from "../cli/support.mjs";
import { holding, python } from "./support.mjs";

const rows = (file) => fs.readFileSync(file, "utf8").trim().split("\n").map((row) => row.split(","));

test("a series has each frame's own values, exactly", () => {
    const sim = counterWith([["schema.ts", "copy(Result, Readback);", "if (++passes % 3 !== 1) { copy(Result, Readback); }"],
        ["schema.ts", "const schema", "let passes = 0; const schema"]]);
    orrery(0, "run", sim, "--frames=3000", "--set=rate=0.1", "--action=restart@2400", `--series=${sim}/s.csv`);
    const [heading, ...found] = rows(`${sim}/s.csv`);
    assert.equal(`${heading}`, `frame,time,${["total", "frames", "time", "luck", "pair.x", "pair.y"].map((name) => `Readback.${name}`)}`);
    const totals = [0];
    for (let i = 1; i <= 2400; i++) {
        totals.push(Math.fround(totals[i - 1] + Math.fround(0.1)));
    }
    const expected = Array.from({ length: 3000 }, (_, i) => {
        const passes = (i % 2400) + 1, copied = passes % 3 === 1 ? passes - 1 : passes;
        return [i + 1, passes / 60, ...(copied ? [totals[copied], copied] : ["", ""])];
    });
    assert.deepEqual(found.map((row) => row.slice(0, 4).map((cell) => cell && Number(cell))), expected);
    python(sim, 'same(np.genfromtxt("s.csv", delimiter=",", names=True)["Readbackframes"][-1], 600.0)');
});

test("a series keeps its rows when the run fails, and its last frame between intervals", () => {
    const sim = counterWith([["schema.ts", "execute(add);", "if (state.time > 0.16) { state.rate = {}; } execute(add);"]]);
    orrery(1, "run", sim, "--frames=50", `--series=${sim}/s.csv`, "--series-every=4");
    assert.deepEqual(rows(`${sim}/s.csv`).map((row) => row[3]).slice(1), ["4", "8"]);
    const { stdout } = orrery(0, "run", sim, "--frames=6", "--series=/dev/stdout", "--series-every=4", "--gpu=cpu");
    assert.match(stdout, /^frame,.*\n4,.*\n6,.*\nTotal: 6.00\n$/);
});

test("a closed pipe ends the run with a message", () => {
    const script = '"$0" run "$1" --frames 1e12 --series /dev/stdout | head -2; exit ${PIPESTATUS[0]}';
    assert.match(spawn(1, "bash", ["-c", script, program, counterWith()]).stderr, /cannot write `\/dev\/stdout`: Broken pipe/);
});

test("numbered dumps hold their own frames while the run goes on, however large", () => {
    const sim = counterWith([
        ["schema.ts", "Readback: {", 'Big: { type: "storage", format: "u32", count: 13e6 }, Readback: {'],
        ["schema.ts", '{ resource: "Result",', '{ resource: "Big", access: "read_write" }, { resource: "Result",'],
        ["add.wgsl", "Result.frames += 1u;", "Result.frames += 1u; Big[0] += 1u; Big[12999999] += 1u;"]]);
    orrery(0, "run", sim, "--frames=7", `--dump=Big=${sim}/big.npy`, `--dump=Result=${sim}/r.npy`, "--dump-every=3");
    python(sim, `for frame in [3, 6, 7]:
    same(np.load(f"big-{frame:06}.npy", mmap_mode="r")[[0, -1]], [frame, frame], "u4")
    assert np.load(f"r-{frame:06}.npy")["frames"] == frame`);
});

test("every kind of file records its origin", () => {
    const sim = counterWith([["schema.ts", "Readback: {", 'P: { type: "storage", format: "vec3f", count: 2 }, Readback: {'],
        ["schema.ts", '"Counter"', '"Zähler = $(x); #1"']]);
    const { device, version } = orreryJson(0, "run", sim, "--frames=2", "--seed=7", "--set=rate=3", "--size=32x32", `--png=${sim}/a.png`,
        `--dump=P=${sim}/a.npy`, `--series=${sim}/a.csv`, `--vtk=P=${sim}/a.vtu`, `--video=${sim}/a.mp4`, `--video=${sim}/a.gif`);
    const png = fs.readFileSync(`${sim}/a.png`), chunk = png.indexOf("iTXtComment");
    const origins = [
        ...["npy", "csv", "gif"].map((ending) => fs.readFileSync(`${sim}/a.${ending}.json`)),
        png.subarray(chunk + 16, chunk + 4 + png.readUInt32BE(chunk - 4)),
        python(sim, 'import meshio; print(json.dumps(json.loads(meshio.read("a.vtu").field_data["orrery"].tobytes())))'),
        probe(`${sim}/a.mp4`).format.tags.comment,
    ];
    for (const origin of origins.map((text) => JSON.parse(text))) {
        assert.deepEqual([origin.simulation, origin.seed, origin.parameters["Params.rate"], origin.device.name, origin.version],
            ["Zähler = $(x); #1", 7, 3, device.name, version]);
    }
});

test("particles and shapes open in meshio, and grids are VTK images", () => {
    const shapes = (count, keys) => ({ format: "f32", count, ...keys });
    const resources = {
        Bodies: { format: "Body", count: 70_000 }, Flat: { format: "Flat", count: 3 },
        Balls: shapes(16, { meshRef: "Ball" }), Faces: shapes(26, { topology: "triangle-list", shadingModel: "triangle-color" }),
        Grid: { format: "vec2f", width: 4, height: 3, depth: 2 }, Half: { type: "texture", format: "rgba16float", width: 3, height: 2 },
    };
    const names = Object.keys(resources);
    const sim = holding({ ...resources, Ball: { type: "mesh", shape: "sphere" }, List: shapes(5) },
        "struct Spin { rate: f32 } struct Body { kind: i32, position: vec3f, spin: Spin } struct Flat { y: f32, x: f32 }");
    python(sim, `b = np.zeros(70000, [("kind", "i4"), ("position", "f4", 3), ("spin", [("rate", "f4")])])
b["kind"], b["position"], b["spin"]["rate"] = -np.arange(70000), np.arange(210000).reshape(-1, 3), 0.5
arrays = dict(Bodies=b, Flat=np.array([(1, 2)] * 3, [("x", "f4"), ("y", "f4")]), Balls=np.arange(16).reshape(2, 8), Faces=np.arange(26),
    Grid=np.arange(48).reshape(2, 3, 4, 2), Half=np.arange(24).reshape(2, 3, 4) / 4)
for name, array in arrays.items(): np.save(name, array)`);
    orrery(0, "run", sim, "--frames=4", "--dt=0.5", "--vtk-every=2",
        ...names.flatMap((name) => [`--load=${name}=${sim}/${name}.npy`, `--vtk=${name}=${sim}/${name} <&>.pvd`]));
    python(sim, `import base64, meshio, xml.etree.ElementTree as xml
def last(name):
    entries = xml.parse(name + " <&>.pvd").findall("Collection/DataSet")
    assert [entry.get("timestep") for entry in entries] == ["1", "2"]
    return entries[-1].get("file")
mesh, given = meshio.read(last("Bodies")), np.load("Bodies.npy")
same(mesh.points, given["position"]); same(mesh.point_data["kind"], given["kind"]); same(mesh.point_data["spin.rate"], given["spin"]["rate"])
assert mesh.cells_dict["vertex"].ravel().tolist() == list(range(70000))
same(meshio.read(last("Flat")).points, [[1, 2, 0]] * 3, "f4")
mesh = meshio.read(last("Balls"))
same(mesh.points, [[0, 1, 2], [8, 9, 10]], "f4"); same(mesh.point_data["radius"], [3, 11], "f4")
mesh = meshio.read(last("Faces"))
same(mesh.points[mesh.cells_dict["triangle"][1]], np.arange(13, 22).reshape(3, 3), "f4"); same(mesh.cell_data["color"][0][1], range(22, 26), "f4")
# meshio reads no images.
def image(name):
    root = xml.parse(last(name))
    array, extent = root.find(".//PointData/DataArray"), root.find("ImageData").get("WholeExtent").split()
    data = base64.b64decode(array.text, validate=True)
    values = np.frombuffer(data, array.get("type").lower(), int.from_bytes(data[:8], "little") // 4, 8)
    return values.reshape(*[int(side) + 1 for side in extent[::-2]], int(array.get("NumberOfComponents")))
same(image("Grid"), np.pad(np.load("Grid.npy"), [(0, 0)] * 3 + [(0, 1)]), "f4"); same(image("Half")[0], np.load("Half.npy"), "f4")`);
    const { stderr } = orrery(1, "run", sim, "--frames=1", `--vtk=List=${sim}/a.pvd`, `--vtk=Grid=${sim}/a.vtu`);
    assert.match(stderr, /`List` has no place in space[^]*in .vti for `Grid`/);
});

function probe(file) {
    return JSON.parse(spawn(0, "ffprobe", ["-of", "json", "-count_frames", "-show_streams", "-show_format", file]).stdout);
}

// Frame k, counted from 1, is red by k / 10.
const fading = () => folderWith({
    "schema.ts": `const state = { red: 0 };
        const schema = { resources: { Params: { type: "uniform", obj: state } }, script: () => { state.red += 0.1; },
            shaders: [{ id: "paint", type: "render", bindings: [{ resource: "Params", varName: "params" }] }] };`,
    "paint.wgsl": "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(params.red, 0.5, 0.0, 1.0); }",
});

test("films and numbered pictures show each frame in order", () => {
    const sim = fading(), film = `${sim}/-a; $(b) 100%.mp4`;
    const { stderr } = orrery(0, "run", sim, "--frames=10", "--size=65x49", `--video=${film}`, `--video=${sim}/a.gif`, "--video-every=2",
        "--fps=10", `--png=${sim}/p.png`, "--png-every=2");
    assert.match(stderr, /cut from 65x49 to 64x48/);
    const pixels = [2, 4, 6, 8, 10].map((frame) => [...readPng(`${sim}/p-${`${frame}`.padStart(6, 0)}.png`).data.subarray(0, 3)]);
    pixels.slice(1).forEach(([red], i) => assert.ok(red > pixels[i][0] + 10));
    for (const [file, width] of [[film, 64], [`${sim}/a.gif`, 65]]) {
        const [stream] = probe(file).streams;
        assert.deepEqual([stream.width, stream.nb_read_frames, stream.r_frame_rate], [width, "5", "10/1"]);
        const words = ["-i", file, "-vf", "format=rgb24,crop=1:1:8:8", "-f", "rawvideo", "-"];
        const shown = spawn(0, "ffmpeg", words, { encoding: "buffer" }).stdout;
        pixels.flat().forEach((value, i) => assert.ok(Math.abs(shown[i] - value) <= 6, `${[...shown]} for ${pixels}`));
    }
});

test("a missing or dying ffmpeg ends in a message, with earlier outputs whole", () => {
    const sim = fading(), out = folderWith({ "a.mp4": "older film" });
    const run = (script, frames) => {
        const tools = folderWith(script ? { ffmpeg: `#!/bin/sh\n${script}\n` } : {});
        fs.readdirSync(tools).forEach((name) => fs.chmodSync(`${tools}/${name}`, 0o755));
        const words = ["run", sim, `--frames=${frames}`, "--size=64x64", `--video=${out}/a.mp4`, `--checkpoint=${sim}/a`];
        return spawn(1, program, words, { env: { ...process.env, PATH: tools } }).stderr;
    };
    assert.match(run("", 1e12), /ffmpeg cannot be started.*\nmend: install ffmpeg/);
    assert.match(run("echo no such codec >&2; exit 3", 1e12), /ffmpeg stopped with status 3: no such codec/);
    assert.ok(fs.existsSync(`${sim}/a`));
    assert.match(run("/bin/cat >/dev/null; kill -9 $$", 2), /ffmpeg stopped with signal 9/);
    assert.deepEqual([fs.readdirSync(out), fs.readFileSync(`${out}/a.mp4`, "utf8")], [["a.mp4"], "older film"]);
});

test("an interval without its output is wrong usage", () => {
    assert.match(orrery(2, "run", counterWith(), "--frames=1", "--dump-every=2").stderr, /--dump-every needs --dump/);
});
