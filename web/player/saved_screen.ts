// Keeps an exported page's screen through a reload. It goes into the tab's history, which needs no storage, also
// works from disk, and fails quietly in a sandboxed iframe. A new tab starts as the exporter meant.
import type { ScreenState } from "../panel/protocol.ts";
import { asScreenState } from "../panel/screen.ts";

/** Browsers refuse a page that changes its history much more often. */
const GAP_MILLISECONDS: number = 350;

export class TabMemory {
    /** As it was before the reload, unless the page has been exported anew since. */
    readonly screen: ScreenState | null;
    readonly #edition: string;
    #unwritten: ScreenState | null = null;
    #isResting: boolean = false;

    constructor(edition: string) {
        this.#edition = edition;
        this.screen = history.state?.edition === edition ? asScreenState(history.state.screen) : null;
        addEventListener("beforeunload", () => this.#write());
    }

    keep(screen: ScreenState): void {
        this.#unwritten = screen;
        if (!this.#isResting) {
            this.#write();
        }
    }

    #write(): void {
        this.#isResting = this.#unwritten !== null;
        if (this.#unwritten) {
            history.replaceState({ edition: this.#edition, screen: this.#unwritten }, "");
            this.#unwritten = null;
            setTimeout(() => this.#write(), GAP_MILLISECONDS);
        }
    }
}
