// Outputs destroy no input and none of each other, and hold every frame that finished.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { counterWith, folderWith, orrery, program, spawn } from "../cli/support.mjs";
import { dumpAll, holding, python } from "./support.mjs";

const grid = ["schema.ts", "Readback: {", 'Grid: { type: "storage", format: "f32", width: 2, height: 2, data: "own.csv" }, Readback: {'];
const withGrid = (...edits) => counterWith([grid, ...edits], { "own.csv": "1,2\n3,4\n", "in.csv": "5,6\n7,8\n", "in-000002.csv": "5,6\n7,8\n" });
const runIn = (sim, status, words) => spawn(status, program, words.split(" "), { cwd: sim });
const contentsOf = (folder) => fs.readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, entry.isFile() && fs.readFileSync(`${folder}/${entry.name}`, "latin1")]);
const framesIn = (file) => fs.readFileSync(file, "utf8").trim().split("\n").slice(1).map((row) => parseInt(row));
const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

test("a clash is refused before the first frame, however it is spelt", () => {
    const sim = withGrid();
    runIn(sim, 0, "run . --frames=1 --checkpoint c");
    fs.mkdirSync(`${sim}/sub`);
    fs.linkSync(`${sim}/in.csv`, `${sim}/hard.csv`);
    fs.symlinkSync("add.wgsl", `${sim}/soft`);
    fs.symlinkSync("../absent.csv", `${sim}/sub/dangling`);
    fs.symlinkSync(".", `${sim}/here`);
    const before = contentsOf(sim), both = /two outputs would both be written/;
    for (const [words, message] of [
        ["run . --load Grid=in.csv --series in.csv", /replace `in.csv`, from which `Grid` starts/],
        ["run . --load Grid=in.csv --dump Grid=hard.csv", /replace `in.csv`/],
        ["run . --load Grid=in.csv --series own.csv", /replace `.\/own.csv`/],
        ["run . --load Grid=in-000002.csv --dump Grid=in.csv --dump-every 2", /replace `in-000002.csv`/],
        ["run . --series sub/../schema.ts", /a source of the simulation/],
        ["run . --checkpoint soft", /replace `.\/add.wgsl`/],
        ["run . --resume c --dump Grid=./c", /the checkpoint that this run resumes/],
        ["run c --png c", /the checkpoint that this run resumes/],
        ["run . --series b.csv --checkpoint ./b.csv", both],
        ["run . --series b.csv --checkpoint here/b.csv.json", both],
        ["run . --series c.nan --checkpoint c", both],
        ["run . --dump Grid=a.npy --dump Result=here/a.npy --dump-every 1", both],
        ["run . --vtk Grid=g.pvd --series g-000003.vti", both],
        ["run c --series absent.csv --checkpoint sub/dangling", both],
        ["sweep . --vary rate=1,2 --out own.csv", /from which `Grid` starts/],
        ["profile . --trace schema.ts", /a source of the simulation/],
    ]) {
        assert.match(runIn(sim, 1, `${words} --frames=3`).stderr, message, words);
        assert.deepEqual(contentsOf(sim), before, words);
    }
    assert.match(runIn(sim, 2, "run . --frames=1 --series a.csv --series b.csv").stderr, /--series takes one file/);
    runIn(sim, 0, "run . --frames=2 --load Grid=in.csv --dump Grid=in.npy --dump-every 2 --series /dev/null --png /dev/null");
});

test("a resumed series or collection continues only its own run", () => {
    const sim = withGrid(), run = (status, words) => runIn(sim, status, `run . ${words}`).stderr;
    run(0, "--frames=50 --set rate=100 --series other.csv --vtk Grid=other.pvd --vtk-every 1");
    run(0, "--frames=3 --checkpoint bare");
    run(0, "--frames=3 --checkpoint c --series s.csv --vtk Grid=g.pvd --vtk-every 1");
    const before = contentsOf(sim);
    for (const words of ["c --series other.csv", "bare --series other.csv", "c --vtk Grid=other.pvd", "bare --vtk Grid=other.pvd"]) {
        assert.match(run(1, `--frames=2 --resume ${words}`), /cannot continue .*: it is of another run/, words);
    }
    assert.deepEqual(contentsOf(sim), before);
    run(0, "--frames=4 --resume c --checkpoint later");
    assert.match(run(1, "--frames=2 --resume later --series s.csv"), /it ends at frame 3, and the run goes on from frame 7/);
    for (const attempt of [4, 2]) {
        run(0, `--frames=${attempt} --resume c --series new.csv`);
    }
    assert.deepEqual(framesIn(`${sim}/new.csv`), [4, 5]);
});

test("a series of format 1's run is continued, and another's is not", () => {
    const sim = `${import.meta.dirname}/stored/statements`, out = folderWith({});
    const resume = (status, name) => orrery(status, "run", sim, "--frames=2", `--resume=${sim}/format-1-frame-40.ckpt`, `--series=${out}/${name}`);
    orrery(0, "run", sim, "--frames=45", "--seed=3", `--series=${out}/own.csv`);
    orrery(0, "run", sim, "--frames=45", "--seed=4", `--series=${out}/other.csv`);
    resume(0, "own.csv");
    resume(1, "other.csv");
    assert.deepEqual([framesIn(`${out}/own.csv`), framesIn(`${out}/other.csv`)], [upTo(42), upTo(45)]);
});

test("rows that a full disk could not take are kept by the checkpoint", (context) => {
    const sim = counterWith(), disk = folderWith({});
    const script = `mount -t tmpfs -o size=40k none "$2" || exit 77; cd "$1"
        ! "$0" run . --frames=9000 --series "$2/s.csv" --checkpoint c >&2 && cp "$2/s.csv" . && "$0" run . --frames=5 --resume c --series s.csv --json`;
    const { status, stdout, stderr } = spawnSync("unshare", ["-rm", "bash", "-c", script, program, sim, disk], { encoding: "utf8" });
    if (status !== 0 && !stderr.includes("No space left")) {
        context.skip("this system allows no small disk of our own");
        return;
    }
    assert.deepEqual(framesIn(`${sim}/s.csv`), upTo(JSON.parse(stdout).allFrames));
});

const failingAt = (step, code) => ["schema.ts", "execute(add);", `if (orrery.step == ${step}) { ${code}; } execute(add);`];
const spinning = ["add.wgsl", "Result.frames += 1u;", "for (var x = 0.0; x < 1.0; x += params.rate) { Result.frames += 1u; }"];

for (const [end, edit, message] of [["a shader that never ends", "state.rate = 0", /seems never to end/], ["an error", 'throw "enough"', /enough/]]) {
    test(`after ${end}, the finished frames are in every output`, () => {
        const sim = withGrid(spinning, failingAt(5, edit)), out = folderWith({});
        const { stderr } = orrery(1, "run", sim, "--frames=10", "--patience=3", "--size=32x32", `--series=${out}/s.csv`, `--video=${out}/v.mp4`,
            `--png=${out}/p.png`, "--png-every=1", `--dump=Result=${out}/r.npy`, "--dump-every=5", `--checkpoint=${out}/c`, "--checkpoint-every=2");
        assert.match(stderr, message);
        const pictures = upTo(5).map((frame) => `p-00000${frame}.png`);
        assert.deepEqual(fs.readdirSync(out), ["c", ...pictures, "r-000005.npy", "r.npy.json", "s.csv", "s.csv.json", "v.mp4"]);
        assert.deepEqual(framesIn(`${out}/s.csv`), upTo(5));
        assert.equal(probe(`${out}/v.mp4`).nb_frames, "5");
    });
}

test("rows that share a submit with the endless shader are kept too", () => {
    const sim = counterWith([spinning, failingAt(1500, "state.rate = 0")]);
    orrery(1, "run", sim, "--frames=5000", "--patience=3", `--series=${sim}/s.csv`);
    assert.deepEqual(framesIn(`${sim}/s.csv`), upTo(1500));
});

test("a limit on the size of files is named, if the run cannot go on under it", () => {
    for (const [count, kibibytes] of [[1, 100_000], [3e7, 200_000], [3e7, 290_000]]) {
        const sim = holding({ Big: { format: "f32", count } });
        const script = `ulimit -f ${kibibytes}; exec "$0" run "$1" --frames=2 --dump Big=/dev/null`;
        const { status, stderr } = spawnSync("bash", ["-c", script, program, sim], { encoding: "utf8" });
        assert.ok(status === 0 || (status === 1 && stderr.includes("ulimit -f")), `${status}: ${stderr}`);
    }
});

function probe(file) {
    return JSON.parse(spawn(0, "ffprobe", ["-v", "error", "-show_streams", "-of", "json", file]).stdout).streams[0];
}

test("an MP4 has a codec that browsers play, and its colour tags, whichever encoders ffmpeg has", () => {
    const sim = counterWith(), real = spawn(0, "which", ["ffmpeg"]).stdout.trim();
    const film = (status, hidden) => {
        const tools = folderWith({ ffmpeg: `#!/bin/sh\ncase "$*" in *-encoders*) "${real}" "$@" | grep -Ev '${hidden}';; *) exec "${real}" "$@";; esac` });
        fs.chmodSync(`${tools}/ffmpeg`, 0o755);
        const env = { ...process.env, PATH: `${tools}:${process.env.PATH}` };
        return spawn(status, program, ["run", sim, "--frames=3", "--size=64x64", `--video=${sim}/v.mp4`], { env }).stderr;
    };
    for (const hidden of ["nothing", "libx264"]) {
        film(0, hidden);
        const stream = probe(`${sim}/v.mp4`);
        assert.match(stream.codec_name, /^(h264|vp9|av1)$/);
        assert.deepEqual([stream.color_space, stream.color_primaries, stream.color_transfer], ["bt709", "bt709", "iec61966-2-1"]);
    }
    assert.match(film(1, "264|vp9|av1"), /no encoder for H.264, VP9 or AV1/);
});

test("a dump of 600 or 1,000 fields opens in NumPy, and loads again", () => {
    const fields = (count) => Array.from({ length: count }, (_, i) => `quantity_${i}: ${["f32", "u32", "vec3f"][i % 3]}`).join(", ");
    const sim = holding({ Flat: { format: "Wide", count: 2 }, Nested: { format: "Outer", count: 2 } },
        `struct Wide { ${fields(1000)} } struct Inner { ${fields(600)} } struct Outer { first: i32, inner: array<Inner, 2> }`);
    assert.match(dumpAll(sim, ["Flat", "Nested"]).stderr, /they are f0, f1 and so on/);
    python(sim, `import ast
flat, nested = np.load("out-Flat.npy"), np.load("out-Nested.npy")
named = flat.view(np.dtype(ast.literal_eval(json.load(open("out-Flat.npy.json"))["descr"])))
named["quantity_998"][1] = [1, 2, 3]
same(flat["f998"], [[0, 0, 0], [1, 2, 3]], "f4")
assert nested["f1"]["f599"].shape == (2, 2, 3)
with open("out-Flat.npy", "r+b") as file: file.seek(-flat.nbytes, 2); file.write(flat.tobytes())
os.rename("out-Flat.npy", "flat.npy"); os.rename("out-Nested.npy", "nested.npy")`);
    dumpAll(sim, ["Flat"], `--load=Flat=${sim}/flat.npy`, `--load=Nested=${sim}/nested.npy`);
    python(sim, 'same(np.load("out-Flat.npy"), np.load("flat.npy"))');
});
