// Random programs against the interpreter. For a long run:
//   PROGRAMS=5000 SEED=1000 node --test tests/wgsl-random/programs.test.mjs
// PROGRAMS=1 with a failing seed prints its shader.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dawnDevice } from "../../bench/harness/dawn.ts";
import { loadOnDawn } from "../../bench/harness/simulation-on-dawn.ts";
import { inScratchFolder, runCompute, writeSimulation } from "../support/compute.ts";

import { batchCompute, makeBatch, wrongSeeds } from "./batch.ts";

const PROGRAMS = Number(process.env.PROGRAMS ?? 48);
const SEED = Number(process.env.SEED ?? 1);
const BATCH = Number(process.env.BATCH ?? 8);

async function assertAgrees(run) {
    const faults = [];
    for (let done = 0; done < PROGRAMS; done += BATCH) {
        const batch = makeBatch(SEED + done, Math.min(BATCH, PROGRAMS - done));
        if (batch.programs.length === 0) continue;
        if (PROGRAMS === 1) console.log(batchCompute(batch).code);
        try {
            faults.push(...wrongSeeds(batch, await run(batch, done / BATCH)).map((seed) => `seed ${seed} gives a wrong result`));
        } catch (error) {
            faults.push(`the batch from seed ${SEED + done} fails: ${error.message}`);
        }
    }
    assert.deepEqual(faults, []);
}

// A translation fails unless every expression has a concrete type that agrees with its operands, so this holds that too.
test("Orrery agrees with the interpreter", async () => {
    // Every other batch comes after more workgroups than a device takes along one axis.
    await assertAgrees((batch, index) => runCompute(batchCompute(batch, index % 3, index % 2 === 0 ? 0 : 65535 + index)));
});

test("Dawn agrees with the interpreter", async () => {
    const device = await dawnDevice();
    await assertAgrees(async (batch) => {
        const compute = batchCompute(batch);
        // Dawn does not zero a loop's variable again in each round, so it is given the zero in writing.
        compute.code = compute.code.replace(/(var \w+): ([^;]+);/g, "$1 = $2();");
        const simulation = await inScratchFolder((folder) => {
            writeSimulation(folder, compute);
            return loadOnDawn(device, folder);
        });
        await simulation.run(1);
        return simulation.read("Out");
    });
    device.destroy();
});
