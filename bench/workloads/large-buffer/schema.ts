// One large buffer in which every word differs, for timing its way to and from the disk.
const WORDS = 2 ** 28;
const PADDED = 0;

const schema = {
    name: "Large buffer",
    resources: {
        Words: { type: "storage", format: PADDED ? "vec3u" : "u32", count: PADDED ? WORDS / 4 : WORDS },
    },
    shaders: [],
    script: () => {},
};
