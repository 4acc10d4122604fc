// Frames of a single tiny dispatch: what one costs, and whether a million of them take more memory than a few.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dawnDevice } from "../../harness/dawn.ts";
import { checkClose, type Plan, type Readback, secondsPerFrame, type Stretch, timePlan } from "../../harness/measure.ts";
import { BUILD, meterProgram, settingArgs, timeApi } from "../../harness/orrery.ts";
import { createStaging, readStaging } from "../../harness/staging.ts";
import type { Cell, Options, Table } from "../../harness/suite.ts";

const TICK: string = join(import.meta.dirname, "tick");

type Settings = { COPY_EVERY: number; READ_EVERY?: number; KEEPS_SPARE?: number };

function checkTally(what: string, { frames, readback }: Pick<Stretch, "frames" | "readback">): void {
    checkClose(`${what}: the count`, readback.Readback.count, frames, 0);
    checkClose(`${what}: the time`, readback.Readback.time, (frames - 1) / 60, 1e-6);
}

/** A write and a submit for each frame, with one cached bind group. */
async function timeOnDawn(plan: Plan, { COPY_EVERY, READ_EVERY, KEEPS_SPARE }: Settings): Promise<Stretch[]> {
    const device = await dawnDevice();
    const { COPY_DST, COPY_SRC, STORAGE, UNIFORM } = GPUBufferUsage;
    const [params, result, spare] = [UNIFORM, STORAGE, STORAGE].map((usage) => device.createBuffer({ size: 8, usage: usage | COPY_DST | COPY_SRC }));
    const staging = createStaging(device, 8);
    const module = device.createShaderModule({ code: readFileSync(join(TICK, "tick.wgsl"), "utf8") });
    const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
    const entries = [params, result].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    let frames = 0;

    function submitFrame(): void {
        device.queue.writeBuffer(params, 0, Float32Array.of(frames++ / 60));
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(1);
        pass.end();
        if (KEEPS_SPARE) encoder.copyBufferToBuffer(result, 0, spare, 0, 8);
        if (frames % COPY_EVERY === 0) encoder.copyBufferToBuffer(KEEPS_SPARE ? spare : result, 0, staging, 0, 8);
        device.queue.submit([encoder.finish()]);
    }

    return timePlan(plan, async (count): Promise<Readback> => {
        for (let left = count; left > 0; left--) {
            submitFrame();
            if (left > 1 && READ_EVERY && frames % READ_EVERY === 0) await readStaging(staging);
        }
        const bytes = await readStaging(staging);
        return { Readback: { count: new Uint32Array(bytes)[0], time: new Float32Array(bytes)[1] } };
    });
}

async function costRow(frame: string, settings: Settings, frames: number): Promise<Record<string, Cell>> {
    const stretch = settings.READ_EVERY ? frames : 20 * frames;
    const ours = timeApi(TICK, { warmup: stretch, frames: stretch, repeats: 3 }, settings);
    const theirs = await timeOnDawn({ warmup: frames, frames, repeats: 3 }, settings);
    [...ours, ...theirs].forEach((each) => checkTally(frame, each));
    const [orrery, dawn] = [ours, theirs].map(secondsPerFrame);
    return { frame, "Orrery, µs": 1e6 * orrery, "Dawn, µs": 1e6 * dawn, "times as fast": dawn / orrery };
}

const COMMANDS: Record<string, (frames: number) => [string, (string | number)[]]> = {
    "C API": (frames) => [join(BUILD, "bench", "runner"), [TICK, "--warmup", frames, "--repeats", 0]],
    "command line": (frames) => [join(BUILD, "orrery"), ["run", TICK, "--frames", frames, "--json"]],
};

function memoryRow(through: string, reads: boolean, most: number): Record<string, Cell> {
    const [few, many] = [most / 20, most].map((frames) => {
        const [program, args] = COMMANDS[through](frames);
        const settings: Settings = reads ? { COPY_EVERY: 1, READ_EVERY: 1000 } : { COPY_EVERY: frames };
        const usage = meterProgram(program, [...args, ...settingArgs(settings)]);
        checkTally(through, { frames, readback: JSON.parse(usage.output).readback });
        return usage;
    });
    return {
        through,
        readbacks: reads ? "copied each frame, read each 1,000th" : "at the end",
        seconds: many.seconds,
        "MiB, a twentieth of the frames": few.mebibytes,
        "MiB, all": many.mebibytes,
    };
}

export default async function frames({ quick }: Options): Promise<Table[]> {
    const [stretch, most] = quick ? [10, 2000] : [250, 1_000_000];
    const costs = [
        await costRow("a dispatch and a time uniform", { COPY_EVERY: stretch }, stretch),
        await costRow("with a copy for a label", { COPY_EVERY: 1 }, stretch),
        await costRow("with that and a copy between buffers", { COPY_EVERY: 1, KEEPS_SPARE: 1 }, stretch),
        await costRow("with a copy that the script reads", { COPY_EVERY: 1, READ_EVERY: 1 }, stretch),
    ];
    // The command line is built on the C API, so its row covers the API's readbacks too.
    const memory = [memoryRow("C API", false, most), memoryRow("command line", true, most)];
    return [
        { title: "Tiny frames", rows: costs },
        { title: `The greatest resident size over ${most.toLocaleString("en")} frames`, rows: memory },
    ];
}
