// Gives the back end each kind of command and pipeline that the other simulations leave out.
const cube = { type: "texture", format: "r32float", width: 5, height: 4, depth: 3 };
const words = (count) => ({ type: "storage", format: "u32", count });
const write = (resource) => ({ resource, access: "read_write" });

const schema = {
    resources: {
        Cube: cube,
        Kept: cube,
        Groups: words(3),
        Counts: words(4),
        IndexedCounts: words(5),
        Indices: words(6),
        Result: { type: "storage", format: "atomic<u32>", count: 2 },
        Readback: { type: "readback", format: "u32", count: 2 },
    },
    shaders: [
        { id: "fill", threads: [5, 4, 3], bindings: [
            { resource: "Cube", access: "write" }, ...["Groups", "Counts", "IndexedCounts", "Indices"].map(write)] },
        { id: "sum", workgroupCount: "Groups", bindings: [{ resource: "Cube" }, { resource: "Kept" }, write("Result")] },
        { id: "indexed", type: "render", indices: "Indices", blend: "alpha", depth: "none", cull: "back" },
        { id: "indirect", type: "render", indirect: "Counts", topology: "triangle-strip", blend: "add", depth: "test" },
        { id: "both", type: "render", indices: "Indices", indirect: "IndexedCounts", blend: "multiply", depth: "none" },
    ],
    background: "#404040",
    script: () => {
        execute("fill");
        copy("Cube", "Kept");
        clear("Cube");
        clear("Result");
        execute("sum");
        copy("Result", "Readback");
    },
};
