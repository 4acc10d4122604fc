// What must hold of any installation, wherever it has been moved and with no environment set.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { counterWith, folderWith, readPng, root, spawn } from "../cli/support.mjs";
import { Client, copyOf, Run, until } from "../live/client.ts";
import { Display } from "../live/desktop.ts";

const GLIBC = /^(linux-vdso|libc|libm|libdl|librt|libpthread|libresolv|libgcc_s)\.so|ld-linux/;
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
const isFile = (file) => fs.lstatSync(file).isFile();
const bare = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));

export function checkSelfContained(prefix) {
    assert.deepEqual(fs.readdirSync(`${prefix}/lib`).filter((name) => !name.startsWith("liborrery.so")), ["cmake", "orrery", "pkgconfig"]);
    const origins = [root, fs.realpathSync(path.join(root, ".env"))];
    assert.equal(spawn(1, "grep", ["-rlF", ...origins.flatMap((origin) => ["-e", `${origin}/`]), prefix]).stdout, "");
    for (const file of filesIn(prefix)) {
        assert.ok(fs.realpathSync(file).startsWith(prefix), `${file} leads outside`);
    }
    const binaries = [...filesIn(`${prefix}/bin`), ...filesIn(`${prefix}/lib`)].filter((file) => isFile(file) && /\/bin\/|\.so/.test(file.slice(prefix.length)));
    for (const line of spawn(0, "ldd", binaries, { env: {} }).stdout.match(/(?<=^\t).*/gm)) {
        assert.ok(line.includes(`=> ${prefix}/`) || GLIBC.test(line) || line === "statically linked", line);
    }
    for (const [, folders] of spawn(0, "readelf", ["-d", ...binaries]).stdout.matchAll(/Library r(?:un)?path: \[(.*)\]/g)) {
        assert.ok(folders.split(":").every((folder) => folder.startsWith("$ORIGIN")), folders);
    }
}

export function checkBatch(prefix) {
    const orrery = (...words) => spawn(0, `${prefix}/bin/orrery`, words, { env: {} }).stdout;
    assert.equal(JSON.parse(orrery("run", counterWith(), "--frames=4", "--set=rate=2.5", "--gpu=cpu", "--json")).readback.Readback.total, 10);
    // A bundled example, by name.
    assert.equal(JSON.parse(orrery("run", "pendulum-wave", "--frames=2", "--json")).frames, 2);
}

async function live(prefix, command, environment, look) {
    const run = new Run([...command, copyOf(), "--gpu=cpu"], undefined, { ...bare, ...environment }, `${prefix}/bin/orrery`);
    await look(await Client.connect(await run.url()));
    const loaded = fs.readFileSync(`/proc/${run.child.pid}/maps`, "utf8").match(/\/.*\.so.*/g);
    assert.ok(loaded.includes(`${prefix}/lib/orrery/libvulkan_lvp.so`));
    assert.deepEqual(loaded.filter((file) => !file.startsWith(prefix) && !/^\/(usr\/)?lib/.test(file)), []);
    await run.stop();
    return loaded;
}

export async function checkWindow(prefix) {
    const display = await Display.start();
    try {
        const loaded = await live(prefix, ["run", "--no-browser"], { DISPLAY: display.name }, async () => {
            display.xdotool("search", "--name", "Dish - Orrery", "windowmove", 0, 0, "windowraise");
            await until("the dish's green", () => String(display.pixels(10, 10)) === "51,102,0");
        });
        // So locales and keyboard layouts are the system's too.
        assert.deepEqual(loaded.filter((file) => file.startsWith(prefix) && /libX11|libxcb\.so/.test(file)), []);
    } finally {
        display.stop();
    }
}

export async function checkServe(prefix) {
    await live(prefix, ["serve"], {}, async (client) => {
        await client.allowPictures(1);
        await until("a picture", () => client.pictureBytes > 0);
    });
}

export function checkEmbedding(prefix) {
    const source = fs.readFileSync(path.join(root, "docs/embed.c"), "utf8");
    const cwd = folderWith({
        "embed.c": source,
        // Loads the system's libstdc++ ahead of the CPU driver's.
        "embed.cpp": `#include <iostream>\nstatic const bool greeted = bool(std::cerr << 1.5 << '\\n');\n${source}`,
        "CMakeLists.txt": `cmake_minimum_required(VERSION 3.22)
            project(user C CXX)
            find_package(orrery 0.1 REQUIRED)
            foreach(language c cpp)
              add_executable(cmake-\${language} embed.\${language})
              target_link_libraries(cmake-\${language} orrery::orrery)
            endforeach()`,
    });
    spawn(0, "cmake", ["-G", "Ninja", `-DCMAKE_PREFIX_PATH=${prefix}`, "."], { cwd });
    spawn(0, "cmake", ["--build", "."], { cwd });
    const compile = 'eval "$0 -Wall -Wextra -pedantic -Werror embed.$1 -o pkg-$1 $(pkg-config --cflags --libs orrery)"';
    const env = { PATH: "/usr/bin:/bin", PKG_CONFIG_PATH: `${prefix}/lib/pkgconfig` };
    spawn(0, "sh", ["-c", compile, "cc -std=c99", "c"], { cwd, env });
    spawn(0, "sh", ["-c", compile, "c++ -std=c++11", "cpp"], { cwd, env });
    for (const program of ["cmake-c", "cmake-cpp", "pkg-c", "pkg-cpp"]) {
        const sim = copyOf();
        const { stdout } = spawn(0, `${cwd}/${program}`, [sim, "Readback.crumbs", `${sim}/picture.png`], { env: {} });
        assert.equal(stdout, "Readback.crumbs = 0\n");
        assert.deepEqual([...readPng(`${sim}/picture.png`).data.subarray(0, 3)], [51, 102, 0]);
    }
}
