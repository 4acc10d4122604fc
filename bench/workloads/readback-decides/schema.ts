// 20 small dispatches, then a readback that the script looks at before it goes on.
const SIDE = 128;
const CELLS = SIDE * SIDE;
const InitialCameraDistance = 3.0;
const state = { source: 1.0 };

const schema: SimulationSchema = {
    name: "readback-decides",
    structs: `
        struct Probe {
            centre: f32,
        };
    `,
    resources: {
        Params: { type: 'uniform', obj: state },
        A: { type: 'storage', format: 'f32', count: CELLS },
        B: { type: 'storage', format: 'f32', count: CELLS },
        Result: { type: 'storage', format: 'Probe', count: 1 },
        Readback: { type: 'readback', format: 'Probe' }
    },
    shaders: [
        {
            id: 'relax', type: 'compute', workgroupSize: 64, workgroupCount: CELLS / 64,
            bindings: [
                { resource: 'Params', varName: 'params' },
                { resource: 'A', varName: 'before' },
                { resource: 'B', varName: 'after', access: 'read_write' },
                { resource: 'Result', access: 'read_write' }
            ]
        }
    ],
    script: () => {
        for (const i of range(10)) {
            execute(relax);
            execute(relax, { A: "B", B: "A" });
        }
        copy(Result, Readback);
        yield;
        if (Readback.centre > 1000) {
            Params.source = 0;
        }
    }
};
