// The page that `orrery export` writes. The core and the simulation lie in it as data (cli/commands/export.c).
import { collect, fromBase64, sourceOf } from "../core/bytes.ts";
import { TabMemory } from "./saved_screen.ts";
import { Player } from "./player.ts";

const textOf = (id: string): string => document.getElementById(id)?.textContent ?? "";

async function main(): Promise<void> {
    const source = sourceOf(JSON.parse(textOf("simulation")));
    const packed = new Blob([fromBase64(textOf("core"))]).stream();
    const module = await WebAssembly.compile(await collect(packed.pipeThrough(new DecompressionStream("gzip"))));
    const memory = new TabMemory(document.getElementById("simulation")?.dataset.edition ?? "");
    const player = new Player(module, {
        keysFrom: document.body,
        onStart: (name) => (document.title = name || "Orrery"),
        onScreen: (screen) => memory.keep(screen),
    });
    document.body.replaceChildren(player.canvasArea.root, player.panel.root);
    if (memory.screen) {
        player.restore(memory.screen);
    }
    player.load(source);
}

main().catch(({ message }: Error) =>
    document.body.replaceChildren(`This browser cannot run the simulation: ${message}`),
);
