// Outputs open in the programs that people read them with.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { counterWith, folderWith, program, spawn } from "../cli/support.mjs";
import { probe } from "./outputs.mjs";
import { dumpAll, holding, python } from "./support.mjs";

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
