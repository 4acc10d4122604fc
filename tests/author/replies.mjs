// What a model might send: a ball that falls under gravity, and ways of getting it wrong.
export const schema = `const state = { gravity: 10 };
const schema = {
    name: "Falling ball",
    description: "A ball in free fall.",
    structs: \`struct Fall { speed: f32 }\`,
    resources: {
        Params: { type: "uniform", obj: state },
        Result: { type: "storage", format: "Fall" },
        Readback: { type: "readback", format: "Fall" },
        Ball: { type: "mesh", shape: "sphere" },
        Balls: { type: "storage", format: "f32", count: 8, meshRef: "Ball" },
    },
    shaders: [
        { id: "fall", threads: 1, bindings: [{ resource: "Params" }, { resource: "Result", access: "read_write" }] },
        { id: "show", threads: 1, bindings: [{ resource: "Balls", access: "read_write" }] },
    ],
    script: () => { execute(fall); execute(show); copy(Result, Readback); },
    uis: [{ type: "label", resource: "Readback", name: "speed", label: "Speed", decimalPlaces: 1 }],
};
`;
export const fall = "@compute @workgroup_size(1)\nfn main() {\n    Result.speed += Params.gravity * orrery.dt;\n}\n";
export const show = "@compute @workgroup_size(1)\nfn main() {\n    write_Balls(0u, vec3f(0.0), 1.0, vec4f(1.0));\n}\n";

export const fenced = (info, code) => `\`\`\`${info}\n${code}\`\`\`\n`;
export const shader = (id, code) => fenced("wgsl", `// ${id}.wgsl\n${code}`);
