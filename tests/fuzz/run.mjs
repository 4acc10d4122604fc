// node run.mjs BUILD SECONDS|quick [TARGET...] runs fuzzers one after another. What they learn and the inputs
// that fail are kept in BUILD/fuzz/TARGET. A quick run starts afresh from a fixed seed, for a fixed count.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { read, targets } from "./seeds.mjs";

const QUICK_RUNS = 3000;
const [build, seconds, ...chosen] = process.argv.slice(2);
const isQuick = seconds === "quick";

function dictionary(patterns) {
    const literals = read(...patterns).flatMap((text) => text.match(/"(?:[^"\\\n]|\\.)*"/g) ?? []);
    const words = literals.flatMap((literal) => (literal.length < 12 ? [literal.slice(1, -1)] : literal.match(/\w{3,30}/g) ?? []));
    return [...new Set(words)].filter((word) => /^[ !#-[\]-~]+$/.test(word)).map((word) => `"${word}"\n`);
}

function fuzz(name) {
    const { seeds, words, longest } = targets[name];
    const folder = path.resolve(build, "fuzz", isQuick ? `${name}-quick` : name);
    const corpus = path.join(folder, "corpus");
    if (isQuick) {
        fs.rmSync(folder, { recursive: true, force: true });
    }
    fs.mkdirSync(corpus, { recursive: true });
    seeds().forEach((seed, index) => fs.writeFileSync(path.join(corpus, `seed-${index}`), seed));
    fs.writeFileSync(path.join(folder, "dictionary"), dictionary(words).join(""));
    const options = [
        ...(isQuick ? ["-seed=1", `-runs=${QUICK_RUNS}`, "-timeout=60", "-verbosity=0", "-print_funcs=0"] : [`-max_total_time=${seconds}`, "-timeout=10"]),
        ...[`-max_len=${longest}`, "-len_control=0", "-mutate_depth=3", "-dict=dictionary", "-malloc_limit_mb=512", "-print_final_stats=1", "corpus"],
    ];
    console.log(`Fuzzing ${name} in ${folder}`);
    return spawnSync(path.resolve(build, "tests/fuzz", `fuzz_${name}`), options, { cwd: folder, stdio: "inherit" }).status === 0;
}

const failed = (chosen.length ? chosen : Object.keys(targets)).filter((name) => !fuzz(name));
if (failed.length) {
    console.error(`Faults were found by: ${failed.join(", ")}`);
    process.exit(1);
}
