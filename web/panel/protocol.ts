// What the core says and hears (src/engine/panel_*.c). docs/panel-protocol.md lists the commands.

interface Named {
    /** For `set`, `act` or `plot`. */
    name: string;
    label: string;
    /** Empty if it has none. */
    folder: string;
}

export interface RangeControl extends Named {
    kind: "range";
    min: number;
    max: number;
    step: number;
    decimals: number;
}

export interface SelectControl extends Named {
    kind: "select";
    options: { value: number; text: string }[];
}

export interface PlainControl extends Named {
    kind: "checkbox" | "button" | "label";
}

export type Control = RangeControl | SelectControl | PlainControl;

export interface Canvas {
    id: string;
    width: number;
    height: number;
}

export interface SimulationDescription {
    version: number;
    name: string;
    description: string;
    takesPresses: boolean;
    controls: Control[];
    presets: string[];
    canvases: Canvas[];
    plottable: string[];
}

export interface Description {
    /** Null until one has started. */
    simulation: SimulationDescription | null;
    adapter: string;
    backend: string;
    isCpu: boolean;
}

/** A time or an index, then a value for each line; null where that is not finite. */
export type Sample = [number, ...(number | null)[]];

export interface PlotState {
    name: string;
    /** The samples run along an array and replace the last ones; otherwise they follow them in time. */
    along: boolean;
    samples: Sample[];
    lines: string[];
}

/** A parameter's number, a label's text, or null for a button. */
export type Value = number | string | null;

export interface SimulationState {
    /** Of the description that `values` runs beside. */
    version: number;
    paused: boolean;
    failed: boolean;
    step: number;
    time: number;
    bufferBytes: number;
    /** The one whose values all hold, or empty. */
    preset: string;
    values: Value[];
    plots: PlotState[];
}

export interface State {
    simulation: SimulationState | null;
    pace: number;
    frameSeconds: number;
    /** Negative where the device cannot tell. */
    gpuSeconds: number;
    stepsPerSecond: number;
    dispatchesPerFrame: number;
    /** Of the latest load, or of the run that failed. */
    errors: string;
    log: string[];
}

export const PACE_CLOCK: number = 0;
export const PACE_FASTEST: number = 1 << 20;

export type Send = (command: string) => void;

export interface Listener {
    describe(description: Description): void;
    update(state: State): void;
    /** Why the simulation cannot be reached, or empty once it can again. */
    disconnected(reason: string): void;
}

/** The way to a running core: a server on this machine, or WebAssembly in this page. */
export interface Transport {
    send: Send;
    listen(listener: Listener): void;
}
