// The checkpoints beside this file were saved from it. Neither may change: see "Keeping checkpoints readable" in docs/formats.md.
const state = { note: 0 };

// Folds a value into the results, and rests for a frame.
function rest(value) {
    for (const letter of JSON.stringify(value) ?? "none") {
        state.note = (state.note * 31 + letter.charCodeAt(0)) % 1000003;
    }
    execute(mix);
    copy(Sum, Seen);
    yield;
    return value;
}

// Each calls the next in the middle of an expression, so that one pause finds all of them half done.
const box = { n: 1, list: [1, 2], add(a, b) { return this.n + a + b; } };
let total = 0;
const halves = [
    (next) => 100 - next() * 2,
    (next) => box.add(7, next()),
    (next) => Math.max(...box.list, next(), 0),
    (next) => [1, ...box.list, , next()].join().length,
    (next) => ({ a: 1, ...box.list, ["k" + box.n]: next() })["k1"],
    (next) => `a${box.n}b${next()}c`.length,
    (next) => (total += next()),
    (next) => (box.list[0] += next()),
    (next) => box.list[next() & 1]++,
    (next) => (box.unset ??= next()) + +delete box.unset,
    (next) => box?.add?.(1, next()) ?? 0,
    (next) => 3 + (box.n && next() > 5 ? 1 : 2),
    (next) => { const { n, absent = next(), ...others } = box; return n + absent + Object.keys(others).length; },
    (next) => { let a, b; [a, , b = next()] = box.list; return a + b; },
    (next) => ((a, b = next(), [c] = [3]) => a + b + c)(1),
    (next) => { let sum = 0; for (const i of range(1, 4 + next() % 3)) sum += i; return sum; },
    (next) => { switch (box.n) { case next(): return 1; default: return 2; } },
    (next) => 5 + (yield, next()),
];

function operators(a, b) {
    return [a / b, a % b, a ** 2, a | b, a ^ b, a << 1, a >> 1, a >>> 1, a <= b, a >= b, a < b, a === b, a !== b, a == b, a != b,
        -a, ~a, !a, typeof a, typeof unknown, void a, a || b, "n" in box, --a];
}

let turn = 0;
function script() {
    const from = (index) => (index < halves.length ? halves[index](() => from(index + 1)) : rest(++turn));
    rest(operators(from(0) % 1000, total % 7 + 1));
    total %= 1000;
    box.list = box.list.map((x) => x % 1000);
}

const schema = {
    resources: {
        Params: { type: "uniform", obj: state, types: { note: "u32" } },
        Sum: { type: "storage", format: "u32", count: 2 },
        Seen: { type: "readback", format: "u32", count: 2 },
    },
    shaders: [{ id: "mix", threads: 1, bindings: [{ resource: "Params" }, { resource: "Sum", access: "read_write" }] }],
    script,
};
