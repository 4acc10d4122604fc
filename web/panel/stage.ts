// A simulation's canvases in a page. The host draws on them; page.css lays them out beside the panel.
import { element } from "./dom.ts";
import { attachPointer } from "./pointer.ts";
import type { Send, SimulationDescription } from "./protocol.ts";

export class Stage {
    readonly root: HTMLElement = element("div", { class: "orrery-stage" });
    /** By canvas number. A picture lasts through a reload, so that nothing flashes. */
    readonly pictures: HTMLCanvasElement[] = [];
    readonly #extras: HTMLElement = element("div");
    readonly #send: Send;

    constructor(send: Send) {
        this.#send = send;
        this.root.append(this.#extras);
    }

    describe(simulation: SimulationDescription | null): void {
        const canvases = simulation?.canvases ?? [];
        this.pictures.splice(canvases.length).forEach((picture) => picture.remove());
        canvases.forEach(({ id, width, height }, index) => {
            if (!this.pictures[index]) {
                const picture = (this.pictures[index] = element("canvas", { width, height, role: "application" }));
                attachPointer(picture, index, this.#send);
                this.#extras.insertAdjacentElement(index ? "beforeend" : "beforebegin", picture);
            }
            this.pictures[index].ariaLabel = `${index ? id : "The picture"}: arrows turn it, plus and minus zoom`;
            this.pictures[index].classList.toggle("pressable", simulation?.takesPresses);
        });
    }

    toggleFullScreen(): void {
        void (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen?.());
    }
}
