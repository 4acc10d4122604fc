// The page that `orrery run` and `orrery serve` give out. Only the second sends pictures.
import { Panel } from "../panel/panel.ts";
import type { Description, State } from "../panel/protocol.ts";
import { Stage } from "../panel/stage.ts";
import type { Tool } from "../panel/toolbar.ts";
import { Connection } from "./connection.ts";

const connection: Connection = new Connection();
const stage: Stage | null = "pictures" in document.body.dataset ? new Stage(connection.send) : null;

let hasPicture: boolean = false;
let hasFailed: boolean = false;
let isOffline: boolean = false;

// In full screen, the panel's notice is out of sight.
function coverStage(): void {
    if (isOffline) {
        stage?.announce("This picture is not live.");
    } else {
        stage?.announce(hasPicture || hasFailed ? "" : "Loading…", "waiting");
    }
}

async function showPicture(canvas: number, jpeg: Blob): Promise<void> {
    const bitmap = await createImageBitmap(jpeg);
    const picture = stage?.pictures[canvas];
    if (picture && (picture.width !== bitmap.width || picture.height !== bitmap.height)) {
        Object.assign(picture, { width: bitmap.width, height: bitmap.height });
        stage?.tellDensities();
    }
    picture?.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
    bitmap.close();
    hasPicture = true;
    coverStage();
}

const tools: Tool[] = [
    { icon: "camera", label: "Save a screenshot", key: "s", run: () => connection.send("screenshot") },
    {
        icon: "expand",
        label: "Full screen",
        key: "f",
        run: () => (stage ? stage.toggleFullScreen() : connection.send("fullscreen")),
    },
];

connection.listen({
    describe({ simulation }: Description): void {
        document.title = simulation?.name ? `${simulation.name} · Orrery` : "Orrery";
        stage?.describe(simulation);
    },
    update({ simulation }: State): void {
        hasFailed = simulation?.failed === true;
        coverStage();
    },
    disconnected(reason: string): void {
        isOffline = reason !== "";
        coverStage();
    },
});
const panel: Panel = new Panel(connection, { tools, keysFrom: document.body });
coverStage();
panel.disconnected("Connecting…");
document.body.replaceChildren(...(stage ? [stage.root] : []), panel.root);
connection.start(stage && showPicture);
