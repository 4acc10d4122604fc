// Which GPU the program finds on machines that were set up for CUDA, and what it says when it cannot use one.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { counterWith, orrery, orreryJson, program, spawn } from "../cli/support.mjs";
import { librariesWith, machineWith, skip as lacksMock } from "./mock.mjs";

const skip = lacksMock || (fs.existsSync("/dev/nvidiactl") && "this machine has cards of its own");
const sim = counterWith();
const json = (env, ...words) => JSON.parse(spawn(0, program, [...words, "--json"], { env }).stdout);
const cardsOf = (env) => json(env, "info").devices.flatMap(({ name }) => name.match(/^Card (\d)/)?.[1] ?? []).join("");
const run = (env, ...words) => json(env, "run", sim, "--frames=2", ...words);
const uuid = (card) => "GPU-xxxx-xx-xx-xx-xxxxxx".replaceAll("x", `a${card}`);

test("CUDA_VISIBLE_DEVICES picks and orders the cards, by nvidia-smi's numbers or by UUID", { skip }, () => {
    const machine = machineWith(7, 2, 5);
    assert.equal([...cardsOf(machine)].sort().join(""), "257");
    const lists = { "2,0": "72", 1: "5", "1,9,0": "5", [`${uuid(7)},${uuid(5).slice(0, 8)}`]: "75", "-1": "", "": "" };
    for (const [list, cards] of Object.entries(lists)) {
        assert.equal(cardsOf({ ...machine, CUDA_VISIBLE_DEVICES: list }), cards, list);
    }
    const given = { ...machine, CUDA_VISIBLE_DEVICES: "2,1" };
    assert.deepEqual([run(given).device.name, run(given, "--gpu=1").device.name], ["Card 7", "Card 5"]);
    assert.match(spawn(1, program, ["run", sim, "--frames=1", "--gpu=Card 2"], { env: given }).stderr, /no GPU matches/);
});

test("a list that hides every card is named, unless the CPU was asked for", { skip }, () => {
    const env = { ...machineWith(0), CUDA_VISIBLE_DEVICES: "3" };
    const result = run(env);
    assert.doesNotMatch(result.device.name, /Card/);
    assert.match(result.messages[0].message, /CUDA_VISIBLE_DEVICES is `3`/);
    assert.deepEqual(run(env, "--gpu=cpu").messages, []);
});

test("NVIDIA's driver is found with no manifest, and is lent the libraries that the system lacks", { skip }, () => {
    const lacking = ["libEGL.so.1", "libGLdispatch.so.0", "libX11.so.6", "libXext.so.6"];
    for (const library of lacking) {
        const env = { ...librariesWith(["libcuda.so.1", "libGLX_nvidia.so.0"], lacking), MOCK_NEEDS: library };
        const { device, messages, readback } = run(env);
        assert.deepEqual([device.name, messages, readback.Readback.total], ["Card 0", [], 2], library);
    }
});

test("a GPU that CUDA has and Vulkan cannot use is reported, with the reason", { skip }, () => {
    const env = librariesWith(["libcuda.so.1"], ["libGLX_nvidia.so.0"]);
    const reason = /NVIDIA GPU cannot be used: the Vulkan part .*libGLX_nvidia.*NVIDIA_DRIVER_CAPABILITIES/;
    const { messages: [warning], readback } = run(env);
    assert.equal(warning.severity, "warning");
    assert.match(warning.message, reason);
    assert.equal(readback.Readback.total, 2);
    assert.match(json(env, "info").warning, reason);
    assert.match(spawn(1, program, ["run", sim, "--frames=1", "--gpu=H100"], { env }).stderr, reason);
});

test("another system's backend is refused as such", { skip: process.platform !== "linux" }, () => {
    assert.match(orrery(1, "info", "--backend", "metal").stderr, /only on macOS/);
    assert.match(orreryJson(1, "run", sim, "--frames", 1, "--backend", "dx12").messages[0].message, /only on Windows/);
});
