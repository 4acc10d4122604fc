import assert from "node:assert/strict";
import { spawn as launch, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { counter, counterWith, folderWith, orrery, orreryJson, program, spawn } from "../cli/support.mjs";

const golden = `${import.meta.dirname}/golden`;
const read = (file) => fs.readFileSync(file, "utf8");
const ballast = (count) => ["schema.ts", "Readback: {", `Ballast: { type: "storage", format: "f32", count: ${count} }, Readback: {`];

function editedGolden(file, old, replacement) {
    const files = Object.fromEntries(["schema.ts", "stir.wgsl"].map((name) => [name, read(`${golden}/${name}`)]));
    assert.ok(files[file].includes(old));
    return folderWith({ ...files, [file]: files[file].replace(old, replacement) });
}

// If this fails, users' checkpoints no longer open: see "Keeping checkpoints readable" in docs/formats.md.
test("a checkpoint of format 1, stopped inside nested loops, still resumes", () => {
    const resumed = orreryJson(0, "run", golden, "--frames=13", `--resume=${golden}/golden.ckpt`);
    const unbroken = orreryJson(0, "run", golden, "--frames=32", "--seed=11", "--set=gain=5", "--action=boost@4");
    assert.deepEqual([resumed.frames, resumed.allFrames, resumed.seed], [13, 32, 11]);
    assert.deepEqual([resumed.readback, resumed.parameters], [unbroken.readback, unbroken.parameters]);
});

test("the file is laid out as documented", () => {
    const sim = counterWith(), file = `${folderWith({})}/a.ckpt`;
    orrery(0, "run", sim, "--frames=3", "--checkpoint", file);
    const bytes = fs.readFileSync(file), sections = [];
    assert.equal(bytes.toString("latin1", 0, 12), "\x89ORRERY\n\x02\0\0\0");
    for (let at = 12; at < bytes.length; at += 12 + sections.at(-1).length) {
        sections.push(bytes.subarray(at + 8, at + 8 + Number(bytes.readBigUInt64LE(at))));
        assert.equal(bytes.readUInt32LE(at + 8 + sections.at(-1).length), crc32(sections.at(-1)));
    }
    const [origin, { sources, resources }, state] = sections.slice(0, 3).map((section) => JSON.parse(section));
    assert.deepEqual([origin.frame, state.allFrames], [3, 3]);
    assert.deepEqual(sources.map(({ name, section }) => [name, `${sections[section]}`]), Object.entries(counter));
    const { section, ...result } = resources.find(({ name }) => name === "Result");
    const structs = "struct Tally { total: f32, frames: u32, time: f32, luck: f32, pair: vec2<f32> }";
    assert.deepEqual(result, { name: "Result", kind: "storage", type: "Tally", structs, bytes: 24, states: 1 });
    assert.equal(sections[section].readFloatLE(0), 3);
});

test("series and numbered files go on as if unbroken, even from an older checkpoint", () => {
    const sim = counterWith([["schema.ts", "Readback: {", 'Grid: { type: "storage", format: "f32", width: 2, height: 2 }, Readback: {']]);
    const whole = folderWith({}), parts = folderWith({});
    const run = (out, frames, ...words) => orrery(0, "run", sim, `--frames=${frames}`, `--series=${out}/s.csv`, "--series-every=2",
        `--dump=Result=${out}/r.npy`, "--dump-every=5", `--vtk=Grid=${out}/g.pvd`, "--vtk-every=5", ...words);
    run(whole, 20, "--dt=0.1", "--set=rate=2", "--action=restart@9");
    run(parts, 7, "--dt=0.1", "--set=rate=2", `--checkpoint=${sim}/a`);
    run(parts, 8, `--resume=${sim}/a`, "--set=rate=100");
    run(parts, 13, `--resume=${sim}/a`, "--action=restart@9");
    for (const name of fs.readdirSync(whole)) {
        assert.deepEqual(fs.readFileSync(`${parts}/${name}`), fs.readFileSync(`${whole}/${name}`), name);
    }
    fs.writeFileSync(`${parts}/s.csv`, "my,own,table\n");
    assert.match(orrery(1, "run", sim, "--frames=1", `--resume=${sim}/a`, `--series=${parts}/s.csv`).stderr, /cannot continue/);
    assert.equal(read(`${parts}/s.csv`), "my,own,table\n");
});

test("a mismatch is named before anything is written, and an edited shader is a warning", () => {
    const out = folderWith({});
    const resume = (status, sim, ...words) =>
        orrery(status, "run", sim, "--frames=1", `--resume=${golden}/golden.ckpt`, `--series=${out}/s.csv`, ...words).stderr;
    assert.match(resume(1, counterWith()), /of the simulation `Golden`, not of `Counter`/);
    assert.match(resume(1, golden, "--set=N=9"), /saved with no constants set, and this run has N=9/);
    assert.match(resume(1, editedGolden("schema.ts", "N = 8", "N = 9")), /holds `Cells` \(array<u32, 8>.* has `Cells` \(array<u32, 9>/);
    assert.match(resume(1, editedGolden("schema.ts", "outer < 3", "outer < 4")), /code of .*schema.ts` has changed/);
    assert.deepEqual(fs.readdirSync(out), []);
    assert.match(resume(0, editedGolden("stir.wgsl", "31u", "33u")), /warning: .*stir.wgsl` has changed/);
    assert.doesNotMatch(resume(0, editedGolden("schema.ts", "const N", "// A remark.\r\nconst N")), /has changed/);
});

async function until(condition) {
    for (let tries = 0; !condition(); tries++) {
        assert.ok(tries < 60_000, `${condition} never held`);
        await sleep(1);
    }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    test(`${signal} leaves a checkpoint and a series that agree`, async (context) => {
        const sim = counterWith(), files = [`--checkpoint=${sim}/a`, `--series=${sim}/s.csv`];
        const child = launch(program, ["run", sim, "--frames=1e12", `--png=${sim}/end.png`, ...files], { stdio: "ignore" });
        context.after(() => child.kill("SIGKILL"));
        await until(() => fs.existsSync(`${sim}/s.csv`));
        child.kill(signal);
        assert.deepEqual(await once(child, "exit"), [1, null]);
        const { allFrames, readback } = orreryJson(0, "run", sim, "--frames=2", `--resume=${sim}/a`, ...files);
        assert.equal(readback.Readback.frames, allFrames);
        const counts = read(`${sim}/s.csv`).trim().split("\n").slice(1).map((row) => Number(row.split(",")[3]));
        assert.deepEqual(counts, Array.from({ length: allFrames }, (_, i) => i + 1));
        assert.ok(!fs.existsSync(`${sim}/end.png`));
    });
}

test("a kill during a write leaves the previous checkpoint whole", async (context) => {
    const sim = counterWith([ballast(8e6)]), out = folderWith({});
    const child = launch(program, ["run", sim, "--frames=1e12", `--checkpoint=${out}/a`, "--checkpoint-every=3"], { stdio: "ignore" });
    context.after(() => child.kill("SIGKILL"));
    const isHalfWritten = () => fs.readdirSync(out).length === 2;
    do {
        child.kill("SIGCONT");
        await until(isHalfWritten);
        child.kill("SIGSTOP");
        await sleep(20);
    } while (!isHalfWritten());
    child.kill("SIGKILL");
    await once(child, "exit");
    const { allFrames, readback } = orreryJson(0, "run", sim, "--frames=1", `--resume=${out}/a`);
    assert.deepEqual([allFrames % 3, readback.Readback.frames], [1, allFrames]);
});

// A small disk of its own where the system allows one, and else a limit on the size of files.
test("a full disk leaves the previous checkpoint whole", () => {
    const sim = counterWith([ballast(1e6)]), disk = folderWith({});
    orrery(0, "run", sim, "--frames=4", `--checkpoint=${sim}/first`);
    const mount = 'mount -t tmpfs -o size=6m none "$2"';
    const canMount = spawnSync("unshare", ["-rm", "bash", "-c", mount, "", "", disk]).status === 0;
    const script = `${canMount ? mount : ":"} && cp "$1/first" "$2/a" && ${canMount ? ":" : "ulimit -f 3000"} &&
        ! "$0" run "$1" --frames=4 --resume "$2/a" --checkpoint "$2/a" >&2 && cmp "$1/first" "$2/a" && ls "$2"`;
    const words = ["bash", "-c", script, program, sim, disk];
    const { stdout, stderr } = canMount ? spawn(0, "unshare", ["-rm", ...words]) : spawn(0, "env", words);
    assert.match(stderr, canMount ? /cannot write .*: No space left/ : /cannot write .*: File too large/);
    assert.equal(stdout, "a\n");
});

// `poison` is stored in the last element of a resource that no readback sees, from step 2 on.
function poisoned(resource, structs, poison) {
    const is16 = poison.includes("f16");
    return folderWith({
        "schema.ts": `const state = { one: 1, zero: 0 };
const schema = { structs: "${structs}", resources: { Params: { type: "uniform", obj: state }, Data: ${JSON.stringify(resource)} },
    shaders: [{ id: "k", threads: 1, bindings: [{ resource: "Params" }, { resource: "Data", access: "${resource.type === "texture" ? "write" : "read_write"}" }] }] };`,
        "k.wgsl": `${is16 ? "enable f16;" : ""} @compute @workgroup_size(1) fn main() {
    let infinity = Params.one / Params.zero; let nan = sqrt(-Params.one);
    if (orrery.step >= 2u) { ${poison}; } }`,
    });
}

const bodies = [{ type: "storage", format: "Body", count: 1000 }, "struct Body { id: i32, place: vec3f }"];
for (const [kind, ...simulation] of [
    ["NaN", { type: "storage", format: "f32", count: 5e6 }, "", "Data[4999999] = nan"],
    ["an infinity", ...bodies, "Data[999].place.z = -infinity"],
    ["an infinity", { type: "storage", format: "vec2<f16>", count: 300 }, "", "Data[7].x = f16(infinity)"],
    ["NaN", { type: "texture", format: "rgba16float", width: 9, height: 9 }, "", "textureStore(Data, vec2u(8), vec4f(0, 0, nan, 0))"],
]) {
    test(`${simulation[2]} does not replace a sound checkpoint`, () => {
        const sim = poisoned(...simulation), words = ["run", sim, "--frames=2", `--checkpoint=${sim}/a`];
        orrery(0, ...words);
        const sound = fs.readFileSync(`${sim}/a`);
        assert.match(orrery(0, ...words, `--resume=${sim}/a`).stderr, new RegExp(`\`Data\` holds ${kind}, .* goes to .*a.nan`));
        assert.ok(fs.readFileSync(`${sim}/a`).equals(sound));
        assert.equal(orreryJson(0, "checkpoint", `${sim}/a.nan`).origin.frame, 4);
    });
}

test("integers with a NaN's bits, and infinities that were there before, have not blown up", () => {
    const sim = poisoned(...bodies, "Data[5].id = -1; Data[6].place.x = 3e38; if (orrery.step > 4u) { Data[7].place.x = infinity; }"
        + " if (orrery.step > 9u) { Data[7].place.y = nan; }");
    const frameAfter = (frames, ...words) => {
        orrery(0, "run", sim, `--frames=${frames}`, `--checkpoint=${sim}/a`, ...words);
        return orreryJson(0, "checkpoint", `${sim}/a`).origin.frame;
    };
    assert.deepEqual([frameAfter(1), frameAfter(3, `--resume=${sim}/a`)], [1, 4]);
    fs.rmSync(`${sim}/a`);
    assert.deepEqual([frameAfter(6), frameAfter(2, `--resume=${sim}/a`), frameAfter(5, `--resume=${sim}/a`)], [6, 8, 8]);
});

test("nor does a readback that has blown up", () => {
    const sim = counterWith([["add.wgsl", "+= params.rate", "+= sqrt(params.rate)"], ["schema.ts", "Readback);", "Readback); clear(Result);"]]);
    orrery(0, "run", sim, "--frames=2", `--checkpoint=${sim}/a`);
    const sound = fs.readFileSync(`${sim}/a`);
    assert.match(orrery(1, "run", sim, "--frames=2", "--set=rate=-1", `--resume=${sim}/a`, `--checkpoint=${sim}/a`).stderr, /goes to .*a.nan/);
    assert.deepEqual(fs.readFileSync(`${sim}/a`), sound);
});
