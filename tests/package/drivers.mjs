// Stands in for a GPU's driver whose libraries are both newer and older than ours: each has a function that ours lacks,
// and lacks what ours has. It stays loaded, as a driver in use does.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { counterWith, folderWith, spawn } from "../cli/support.mjs";

const LIBRARIES = {
    "libstdc++.so.6": "_ZNSt6chrono3_V212system_clock3nowEv",
    "libzstd.so.1": "ZSTD_versionNumber",
    "libdrm.so.2": "drmAvailable",
    "libxcb-dri3.so.0": "xcb_dri3_query_version",
    "libexpat.so.1": "XML_ExpatVersion",
    "libSPIRV-Tools.so": "spvSoftwareVersionString",
};

function buildDriver() {
    const folder = folderWith({});
    const compile = (name, input, ...words) =>
        spawn(0, "cc", ["-shared", "-fPIC", "-o", name, `-Wl,-soname,${name},-z,now,-z,nodelete`, "-xc", "-", "-xnone", ...words], { cwd: folder, input });
    const functions = Object.entries(LIBRARIES).flatMap(([name, familiar], i) => {
        compile(name, `long newer_${i}(void) { return 42; } long ${familiar}(void) { return 42; }`);
        return [`newer_${i}`, familiar];
    });
    const source = `#include <stdio.h>
        ${functions.map((name) => `long ${name}(void);`).join("")}
        __attribute__((constructor)) static void start(void) {
            fputs(${functions.map((name) => `${name}() == 42`).join(" && ")} ? "driver: my own libraries\\n" : "driver: mixed up\\n", stderr);
        }`;
    compile("driver.so", source, "-Wl,-rpath,$ORIGIN", ...Object.keys(LIBRARIES));
    const manifest = path.join(folder, "driver.json");
    fs.writeFileSync(manifest, JSON.stringify({ file_format_version: "1.0.0", ICD: { library_path: "./driver.so", api_version: "1.3.0" } }));
    return manifest;
}

const env = { VK_ADD_DRIVER_FILES: buildDriver() };

/** The driver must get its own libraries, and the CPU driver must then run all the same. */
export function checkDrivers(program, launcher) {
    const sim = counterWith();
    const batch = spawn(0, program, ["run", sim, "--frames=3", "--json"], { env });
    assert.equal(JSON.parse(batch.stdout).readback.Readback.total, 3);
    assert.match(batch.stderr, /driver: my own libraries/);
    // MPI brings our libstdc++ into the process before any driver.
    const sweep = spawn(0, launcher, ["-n", "2", program, "sweep", sim, "--frames=3", "--vary=rate=1,2", `--out=${sim}/table.csv`], { env });
    assert.match(sweep.stderr, /driver: my own libraries/);
    assert.match(fs.readFileSync(`${sim}/table.csv`, "utf8"), /^1,3,.*\n2,6,/m);
}
