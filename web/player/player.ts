// A simulation in a page: its pictures and its panel, kept going through edits, traps and lost devices.
import { Core, explainTrap, type Message, type Source } from "../core/core.ts";
import { inspect } from "../core/inspect.ts";
import { openDevice } from "../gpu/device.ts";
import { button } from "../panel/dom.ts";
import { notify } from "../panel/notice.ts";
import { Panel } from "../panel/panel.ts";
import type { Listener, ScreenState, State, Transport } from "../panel/protocol.ts";
import { fileStem, saveFile } from "../panel/save.ts";
import { restoringCommands } from "../panel/screen.ts";
import { CanvasArea } from "../panel/canvas_area.ts";
import type { Tool } from "../panel/toolbar.ts";
import { type Audience, Run } from "./run.ts";

export interface PlayerOptions {
    /** Where the panel's keys are heard. */
    keysFrom: HTMLElement;
    onMessage?(message: Message): void;
    /** A version is about to be loaded, for an edit or a restart. Messages so far were of earlier ones. */
    onLoad?(): void;
    /** A version has taken over. */
    onStart?(name: string): void;
    /** What is on screen has changed. */
    onScreen?(screen: ScreenState): void;
}

export class Player implements Transport {
    readonly send = (command: string): void => this.#run?.send(command);
    readonly canvasArea: CanvasArea = new CanvasArea(this.send);
    readonly panel: Panel;
    readonly #module: WebAssembly.Module;
    readonly #options: PlayerOptions;
    readonly #listeners: Listener[] = [];
    readonly #again: HTMLElement = button("Start again", () => void this.#start());
    readonly #afresh: HTMLElement = button("Reset all and start", () => {
        this.#screen = null;
        void this.#start();
    });
    #source: Source = { files: new Map() };
    #screen: ScreenState | null = null;
    /** Nothing has started in this run yet, so the screen is still to be restored. */
    #isStarting: boolean = true;
    #startsAgain: boolean = false;
    #run?: Run;
    #isBusy: boolean = false;
    #isClosed: boolean = false;
    #name: string = "";

    constructor(module: WebAssembly.Module, options: PlayerOptions) {
        const tools: Tool[] = [
            { icon: "camera", label: "Save a PNG", key: "s", run: () => this.#run?.capture((png) => this.#savePicture(png)) },
            { icon: "expand", label: "Full screen", key: "f", run: () => this.canvasArea.toggleFullScreen() },
        ];
        this.#module = module;
        this.#options = options;
        this.panel = new Panel(this, {
            tools: document.fullscreenEnabled ? tools : tools.slice(0, 1),
            keysFrom: options.keysFrom,
        });
    }

    /** Null until something has started, or been restored. */
    get screen(): ScreenState | null {
        return this.#screen;
    }

    /** Starts from that state, now or at the first `load`. Values that the schema no longer has are left out. */
    restore(screen: ScreenState): void {
        this.#screen = screen;
        this.#startsAgain = this.#run !== undefined;
        this.#run?.stop();
    }

    async plotCsv(name: string, mostRows: number): Promise<string> {
        return (await this.#run?.plotCsv(name, mostRows)) || Promise.reject(new Error("the plot is gone"));
    }

    listen(listener: Listener): void {
        this.#listeners.push(listener);
    }

    /** The running version goes on until this one has started, and hands over whatever state still fits. */
    load(source: Source): void {
        this.#source = source;
        if (this.#run) {
            this.#run.reload();
        } else {
            void this.#start();
        }
        void this.#dropLostConstants(source);
    }

    close(): void {
        this.#isClosed = true;
        this.#run?.stop();
    }

    /** A constant that the schema no longer has would fail every load, and no control could take it away. */
    async #dropLostConstants(source: Source): Promise<void> {
        const screen = this.#screen;
        const loadsWith = async (constants: string[]): Promise<boolean> => {
            const settings = [...(source.settings ?? []), ...constants];
            const { messages } = await inspect(this.#module, { ...source, settings }, "skeletons");
            return messages.every(({ severity }) => severity !== "error");
        };
        if (screen?.constants.length && !(await loadsWith(screen.constants)) && (await loadsWith([]))) {
            notify(`Started without ${screen.constants.join(", ")}, which this schema does not take.`, true);
            this.restore({ ...screen, constants: [] });
        }
    }

    #savePicture(png: Blob | null): void {
        if (png) {
            saveFile(`${fileStem(this.#name)}.png`, png);
        }
        notify(png ? `Saved ${fileStem(this.#name)}.png` : "A run that has stopped has no picture to save.", !png);
    }

    #announce(reason: string, mayRetry: boolean = true): void {
        // A value on screen may be what stopped it.
        const hasValues = this.#screen?.preset || this.#screen?.settings.length;
        const buttons = hasValues ? [this.#again, this.#afresh] : [this.#again];
        this.canvasArea.announce(reason, "problem", ...(mayRetry ? buttons : []));
        this.#listeners.forEach((listener) => listener.disconnected("The simulation is not running."));
    }

    async #start(): Promise<void> {
        if (this.#isBusy) {
            return;
        }
        this.#isBusy = this.#isStarting = true;
        this.#startsAgain = false;
        this.canvasArea.announce("Loading…", "waiting");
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
            this.#run?.stop();
            this.#run = undefined;
            this.#isBusy = false;
            device?.destroy();
        }
        if (this.#startsAgain && !this.#isClosed) {
            await this.#start();
        } else if (!device && this.#options.onMessage) {
            (await inspect(this.#module, this.#source, "errors")).messages.forEach(this.#options.onMessage);
        }
    }

    async #play(device: GPUDevice): Promise<void> {
        const core = await Core.create(this.#module);
        const run = (this.#run = new Run(core, device, this.#audience()));
        void device.lost.then(() => {
            if (this.#run === run) {
                run.stop();
                this.#announce(
                    "The browser lost its GPU. A driver's reset, sleep, or a shader that runs for too long can do that.",
                );
            }
        });
        this.#listeners.forEach((listener) => listener.disconnected(""));
        if (!this.#isClosed) {
            await run.play();
        }
    }

    /** Constants can only be loaded. Values pass from each version to the next by themselves. */
    #version(): [Source, string[]] {
        const screen = this.#screen;
        if (!screen) {
            return [this.#source, []];
        }
        const settings = [...(this.#source.settings ?? []), ...screen.constants];
        return [{ ...this.#source, settings }, this.#isStarting ? restoringCommands(screen) : []];
    }

    #update(state: State): void {
        const [before, screen] = [this.#screen, state.simulation?.screen];
        this.#screen = screen ?? before;
        if (state.errors) {
            this.canvasArea.announce("");
        }
        this.#listeners.forEach((listener) => listener.update(state));
        if (before && screen && JSON.stringify(before) !== JSON.stringify(screen)) {
            this.#options.onScreen?.(screen);
        }
    }

    #audience(): Audience {
        return {
            pictures: this.canvasArea.pictures,
            version: () => {
                this.#options.onLoad?.();
                return this.#version();
            },
            describe: (description) => {
                this.canvasArea.describe(description.simulation);
                this.#listeners.forEach((listener) => listener.describe(description));
                if (description.simulation) {
                    this.#isStarting = false;
                    this.#name = description.simulation.name;
                    this.#options.onStart?.(this.#name);
                }
            },
            update: (state) => this.#update(state),
            message: (message) => this.#options.onMessage?.(message),
            drawn: () => {
                this.canvasArea.announce("");
                this.canvasArea.tellDensities();
            },
        };
    }
}
