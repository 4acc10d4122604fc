// One tiny dispatch a frame, which counts the frames and notes the time.
const COPY_EVERY = 1;
const READ_EVERY = 0; // 0 for never
const KEEPS_SPARE = 0;
const state = { time: 0.0 };
let frames = 0;
let seen = 0;

const schema: SimulationSchema = {
    name: "tick",
    structs: "struct Tally { count: u32, time: f32 }",
    resources: {
        Params: { type: "uniform", obj: state },
        Result: { type: "storage", format: "Tally", count: 1 },
        Spare: { type: "storage", format: "Tally", count: 1 },
        Readback: { type: "readback", format: "Tally" },
    },
    shaders: [
        {
            id: "tick", type: "compute", workgroupSize: 1, workgroupCount: 1,
            bindings: [{ resource: "Params", varName: "params" }, { resource: "Result", access: "read_write" }],
        },
    ],
    script: () => {
        if (READ_EVERY > 0 && frames > 0 && frames % READ_EVERY === 0) {
            seen = Readback.count;
        }
        execute(tick);
        frames += 1;
        if (KEEPS_SPARE) {
            copy(Result, Spare);
        }
        if (frames % COPY_EVERY === 0) {
            copy(KEEPS_SPARE ? Spare : Result, Readback);
        }
    },
    uis: [{ type: "label", name: "count", label: "Frames", resource: "Readback" }],
};
