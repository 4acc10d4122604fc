// What the data files are read into. seeds.mjs has a file for each, in this order.
const schema = {
    structs: `
        struct Body { place: vec2f, mass: f32, kind: u32 }
        struct Deep { bodies: array<Body, 2>, turn: mat2x2f, id: i32 }`,
    resources: {
        List: { type: "storage", format: "f32", count: 4 },
        Grid: { type: "storage", format: "i32", width: 3, height: 2 },
        Vectors: { type: "storage", format: "vec3f", count: 2 },
        Bodies: { type: "storage", format: "Body", count: 2 },
        Deep: { type: "storage", format: "Deep" },
        Picture: { type: "texture", format: "rgba8unorm", width: 2, height: 1 },
        Volume: { type: "texture", format: "rgba16float", width: 1, height: 2, depth: 2 },
        Points: { type: "storage", format: "f32", count: 16, topology: "point-list" },
    },
};
