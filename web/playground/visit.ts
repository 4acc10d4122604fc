// One entry of the tab's history, and what it remembers through a reload, Back and Forward.
import type { UiState } from "./ui_state.ts";
import { newId } from "./storage.ts";

export interface Memory {
    scroll?: number;
    desk?: UiState;
}

/** The entry holds only a key. Browsers limit how often it may be written, and it cannot be once it has been left. */
export class Visit {
    readonly #key: string = history.state?.visit ?? newId();

    /** Of the present entry. */
    constructor() {
        history.replaceState({ visit: this.#key }, "");
    }

    /** Makes this the present entry again, after the user has chosen not to leave it. */
    resume(address: string): void {
        history.pushState({ visit: this.#key }, "", address);
    }

    // A browser that is set to store nothing throws at both. Its pages then open afresh.
    recall(): Memory {
        try {
            return JSON.parse(sessionStorage.getItem(`orrery ${this.#key}`) ?? "{}");
        } catch {
            return {};
        }
    }

    keep(memory: Memory): void {
        try {
            sessionStorage.setItem(`orrery ${this.#key}`, JSON.stringify(memory));
        } catch {
            return;
        }
    }
}
