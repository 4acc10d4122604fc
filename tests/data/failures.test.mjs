// After a run has failed, its outputs hold every frame that finished.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { counterWith, folderWith, orrery, program } from "../cli/support.mjs";
import { framesIn, probe, upTo, withGrid } from "./outputs.mjs";
import { holding } from "./support.mjs";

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
