// Links, versions and pictures, which need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { openData } from "../../web/core/data.ts";
import { fromLink, toLink } from "../../web/playground/link.ts";
import { changesBackTo, withVersion } from "../../web/playground/versions.ts";
import { randomFrom } from "../data/support.mjs";

const linkOf = (...parts) => deflateSync(Buffer.concat(parts.map((part) => Buffer.from(part)))).toString("base64url");

test("any files come back from their link, and no part of a link opens", async () => {
    const random = randomFrom(1);
    for (let round = 0; round < 40; round++) {
        const names = ["schema.ts", "__proto__", "波 動.wgsl", "data/a.npy"].slice(random(4));
        const files = new Map(
            names.map((name) => [name, Uint8Array.from({ length: random(3) * random(2000) }, () => random(256))]),
        );
        const link = await toLink(files);
        assert.match(link, /^[\w-]+$/);
        assert.deepEqual(await fromLink(link), files);
        await assert.rejects(fromLink(link.slice(0, random(link.length))), /cut short/);
    }
});

test("a link cannot name a file outside its folder, or a hidden one", async () => {
    assert.equal((await fromLink(linkOf('[["a/b.wgsl",1]]\nx'))).size, 1);
    for (const name of ["../a", "/a", "a/../../b", "a\\b", "C:a", ".git/config", "", "a\nb", "a\u202e", 7]) {
        await assert.rejects(fromLink(linkOf(`${JSON.stringify([[name, 1]])}\nx`)), /damaged/, name);
    }
    for (const text of ['[["a",2]]\nx', '[["a",-1],["b",2]]\nx', "{}\n", "null\n", ""]) {
        await assert.rejects(fromLink(linkOf(text)), /damaged/, text);
    }
});

test("a link is bounded both ways", async () => {
    await assert.rejects(fromLink(linkOf(`[["a",${64 << 20}]]\n`, Buffer.alloc(64 << 20))), /at most 8 MiB/);
    await assert.rejects(toLink(new Map([["a", new Uint8Array(9 << 20)]])), /at most 8 MiB/);
    const random = randomFrom(2);
    await assert.rejects(toLink(new Map([["a", Uint8Array.from({ length: 600_000 }, () => random(256))]])), /512 KiB/);
});

test("any earlier version comes back from the changes since, and only the oldest give way to the limits", () => {
    const random = randomFrom(4);
    const states = [{}];
    let versions = [];
    for (let time = 0; time < 1100; time++) {
        const names = ["a", "b", "c", "d"].filter(() => random(2));
        versions = withVersion(versions, { time, before: new Map(names.map((name) => [name, states[0][name]])) });
        const changes = names.map((name) => [name, random(4) ? Uint8Array.of(random(256)) : undefined]);
        states.unshift({ ...states[0], ...Object.fromEntries(changes) });
    }
    assert.equal(versions.length, 1000);
    for (const index of [0, 1, 2, 17, 999]) {
        assert.deepEqual({ ...states[0], ...Object.fromEntries(changesBackTo(versions, index)) }, states[index + 1]);
    }
    const sized = (mib) => ({ time: mib, before: new Map([["a", { length: mib << 20 }]]) });
    const kept = withVersion([40, 24, 1, 0].map(sized), sized(100));
    assert.deepEqual(kept.map(({ time }) => time), [100, 40, 24]);
});

function chunk(type, bytes) {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(bytes)]);
    return Buffer.concat([bigEndian([body.length - 4], 32), body, bigEndian([crc32(body)], 32)]);
}

function bigEndian(numbers, bits) {
    const digits = numbers.map((number) => number.toString(2).padStart(bits, "0")).join("");
    return Buffer.from(digits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2)));
}

/** `rows` holds the samples of each pixel. */
function png(type, depth, rows, ...chunks) {
    const header = Buffer.concat([bigEndian([rows[0].length, rows.length], 32), Buffer.of(depth, type, 0, 0, 0)]);
    const lines = Buffer.concat(rows.flatMap((row) => [Buffer.of(0), bigEndian(row.flat(), depth)]));
    const signature = Buffer.from("89504e470d0a1a0a", "hex");
    return Buffer.concat([
        signature,
        chunk("IHDR", header),
        ...chunks,
        chunk("IDAT", deflateSync(lines)),
        chunk("IEND", []),
    ]);
}

test("every kind of PNG gives its exact samples", () => {
    const random = randomFrom(3);
    const palette = Array.from({ length: 256 }, () => [random(256), random(256), random(256), random(256)]);
    const kinds = [
        [0, 1, [1, 2, 4, 8, 16]],
        [2, 3, [8, 16]],
        [3, 1, [1, 2, 4, 8]],
        [4, 2, [8, 16]],
        [6, 4, [8, 16]],
    ];
    for (const [type, channels, depths] of kinds) {
        for (const depth of depths) {
            const fill = (length, make) => Array.from({ length }, make);
            const rows = fill(3, () => fill(11, () => fill(channels, () => random(2 ** depth))));
            const [bits, key, colours] = [Math.max(depth, 8), rows[1][1], palette.slice(0, 2 ** depth)];
            const scaled = (pixel) => pixel.map((sample) => (sample * (2 ** bits - 1)) / (2 ** depth - 1));
            const alpha = (pixel) => (pixel.join() === key.join() ? 0 : 2 ** bits - 1);
            const [expected, ...chunks] = {
                0: [
                    (pixel) => [...scaled([...pixel, ...pixel, ...pixel]), alpha(pixel)],
                    chunk("tRNS", bigEndian(key, 16)),
                ],
                2: [(pixel) => [...pixel, alpha(pixel)], chunk("tRNS", bigEndian(key, 16))],
                3: [
                    ([index]) => palette[index],
                    chunk(
                        "PLTE",
                        colours.flatMap((colour) => colour.slice(0, 3)),
                    ),
                    chunk(
                        "tRNS",
                        colours.map((colour) => colour[3]),
                    ),
                ],
                4: [([grey, opacity]) => [grey, grey, grey, opacity]],
                6: [(pixel) => pixel],
            }[type];
            const file = openData(png(type, depth, rows, ...chunks));
            assert.deepEqual([file.width, file.height, file.bits, file.size], [11, 3, bits, (33 * bits) / 2]);
            assert.deepEqual(
                Buffer.from(file.read()),
                bigEndian(rows.flat().flatMap(expected), bits),
                `type ${type}, depth ${depth}`,
            );
        }
    }
});

test("no part of a PNG is read as a picture", () => {
    const whole = png(0, 8, [[[1], [2]]]);
    for (let length = 8; length < whole.length; length++) {
        assert.equal(openData(new Uint8Array(whole.subarray(0, length))).read(), undefined);
    }
});

test("a PNG is never inflated beyond what its header asks for", () => {
    const honest = png(0, 8, [[[1], [2]]]);
    const [start, end] = [honest.subarray(0, 33), chunk("IEND", [])];
    const samples = Buffer.of(1, 1, 1, 255, 2, 2, 2, 255);
    const flood = deflateSync(Buffer.alloc(1 << 20));
    assert.equal(openData(Buffer.concat([start, chunk("IDAT", flood), end])).read(), undefined);
    // A colour profile, a second header and an oversized palette are passed over. Each would fail if it were read.
    const hugeHeader = chunk("IHDR", [...bigEndian([1 << 20, 1 << 20], 32), 8, 6, 0, 0, 0]);
    for (const extra of [chunk("iCCP", "name\0\0not deflated"), hugeHeader, chunk("PLTE", Buffer.alloc(1000))]) {
        assert.deepEqual(Buffer.from(openData(png(0, 8, [[[1], [2]]], extra)).read()), samples);
    }
});
