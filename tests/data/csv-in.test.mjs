// CSV as people and programs save it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { orreryJson } from "../cli/support.mjs";
import { dumpAll, holding, python } from "./support.mjs";

const structs = "struct Body { place: vec2f, mass: f32, kind: u32 }";
const bodies = { format: "Body", count: 2 }, grid = { format: "f32", width: 3, height: 2 }, list = { format: "f32", count: 2 };

function holdingEach(cases) {
    return holding(Object.fromEntries(cases.map(([keys], i) => [`R${i}`, { ...keys, data: `${i}.csv` }])), structs,
        Object.fromEntries(cases.map(([, text], i) => [`${i}.csv`, text])));
}

function checkAll(keys, expected, texts) {
    const sim = holdingEach(texts.map((text) => [keys, text]));
    dumpAll(sim, texts.map((_, i) => `R${i}`));
    python(sim, `for i in range(${texts.length}):
    array = np.load(f"out-R{i}.npy")
    same(array, ${expected}, array.dtype)`);
}

test("a table of structs", () => checkAll(bodies, "[([1.5, -2], 1250, 7), ([0.25, 3], 1e-3, 4000000000)]", [
    "place.x,place.y,mass,kind\n1.5,-2,1250,7\n0.25,3,1e-3,4000000000\n",
    "1.5,-2,1250,7\r0.25,3,.001,4e9",
    "\ufeffKind;Mass;Place X;Place Y\r\n7;1250;1,5;\u22122\r\n;;;\r\n\r\n4000000000;1,0E-03;0,25;3\r\n",
    'Bodies, second try\n\n"place[0]"\t"place[1]"\tname\tmass\tkind\n"1.5"\t-2\t"Io,\n""I"""\t1250\t7\n0.25\t3\t\t0.001\t4000000000\t\n',
    ",place_x,place_y,mass,kind\n0,1.5,-2.0,1250.0,7.0\n1,0.25,+3,0.001,4000000000\n",
    "# place.x place.y mass kind\n1.5   -2 1250 7\n# halfway\n  0.25 3 0.001 4000000000\n",
    "place.x,place.y,mass,kind\nm,m,kg,1\n1.5,-2,1250,7\n0.25,3,1e-3,4000000000\n",
    "kind;mass;place.x;place.y\r\n;[kg];(µm);1/s\r\n7;1250;1,5;-2\r\n4000000000;1e-3;0,25;3\r\n",
    "place[0] (m),Place Y [m/s],mass (kg),kind\n1.5,-2,1250,7\n0.25,3,1e-3,4000000000\n",
    Buffer.from("\ufeffplace.x\tplace.y\tmass\tkind\r\n1.5\t\u22122\t1250\t7\r\n0.25\t3\t0.001\t4000000000\r\n", "utf16le"),
    Buffer.from("\ufeff1.5,-2,1250,7\n0.25,3,.001,4e9", "utf16le").swap16(),
    'sep=,\nplace.x , place.y, mass ,kind\n"1,5", -2\u00a0, 1250 , 7\n"0,25",3,"0,001",4000000000',
]));

test("a grid", () => checkAll(grid, "[[1, 2.5, 3], [4, 5, 6]]", [
    "1,2.5,3\n4,5,6\n", "Heights\n1;2,5;3\n4;5;6", ",0,1,2\n0,1,2.5,3\n1,4,5,6\n", "height\n1\n2.5\n3\n4\n5\n6\n",
]));

test("vectors go by name where they have names", () => checkAll({ format: "vec2f", count: 2 }, "[[1, 2], [3, 4]]", [
    "y,x\n2,1\n4,3", "y,x\nm,m\n2,True\n4,3", "east,north\nkm,km\n1,2\n3,4", "east,north\n1,2\n3,4",
]));

test("a fault is named with its line, column and value", () => {
    const head = "place.x,place.y,mass,kind\n";
    const cases = [
        [bodies, `${head}1,2,3,4\n1,2,3 kg,4\n`, 3, 5, /`3 kg` is not a number/],
        [bodies, `${head}1,2,,4\n1,2,3,4\n`, 2, 5, /cell 3 of this row is empty/],
        [bodies, `${head}1,2,3,4\n1,2,3,-4\n`, 3, 7, /`-4` does not fit u32/],
        [bodies, `${head}1,2,1e999,4\n1,2,3,4\n`, 2, 5, /`1e999` does not fit f32/],
        [bodies, `${head}1,2,3,5,4\n1,2,3,4\n`, 2, 9, /5 cells, not 4/],
        [bodies, `${head}1,2,3,4\n`, 2, 1, /1 row, not 2/],
        [bodies, `${head}1,2,"3,4\n1,2,3,4\n`, 2, 5, /never closed/],
        [bodies, "place.x,place.y,weight,kind\n1,2,3,4\n1,2,3,4", 1, 1, /no column `mass`/],
        [bodies, "a,b,c,d\n1,2,3,4\n1,2,3,4", 1, 1, /no column `place.x`/],
        [bodies, "place.x,place.y,mass,kind,mass\n1,2,3,4,5\n1,2,3,4,5", 1, 27, /two columns are named `mass`/],
        [grid, "1;2;3\n4;1,250;6", 2, 3, /`1,250` may be decimal, or may separate thousands/],
        [grid, "1;2;3\n4;1.250;6", 2, 3, /`1.250` may be decimal/],
        [grid, "1;2,5;3\n4;1.250;6", 2, 3, /`1.250` has another decimal mark than `2,5` on line 1/],
        [grid, "1,2\n3,4\n5,6", 1, 1, /2 numbers, not 3/],
        [grid, "1,2,0x3\n4,5,6", 1, 5, /`0x3` is not a number/],
        [grid, "1,2,3\n#DIV/0!,5,6", 2, 1, /`#DIV\/0!` is not a number/],
        [list, "1,5\n2,5", 1, 1, /2 rows, not 1/],
        [list, Buffer.from("1\n2", "utf16le"), 1, 2, /UTF-16 with a byte-order mark/],
        [bodies, `${head}1 m,2 m,3 kg,4\n1,2,3,4\n1,2,3,4\n`, 2, 1, /`1 m` is not a number/],
    ];
    const errors = orreryJson(1, "check", holdingEach(cases), "--no-device").messages;
    assert.equal(errors.length, cases.length, JSON.stringify(errors, null, 1));
    cases.forEach(([, , line, column, message], i) => {
        assert.match(errors[i].message, message);
        assert.deepEqual([errors[i].file.split("/").pop(), errors[i].line, errors[i].column], [`${i}.csv`, line, column]);
    });
});
