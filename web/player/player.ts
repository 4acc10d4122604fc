// A simulation in a page: its pictures and its panel, kept going through edits, traps and lost devices.
import { Core, explainTrap, type Message, type Source } from "../core/core.ts";
import { inspect } from "../core/inspect.ts";
import { openDevice } from "../gpu/device.ts";
import { button, element, setText } from "../panel/dom.ts";
import { Panel } from "../panel/panel.ts";
import type { Listener, Transport } from "../panel/protocol.ts";
import { Stage } from "../panel/stage.ts";
import type { Tool } from "../panel/toolbar.ts";
import { type Audience, Run } from "./run.ts";
import { fileStem, saveFile } from "./save.ts";

export interface PlayerOptions {
    /** Where the panel's keys are heard. */
    keysFrom: HTMLElement;
    onMessage?(message: Message): void;
    /** A version has taken over. */
    onStart?(name: string): void;
}

export class Player implements Transport {
    readonly send = (command: string): void => this.#run?.send(command);
    readonly stage: Stage = new Stage(this.send);
    readonly panel: Panel;
    readonly #module: WebAssembly.Module;
    readonly #options: PlayerOptions;
    readonly #listeners: Listener[] = [];
    readonly #reason: HTMLElement = element("p");
    readonly #again: HTMLElement = button("Start again", () => void this.#start());
    readonly #notice: HTMLElement = element("aside", { role: "alert", hidden: "" }, this.#reason, this.#again);
    #source: Source = { files: new Map() };
    #run?: Run;
    #isBusy: boolean = false;
    #isClosed: boolean = false;
    #name: string = "";

    constructor(module: WebAssembly.Module, options: PlayerOptions) {
        const capture = (): void => this.#run?.capture((png) => png && saveFile(`${fileStem(this.#name)}.png`, png));
        const tools: Tool[] = [
            { icon: "camera", label: "Save a PNG", key: "s", run: capture },
            { icon: "expand", label: "Full screen", key: "f", run: () => this.stage.toggleFullScreen() },
        ];
        this.#module = module;
        this.#options = options;
        this.panel = new Panel(this, {
            tools: document.fullscreenEnabled ? tools : tools.slice(0, 1),
            keysFrom: options.keysFrom,
        });
        this.stage.root.append(this.#notice);
    }

    listen(listener: Listener): void {
        this.#listeners.push(listener);
    }

    /** The running version goes on until this one has started, and hands over whatever state still fits. */
    load(source: Source): void {
        this.#source = source;
        if (this.#run) {
            this.#run.load(source);
        } else {
            void this.#start();
        }
    }

    close(): void {
        this.#isClosed = true;
        this.#run?.stop();
    }

    #announce(reason: string, mayRetry: boolean = true): void {
        setText(this.#reason, reason);
        this.#notice.hidden = !reason;
        this.#again.hidden = !mayRetry;
        this.#listeners.forEach((listener) => listener.disconnected(reason && "The simulation is not running."));
    }

    async #start(): Promise<void> {
        if (this.#isBusy) {
            return;
        }
        this.#isBusy = true;
        const device = await openDevice().catch(({ message }: Error) =>
            this.#announce(message, Boolean(navigator.gpu)),
        );
        try {
            if (device && !this.#isClosed) {
                await this.#play(device);
            }
        } catch (error) {
            const trap = explainTrap(error);
            this.#announce(`It has stopped: ${trap.text}. To mend that, ${trap.mend}.`);
            this.#options.onMessage?.(trap);
        } finally {
            this.#run = undefined;
            this.#isBusy = false;
            device?.destroy();
        }
        if (!device && this.#options.onMessage) {
            (await inspect(this.#module, this.#source, "errors")).messages.forEach(this.#options.onMessage);
        }
    }

    async #play(device: GPUDevice): Promise<void> {
        const core = await Core.create(this.#module);
        const run = (this.#run = new Run(core, device, this.#source, this.#audience()));
        void device.lost.then(() => {
            if (this.#run === run) {
                run.stop();
                this.#announce(
                    "The browser lost its GPU. A driver's reset, sleep, or a shader that runs for too long can do that.",
                );
            }
        });
        this.#announce("");
        if (!this.#isClosed) {
            await run.play();
        }
    }

    #audience(): Audience {
        return {
            pictures: this.stage.pictures,
            describe: (description) => {
                this.stage.describe(description.simulation);
                this.#listeners.forEach((listener) => listener.describe(description));
                if (description.simulation) {
                    this.#name = description.simulation.name;
                    this.#options.onStart?.(this.#name);
                }
            },
            update: (state) => this.#listeners.forEach((listener) => listener.update(state)),
            message: (message) => this.#options.onMessage?.(message),
        };
    }
}
