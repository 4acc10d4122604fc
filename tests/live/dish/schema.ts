// Every kind of control, with a picture whose colours follow from them by simple arithmetic.
const state = { red: 0.2, green: 0.4, blue: 0, shape: 0, limit: 1e9, spot: [0, 0] };

const schema: SimulationSchema = {
    name: "Dish",
    description: "Press the picture to drop a crumb. <b>Markup</b> is only text.",
    width: 320,
    height: 200,
    structs: `struct Totals { steps: u32, crumbs: u32, circle: vec2f, squares: array<f32, 12> }`,
    resources: {
        Params: { type: "uniform", obj: state },
        Crumbs: { type: "storage", format: "vec2f", count: 8 },
        Result: { type: "storage", format: "Totals" },
        Readback: { type: "readback", format: "Totals" },
        Ball: { type: "mesh", shape: "sphere" },
        Balls: { type: "storage", format: "f32", count: 2 * 8, meshRef: "Ball", canvasId: "side" },
    },
    shaders: [
        { id: "count", threads: 1, bindings: [
            { resource: "Result", access: "read_write" }, { resource: "Balls", access: "read_write" }] },
        { id: "drop", threads: 1, bindings: [
            { resource: "Params" }, { resource: "Crumbs", access: "read_write" }, { resource: "Result", access: "read_write" }] },
        { id: "paint", type: "render", bindings: [{ resource: "Params" }, { resource: "Crumbs" }, { resource: "Result" }] },
    ],
    canvases: [{ id: "side", width: 160, height: 120, camera: { distance: 6, pitch: 0 } }],
    clock: { step: 1 / 60 },
    script: () => {
        execute("count");
        copy("Result", "Readback");
        while (orrery.step >= state.limit) {
            execute("count");
        }
    },
    onPress: (pointer) => {
        state.spot = [pointer.x, pointer.y];
        execute("drop");
        copy("Result", "Readback");
    },
    actions: { corner: () => { state.spot = [0.9, 0.1]; execute("drop"); } },
    presets: { Dusk: { red: 0.8, green: 0.2 }, "Green <i>tea</i>": { red: 0, green: 0.6 } },
    uis: [
        { type: "range", obj: state, name: "red", label: "Red", min: 0, max: 1, step: 0.01, folder: "Colour" },
        { type: "range", obj: state, name: "green", label: "Green", min: 0, max: 1, step: 0.01, folder: "Colour" },
        { type: "checkbox", obj: state, name: "blue", label: "Blue", folder: "Colour" },
        { type: "select", obj: state, name: "shape", label: "Shape", reset: false,
          options: [{ value: 0, text: "Round" }, { value: 7, text: "Square" }] },
        { type: "button", label: "Crumb in the corner", action: "corner" },
        { type: "label", resource: "Readback", name: "steps", label: "Steps" },
        { type: "label", resource: "Readback", name: "crumbs", label: "Crumbs" },
    ],
};
