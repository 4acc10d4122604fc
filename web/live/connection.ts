// The transport to cli/live/server.c: one stream of records comes down, and commands are posted up.
import type { Description, Listener, State, Transport } from "../panel/protocol.ts";
import { CHANNEL_DESCRIPTION, CHANNEL_PICTURES, CHANNEL_STATE, records } from "./records.ts";

/** To wait for a frame, and to draw, encode and decode it. */
const MAKING_MILLISECONDS: number = 25;
const LONGEST_GAP_MILLISECONDS: number = 100;
const MOST_PICTURES_AHEAD: number = 24;
const RETRY_MILLISECONDS: number = 1500;
/** The server takes 16 KiB, and a character is at most three bytes. */
const MAX_POSTED_CHARACTERS: number = 5000;

export type ShowPicture = (canvas: number, jpeg: Blob) => Promise<void>;

export class Connection implements Transport {
    readonly #listeners: Listener[] = [];
    #showPicture: ShowPicture | null = null;
    #query: string = "";
    #unsent: string[] = [];
    #isPosting: boolean = false;
    #picturesShown: number = 0;
    #picturesAllowed: number = 0;
    #quickestTrip: number = Infinity;
    #lastPictureAt: number = 0;
    /** Between pictures, smoothed. */
    #pictureGap: number = LONGEST_GAP_MILLISECONDS;

    readonly send = (command: string): void => {
        // Only the last of a run of moves of one slider, or of the pointer, matters.
        const subject = (text: string): string => text.replace(/^(set [^=]*)=.*|^(point) \S+ \S+/, "$1$2");
        const last = this.#unsent.at(-1);
        if (last && subject(command) !== command && subject(last) === subject(command)) {
            this.#unsent.pop();
        }
        this.#unsent.push(command);
        void this.#post();
    };

    listen(listener: Listener): void {
        this.#listeners.push(listener);
    }

    /** Runs for as long as the page does, connecting again whenever the stream breaks. */
    async run(showPicture: ShowPicture | null): Promise<never> {
        this.#showPicture = showPicture;
        document.addEventListener("visibilitychange", () => void this.#post());
        for (;;) {
            const reason = await this.#receive().catch(() => "Orrery has stopped, or cannot be reached.");
            this.#query = "";
            this.#listeners.forEach((listener) => listener.disconnected(reason));
            await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
        }
    }

    async #receive(): Promise<string> {
        const query = `${location.search}&page=${crypto.getRandomValues(new Uint32Array(1))[0]}`;
        const response = await fetch(`stream${query}`);
        if (!response.ok || !response.body) {
            return response.text();
        }
        this.#query = query;
        this.#unsent = [];
        this.#picturesShown = this.#picturesAllowed = 0;
        this.#listeners.forEach((listener) => listener.disconnected(""));
        void this.#post();
        for await (const [channel, bytes] of records(response.body)) {
            await this.#take(channel, bytes);
        }
        return "";
    }

    async #take(channel: number, bytes: Uint8Array<ArrayBuffer>): Promise<void> {
        if (!bytes.length) {
            return;
        }
        if (channel >= CHANNEL_PICTURES) {
            await this.#showPicture?.(channel - CHANNEL_PICTURES, new Blob([bytes], { type: "image/jpeg" }));
            const gap = Math.min(performance.now() - this.#lastPictureAt, LONGEST_GAP_MILLISECONDS);
            this.#pictureGap += 0.1 * (gap - this.#pictureGap);
            this.#lastPictureAt = performance.now();
            this.#picturesShown++;
            void this.#post();
            return;
        }
        const parsed: unknown = JSON.parse(new TextDecoder().decode(bytes));
        for (const listener of this.#listeners) {
            if (channel === CHANNEL_DESCRIPTION) {
                listener.describe(parsed as Description);
            } else if (channel === CHANNEL_STATE) {
                listener.update(parsed as State);
            }
        }
    }

    /**
     * The server sends no more pictures than the page has allowed: enough to fill the line at their rate, and too few to
     * queue up in a narrow tunnel. A hidden page allows none.
     */
    #allowance(): number {
        // An allowance waits for the request before it, so it takes a trip and a half on average.
        const trip = Number.isFinite(this.#quickestTrip) ? this.#quickestTrip : 0;
        const onTheirWay = (1.5 * trip + MAKING_MILLISECONDS) / this.#pictureGap;
        const ahead = Math.min(2 + Math.round(onTheirWay), MOST_PICTURES_AHEAD);
        return this.#showPicture && !document.hidden
            ? Math.max(this.#picturesShown + ahead, this.#picturesAllowed)
            : this.#picturesAllowed;
    }

    /** One request at a time keeps the commands in order. */
    async #post(): Promise<void> {
        if (this.#isPosting) {
            return;
        }
        this.#isPosting = true;
        while (this.#query && (this.#unsent.length || this.#allowance() !== this.#picturesAllowed)) {
            let body = "";
            while (this.#unsent.length && (!body || body.length + this.#unsent[0].length < MAX_POSTED_CHARACTERS)) {
                body += `${this.#unsent.shift()}\n`;
            }
            this.#picturesAllowed = this.#allowance();
            const began = performance.now();
            // A lost connection is reported by the stream.
            await fetch(`commands${this.#query}&pictures=${this.#picturesAllowed}`, { method: "POST", body }).catch(
                () => null,
            );
            this.#quickestTrip = Math.min(this.#quickestTrip, performance.now() - began);
        }
        this.#isPosting = false;
    }
}
