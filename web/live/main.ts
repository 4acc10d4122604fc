// The page that `orrery run` and `orrery serve` give out. Only the second sends pictures.
import { Panel } from "../panel/panel.ts";
import type { Description } from "../panel/protocol.ts";
import { Stage } from "../panel/stage.ts";
import type { Tool } from "../panel/toolbar.ts";
import { Connection } from "./connection.ts";

const connection: Connection = new Connection();
const stage: Stage | null = "pictures" in document.body.dataset ? new Stage(connection.send) : null;

async function showPicture(canvas: number, jpeg: Blob): Promise<void> {
    const bitmap = await createImageBitmap(jpeg);
    const picture = stage?.pictures[canvas];
    if (picture && (picture.width !== bitmap.width || picture.height !== bitmap.height)) {
        Object.assign(picture, { width: bitmap.width, height: bitmap.height });
    }
    picture?.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
    bitmap.close();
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
    update: () => undefined,
    disconnected: () => undefined,
});
document.body.append(...(stage ? [stage.root] : []), new Panel(connection, { tools, keysFrom: document.body }).root);
void connection.run(stage && showPicture);
