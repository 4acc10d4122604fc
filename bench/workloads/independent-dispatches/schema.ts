// 2,000 small dispatches a frame, on eight plates that have nothing to do with one another.
const CELLS = 128 * 128;
const state = { source: 1.0 };
const field = { type: "storage", format: "f32", count: CELLS };
const plates = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => ({
    there: { A0: `A${n}`, B0: `B${n}` },
    back: { A0: `B${n}`, B0: `A${n}` },
}));

const sweep = (id: string, from: string, to: string) => ({
    id, type: "compute", workgroupSize: 64, workgroupCount: CELLS / 64,
    bindings: [
        { resource: "Params", varName: "params" },
        { resource: from, varName: "before" },
        { resource: to, varName: "after", access: "read_write" },
    ],
});

const schema: SimulationSchema = {
    name: "independent-dispatches",
    structs: `struct Probe { centre: f32 }`,
    resources: {
        Params: { type: "uniform", obj: state },
        A0: field, A1: field, A2: field, A3: field, A4: field, A5: field, A6: field, A7: field,
        B0: field, B1: field, B2: field, B3: field, B4: field, B5: field, B6: field, B7: field,
        Result: { type: "storage", format: "f32", count: 1 },
        Readback: { type: "readback", format: "Probe" },
    },
    shaders: [
        sweep("relax", "A0", "B0"),
        {
            id: "probe", type: "compute", workgroupSize: 1, workgroupCount: 1,
            bindings: [
                { resource: "Params", varName: "params" },
                { resource: "A0", varName: "before" },
                { resource: "Result", varName: "total", access: "read_write" },
            ],
        },
    ],
    script: () => {
        for (const i of range(125)) {
            for (const plate of plates) {
                execute(relax, plate.there);
                execute(relax, plate.back);
            }
        }
        for (const plate of plates) {
            execute(probe, plate.there);
        }
        copy(Result, Readback);
    },
};
