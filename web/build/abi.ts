// Writes, into the folder given, what holds the C side to web/core/abi.ts.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { C, EXPORTS, GPU_IMPORTS, PAGE_IMPORTS, STRUCTS } from "../core/abi.ts";

const facts: string[] = [
    ...Object.entries(C).map(([name, value]) => `${name} == ${value}`),
    ...Object.entries(STRUCTS).flatMap(([type, fields]) =>
        Object.entries(fields).map(([field, at]) =>
            field === "sizeof" ? `sizeof(${type}) == ${at}` : `offsetof(${type}, ${field}) == ${at}`,
        ),
    ),
];

const files: Record<string, readonly string[]> = {
    "abi.c": [
        ...["gpu/commands.h", "gpu/words.h", "orrery/reply.h", "orrery/sim.h"].map((header) => `#include "${header}"`),
        ...facts.map((fact) => `_Static_assert(${fact}, "bring web/core/abi.ts up to date");`),
    ],
    "imports.txt": [...GPU_IMPORTS, ...PAGE_IMPORTS],
    "exports.txt": EXPORTS.map((name) => `-Wl,--export=${name}`),
};

for (const [name, lines] of Object.entries(files)) {
    writeFileSync(join(process.argv[2], name), `${lines.join("\n")}\n`);
}
