// The state of the interface round an open simulation: all that a reload brings back, apart from its files.
import type { ScreenState } from "../panel/protocol.ts";
import type { Draft } from "./steps.ts";

export const TABS = { controls: "Controls", about: "About", code: "Code", steps: "Ask a model" } as const;
export type Tab = keyof typeof TABS;

export interface UiState {
    tab: Tab;
    /** The one in the editor. */
    file?: string;
    draft?: Draft;
    screen?: ScreenState | null;
}
