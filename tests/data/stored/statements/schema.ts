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

enum Phase { Warm, Hot = 5, Cool, Named = "named" }
var laps = 0;
const knot = { holes: [1, , 3], frozen: Object.freeze({ zero: -0, odd: NaN, far: -Infinity }), 2: "Δ😀", none: null, lost: undefined };
knot.self = knot;

function descend(depth, ...path) {
    const own = depth * 3;
    if (depth > 0) {
        descend(depth - 1, ...path, own);
    } else if (path.length > 9) {
        throw new Error("too deep");
    } else {
        rest(path);
    }
    rest(own);
}

const walker = {
    steps: 0,
    walk({ by = 2, ...others }, [first, , ...later] = [4, 5, 6]) {
        const closures = [];
        outer: for (let i = 0; i < 3; i++) {
            closures.push(() => i + by++);
            for (const x of range(0.5, 2, 0.5)) {
                for (const key in others) {
                    const i = key + x;
                    switch (closures.length) {
                    case 1:
                        rest([i, first, later]);
                    case 2: {
                        let late;
                        rest(closures.map((each) => each()));
                        late = this.steps++;
                        if (late % 2) continue outer;
                        break;
                    }
                    default:
                        descend(2);
                        break outer;
                    }
                }
            }
        }
    },
};

function* script() {
    const engine = [execute, copy, clear, swap, restart, console.log, console, orrery, mix, Sum, Seen, Params];
    const floor = Math.floor;
    let left = 2;
    do {
        for (const letter of "aé") {
            yield* walker.walk({ p: 1, q: letter });
            engine[0](engine[8]);
            engine[1](engine[9], engine[10]);
            yield 1;
            rest([engine[10][1], engine[7].step, floor(Math.random() * 1e6), Phase.Cool, Phase[5], laps++]);
        }
    } while (--left > 0);
    while (left < 1) {
        var hoisted = left++;
        engine[2](engine[9]);
        rest([hoisted, 1 in knot.self.holes, 1 / knot.frozen.zero < 0, `${knot.frozen.odd} ${knot.frozen.far}`, Object.keys(knot), knot[2]]);
    }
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
