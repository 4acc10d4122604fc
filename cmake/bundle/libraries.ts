// libraries.ts ENVIRONMENT FOLDER FILE...
// Copies libraries and programs of a conda environment, and the libraries that they need, into a folder that can be moved.
//
// A process holds one library of each name, and a GPU's driver needs the system's libstdc++, libdrm and so on, which may
// be older or newer than ours. So the libraries that we need only indirectly get names of their own.
import { existsSync, globSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { exportedSymbols, patchelf, replaceInStrings, strippedCopy } from "./elf.ts";

// Every system has it, and the system's libstdc++ needs its own.
const LEFT_TO_SYSTEM: string[] = ["libgcc_s.so.1"];
// A window's connection passes from the system's libX11 to the CPU driver, so both must use one copy of libxcb. NVIDIA's
// driver asks for the others by name. Ours keep their names, in a folder apart, for machines that have none.
const SPARES: string[] = ["libxcb.so.1", "libX11-xcb.so.1", "libX11.so.6", "libXext.so.6", "libEGL.so.1", "libGLdispatch.so.0"];
// A program that links these, through libcurl or MPI, would lend their symbols to a driver under any file name.
const PRIVATE_SYMBOLS: RegExp = /^lib(stdc\+\+|zstd)\.so/;

interface Library {
    source: string;
    needs: string[];
    /** Where it goes, within the folder. */
    path: string;
}

const [environment, folder, ...wanted] = process.argv.slice(2);
const libraries = new Map<string, Library>();
const sourceOf = (name: string): string => join(environment, "lib", name);

function add(name: string, file: string, path: string): void {
    const source = realpathSync(file);
    const ours = (need: string): boolean => existsSync(sourceOf(need)) && !LEFT_TO_SYSTEM.includes(need);
    libraries.set(name, { source, path: SPARES.includes(name) ? `spare/${name}` : path, needs: patchelf(source, "--print-needed").filter(ours) });
}

function gather(): void {
    for (const file of wanted.filter((each) => each.startsWith(`${environment}/`))) {
        const [name = basename(file)] = patchelf(file, "--print-soname");
        add(name, file, name);
    }
    // The loop also visits what it adds.
    for (const library of libraries.values()) {
        for (const name of library.needs.filter((need) => !libraries.has(need))) {
            add(name, sourceOf(name), name.replace(".so", "-orrery.so"));
        }
    }
}

function renameSymbols(file: string, providers: string[]): void {
    const symbols = providers.flatMap((name) => exportedSymbols(sourceOf(name)));
    const table = join(folder, "symbols.txt");
    writeFileSync(table, symbols.map((symbol) => `${symbol} orrery_${symbol}\n`).join(""));
    patchelf(file, "--rename-dynamic-symbols", table);
    rmSync(table);
}

function copy(name: string, { source, needs, path }: Library): void {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    strippedCopy(source, file);
    // Conda writes its folder into libraries, as the place of their settings and data.
    for (const spelling of new Set([environment, realpathSync(environment)])) {
        replaceInStrings(file, spelling, "/usr");
    }
    const providers = [name, ...needs].filter((each) => PRIVATE_SYMBOLS.test(each));
    if (providers.length > 0) {
        renameSymbols(file, providers);
    }
    const pathOf = (need: string): string => libraries.get(need)?.path ?? need;
    const renamed = needs.flatMap((need) => ["--replace-needed", need, basename(pathOf(need))]);
    const places = new Set(needs.map((need) => `$ORIGIN/${relative(dirname(path), dirname(pathOf(need)))}`));
    patchelf(file, ...(path.includes(".so") ? ["--set-soname", basename(path)] : []), ...renamed);
    patchelf(file, ...(places.size > 0 ? ["--set-rpath", [...places].join(":")] : ["--remove-rpath"]));
}

function describeCpuDriver(): void {
    for (const file of globSync("share/vulkan/icd.d/lvp_icd*.json", { cwd: environment })) {
        const manifest = JSON.parse(readFileSync(join(environment, file), "utf8")) as { ICD: { library_path: string } };
        manifest.ICD.library_path = `./${basename(manifest.ICD.library_path)}`;
        writeFileSync(join(folder, "lvp_icd.json"), JSON.stringify(manifest, null, 4));
    }
}

/** For machines that have NVIDIA's libraries without the manifests that name them, as some containers do. */
function describeNvidiaDriver(): void {
    const describe = (file: string, ICD: object): void =>
        writeFileSync(join(folder, file), JSON.stringify({ file_format_version: "1.0.0", ICD }, null, 4));
    describe("nvidia_icd.json", { library_path: "libGLX_nvidia.so.0", api_version: "1.3.0" });
    describe("nvidia_egl.json", { library_path: "libEGL_nvidia.so.0" });
}

rmSync(folder, { recursive: true, force: true });
gather();
libraries.forEach((library, name) => copy(name, library));
describeCpuDriver();
describeNvidiaDriver();
// Written last, since the build takes it for a sign that all is done.
const sources = [...libraries.values()].map(({ source }) => relative(realpathSync(environment), source));
writeFileSync(join(folder, "contents.txt"), sources.sort().join("\n") + "\n");
