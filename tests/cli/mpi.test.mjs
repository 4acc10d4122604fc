// Real ranks, all on this machine, which talk only through shared memory and the loopback address.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { build, counterWith, program, spawn } from "./support.mjs";
import { newTable, sweep } from "./sweeps.mjs";

const skip = !fs.existsSync(path.join(build, "orrery-mpi")) && "built without MPI";
// With its default transport, UCX, MPICH 5.0.2 reads past a buffer as it starts, which AddressSanitizer refuses.
// UCX also hooks the calls that map memory, which crashes under ThreadSanitizer.
const env = { ...process.env, MPIR_CVAR_CH4_NETMOD: "ofi", FI_PROVIDER: "shm", UCX_MEM_EVENTS: "no", HWLOC_COMPONENTS: "-gl" };
const local = ["-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-prepend-rank"];
const mpirun = (status, ranks, ...words) => spawn(status, "mpirun", [...local, "-n", ranks, program, "sweep", ...words].map(String), { env });

const sim = counterWith([
    ["schema.ts", "script:", 'init: () => { console.log("began", state.rate); if (state.rate == 5) throw "five"; },\nscript:'],
    ["add.wgsl", "Result.frames += 1u;", "Result.luck += random();"],
]);
const words = ["--frames", 100, "--vary", "rate=1:20", "--vary", "seed=1,2"];
const ranksOfRuns = ({ stderr }) => [...stderr.matchAll(/\[(\d+)\] [^[]*?began/g)].map((match) => match[1]);
const runCount = ({ stderr }) => stderr.match(/began \d/g).length;

test("ranks share the runs, and write the file that one process does", { skip }, () => {
    const alone = fs.readFileSync(sweep(1, sim, ...words).file, "utf8");
    const file = newTable();
    const result = mpirun(1, 3, sim, ...words, "--out", file);
    assert.equal(fs.readFileSync(file, "utf8"), alone);
    assert.equal(runCount(result), 40);
    assert.ok(new Set(ranksOfRuns(result)).size > 1);

    fs.writeFileSync(file, alone.split("\n").toSpliced(3, 2).join("\n"));
    assert.equal(runCount(mpirun(1, 4, sim, ...words, "--out", file)), 2);
    assert.equal(fs.readFileSync(file, "utf8"), alone);
});

test("all ranks end with the sweep's status, and a mistake is reported once", { skip }, () => {
    mpirun(0, 2, sim, "--frames", 1, "--vary", "rate=1,2", "--out", newTable());
    assert.equal(mpirun(1, 3, sim, "--frames", 1, "--vary", "rat=1", "--out", newTable()).stderr.match(/error:/g).length, 1);
    assert.match(mpirun(1, 2, sim, "--frames", 1, "--vary", "rate=1", "--gpu", "no such", "--out", newTable()).stderr, /no GPU matches/);
});

test("under Open MPI's launcher, the message is ours", { skip }, () => {
    const launched = { ...env, OMPI_COMM_WORLD_SIZE: "2", PMIX_NAMESPACE: "job", PMIX_RANK: "0" };
    const { stderr } = spawn(1, program, ["sweep", sim, "--frames=1", "--vary=rate=1,2", "--out", newTable()], { env: launched });
    assert.match(stderr, /^error: .* the launcher does not suit .*\nmend: /);
});
