// A number that was never computed is not shown as one.
import assert from "node:assert/strict";
import test from "node:test";
import { counterWith, folderWith, orrery, orreryJson, scratch } from "./support.mjs";
import { column, sweep } from "./sweeps.mjs";

test("a readback that no copy has reached is null, empty, and no match for 0", () => {
    const expect = JSON.stringify({ frames: 2, values: { "Readback.luck": { value: 0 } } });
    const sim = counterWith([["schema.ts", "copy(", "if (orrery.step == state.rate) copy("], ["schema.ts", "rate: 1", "rate: 3"]], { "expect.json": expect });
    const readback = (...words) => orreryJson(0, "run", sim, ...words).readback.Readback;
    assert.deepEqual(readback("--frames=3"), { total: null, frames: null, time: null, luck: null, pair: [null, null] });
    assert.equal(readback("--frames=4").total, 12);
    assert.equal(readback("--frames=6", "--action=restart@5").total, null);
    assert.match(orrery(0, "run", sim, "--frames=3").stdout, /Total: \(not read back yet\)/);
    assert.deepEqual(column(sweep(0, sim, "--frames=3", "--vary=rate=2,3").rows, "Readback.total"), ["6", ""]);
    const [{ values, messages }] = orreryJson(1, "test", sim).results;
    assert.equal(values[0].actual, null);
    assert.match(messages[0].message, /nothing has been copied/);
});

test("a batch run steps, or says why not", () => {
    const withClock = (clock, script = "") => counterWith([
        ["schema.ts", "const schema = {", `const clock = ${clock};\nconst schema = { clock, actions: { go: () => { clock.paused = false; } },`],
        ["schema.ts", "execute(add);", `execute(add); ${script}`],
    ]);
    const frames = (sim, ...words) => orreryJson(0, "run", sim, "--frames=5", ...words).readback.Readback.frames;
    const refusal = (sim, ...words) => orrery(1, "run", sim, "--frames=5", ...words).stderr;
    const paused = withClock("{ paused: true }");
    assert.equal(frames(paused), 5);
    assert.equal(frames(paused, "--action=go@3"), 2);
    assert.match(refusal(paused, "--action=restart@3"), /schema.ts:2:17: error: no step ran: the clock is paused/);
    assert.match(refusal(withClock("{ paused: false }"), "--set=paused=true"), /paused/);
    assert.match(refusal(withClock("{ speed: 0 }")), /speed is 0/);
    assert.match(refusal(withClock("{ step: 0.01 }"), "--dt=0.001"), /a step lasts 0.01 s, and the frames came to 0.005 s/);
    assert.deepEqual(column(sweep(1, withClock("{ speed: 1 }"), "--frames=2", "--vary=speed=0,1").rows, "orrery.status"), ["failed", "ok"]);
    assert.equal(frames(withClock("{}", "restart();")), null);

    const ending = withClock("{ paused: false }", "clock.paused = orrery.step == 1;"), checkpoint = `${scratch}/ended.ckpt`;
    assert.equal(frames(ending, `--checkpoint=${checkpoint}`), 2);
    assert.match(orrery(0, "run", ending, "--frames=5", `--resume=${checkpoint}`).stderr, /warning: no further step ran: the clock is paused/);
});

test("copy refuses to take one type's bits for another's", () => {
    const structs = `struct A { energy: f32, mass: f32 } struct Swapped { mass: f32, energy: f32 } struct Renamed { e: f32, m: f32 }
        struct Padded { place: vec3f, kind: u32 } struct Long { first: array<f32, 5000>, count: u32, rest: array<f32, 4999> }`;
    const copying = (from, to, body = "") => folderWith({
        "schema.ts": `const schema = { structs: \`${structs}\`,
            resources: { From: { type: "storage", format: "${from}" }, To: { type: "readback", format: "${to}" } },
            shaders: [{ id: "k", threads: 1, bindings: [{ resource: "From", access: "read_write" }] }],
            script: () => { execute(k); copy(From, To); } };`,
        "k.wgsl": `@compute @workgroup_size(1) fn main() { ${body} }`,
    });
    const refused = [
        ["A", "array<u32, 2>", /bits of `From.energy` \(f32\) for `To\[0\]` \(u32\)/],
        ["array<A, 3>", "array<Swapped, 3>", /the field `energy` in different places/],
        ["i32", "u32", /\(i32\) for `To` \(u32\)/],
        ["Padded", "vec4f", /`From.kind`/],
        ["array<f32, 10000>", "Long", /`To.count` \(u32\)/],
    ];
    for (const [from, to, reason] of refused) {
        assert.match(orrery(1, "check", copying(from, to), "--no-device").stderr, reason);
    }
    const agreeing = [["A", "vec2f"], ["A", "Renamed"], ["array<vec3f, 2>", "array<f32, 8>"], ["array<atomic<u32>, 2>", "vec2u"], ["mat2x2f", "array<A, 2>"]];
    agreeing.forEach(([from, to]) => orrery(0, "check", copying(from, to), "--no-device"));
    assert.equal(orreryJson(0, "run", copying("atomic<u32>", "f32", "atomic_add_f32(&From, 1.5);"), "--frames=2").readback.To, 3);
    assert.match(orrery(1, "run", copying("atomic<u32>", "f32", "atomicAdd(&From, 1u);"), "--frames=1").stderr, /would take the bits/);
});
