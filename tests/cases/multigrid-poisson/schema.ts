// -u'' = 1 between two walls, by V-cycles. The same shaders serve every level, through overrides.
const schema: SimulationSchema = {
    name: "Multigrid Poisson",
    structs: `struct Check { middle: f32, residual: f32, };`,
    resources: {
        U0: { type: "storage", format: "f32", count: 33 },
        F0: { type: "storage", format: "f32", count: 33 },
        U1: { type: "storage", format: "f32", count: 17 },
        F1: { type: "storage", format: "f32", count: 17 },
        U2: { type: "storage", format: "f32", count: 9 },
        F2: { type: "storage", format: "f32", count: 9 },
        Result: { type: "storage", format: "Check" },
        Readback: { type: "readback", format: "Check" },
    },
    shaders: [
        { id: "load", type: "compute", workgroupCount: 1, bindings: [{ resource: "F0", access: "read_write" }] },
        { id: "relax", type: "compute", workgroupCount: 1, bindings: [
            { resource: "U0", access: "read_write" }, { resource: "F0" }] },
        { id: "coarsen", type: "compute", workgroupCount: 1, bindings: [
            { resource: "U0" }, { resource: "F0" },
            { resource: "U1", access: "read_write" }, { resource: "F1", access: "read_write" }] },
        { id: "refine", type: "compute", workgroupCount: 1, bindings: [
            { resource: "U1" }, { resource: "U0", access: "read_write" }] },
        { id: "measure", type: "compute", workgroupSize: 1, workgroupCount: 1, bindings: [
            { resource: "U0" }, { resource: "F0" }, { resource: "Result", access: "read_write" }] },
    ],
    script: () => {
        execute(load);
        execute(measure);
        copy(Result, Readback);
        yield;
        while (Readback.residual > 1e-3) {
            execute(relax);
            execute(coarsen);
            execute(relax, { U0: "U1", F0: "F1" });
            execute(coarsen, { U0: "U1", F0: "F1", U1: "U2", F1: "F2" });
            for (const sweep of range(30)) {
                execute(relax, { U0: "U2", F0: "F2" });
            }
            execute(refine, { U1: "U2", U0: "U1" });
            execute(relax, { U0: "U1", F0: "F1" });
            execute(refine);
            execute(relax);
            execute(measure);
            copy(Result, Readback);
            yield;
        }
    },
};
