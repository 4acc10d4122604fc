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

// Each built-in that calls back goes on to the next at its second call, so that one pause finds all of them under way.
const list = [3, 1, 2];
const users = [
    ...["forEach", "map", "flatMap", "filter", "reduce", "reduceRight", "toSorted"].map((name) => (f) => list[name](f)),
    ...["some", "find", "findLast", "findIndex", "findLastIndex"].map((name) => (f) => list[name]((x) => f(x) < 0)),
    (f) => list.every((x) => f(x) > 0),
    (f) => [...list].sort((a, b) => f(a) - b),
    (f) => Array.from(list, f),
    (f) => "a-b-c".replaceAll("-", (part) => f(part.length)),
    (f) => "a-b-c".replace("-", () => f(1) + f(2)),
];

let turn = 0;
function use(index) {
    if (index === users.length) {
        return rest(++turn);
    }
    let calls = 0, inner;
    const result = users[index]((x) => {
        inner = ++calls === 2 ? use(index + 1) : inner;
        return x + calls;
    });
    return [result, calls, inner];
}

function script() {
    rest(use(0));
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
