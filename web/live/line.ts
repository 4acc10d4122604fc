// The stream from cli/live/server.c, shared by all of a run's tabs. A browser opens only six connections to one server,
// so six streams would leave none for commands. The tab that holds a lock reads the stream and passes it on.
import { CHANNEL_PICTURES, records } from "./records.ts";

/** The server writes at least once a second. Ticks are counted, since a page that was held up has missed no news. */
const TICK_MILLISECONDS: number = 1000;
const SILENT_TICKS: number = 4;
const HOPELESS_TICKS: number = 12;
const WATCHING_TICKS: number = 3;
const RETRY_MILLISECONDS: number = 1500;

const SILENT: string =
    "Orrery does not answer, so this page is out of date. Check that it is not suspended, and that any SSH tunnel " +
    "is up. The page goes on by itself once it answers.";
const STOPPED: string =
    "Orrery has stopped, or cannot be reached. Start it again and open the address that it prints. You can still " +
    "copy the values and save the plots below.";

type Bytes = Uint8Array<ArrayBuffer>;

/** Between tabs. */
type Word =
    | { kind: "record"; channel: number; bytes: Bytes }
    | { kind: "problem"; problem: string }
    | { kind: "hello" | "watching" };

export interface Reader {
    /** Whether this tab would show a picture now. */
    isWatching(): boolean;
    /** The stream waits for it. */
    take(channel: number, bytes: Bytes): Promise<void>;
    /** Why the run is out of reach, or empty once it no longer is. */
    report(problem: string): void;
    /** This tab's own stream has opened under that id, or with null, closed. */
    lead(page: number | null): void;
    /** Who is watching may have changed, or a second has passed. */
    reconsider(): void;
}

export class Line {
    readonly #reader: Reader;
    readonly #name: string = `orrery ${new URLSearchParams(location.search).get("token")}`;
    readonly #tabs: BroadcastChannel = new BroadcastChannel(this.#name);
    /** The newest record of each channel, for a tab that opens later. Empty unless this one leads. */
    readonly #newest: Map<number, Bytes> = new Map();
    #turn: AbortController = new AbortController();
    #problem: string | null = null;
    #quietTicks: number = 0;
    #unwatchedTicks: number = WATCHING_TICKS;

    constructor(reader: Reader) {
        this.#reader = reader;
        this.#tabs.addEventListener("message", ({ data }: MessageEvent<Word>) => this.#hear(data));
        document.addEventListener("visibilitychange", () => {
            this.#greet();
            reader.reconsider();
        });
        setInterval(() => this.#tick(), TICK_MILLISECONDS);
        this.#greet();
        void this.#takeTurns();
    }

    /** In any tab. */
    get isWatched(): boolean {
        return this.#reader.isWatching() || this.#unwatchedTicks < WATCHING_TICKS;
    }

    #say(word: Word): void {
        this.#tabs.postMessage(word);
    }

    #greet(): void {
        this.#sayIfWatching();
        this.#say({ kind: "hello" });
    }

    #sayIfWatching(): void {
        if (this.#reader.isWatching()) {
            this.#say({ kind: "watching" });
        }
    }

    #hear(word: Word): void {
        if (word.kind === "record") {
            this.#note("");
            if (word.channel < CHANNEL_PICTURES || this.#reader.isWatching()) {
                void this.#reader.take(word.channel, word.bytes);
            }
        } else if (word.kind === "problem") {
            this.#note(word.problem);
        } else if (word.kind === "watching") {
            this.#unwatchedTicks = 0;
            this.#reader.reconsider();
        } else if (!this.#problem) {
            this.#newest.forEach((bytes, channel) => this.#say({ kind: "record", channel, bytes }));
        }
    }

    /** There is news of the run, good or bad. */
    #note(problem: string): void {
        this.#quietTicks = 0;
        this.#report(problem);
    }

    #report(problem: string): void {
        if (problem !== this.#problem) {
            this.#reader.report((this.#problem = problem));
        }
    }

    #tick(): void {
        this.#unwatchedTicks++;
        this.#sayIfWatching();
        this.#reader.reconsider();
        if (++this.#quietTicks === SILENT_TICKS) {
            this.#report(this.#problem || SILENT);
        } else if (this.#quietTicks === HOPELESS_TICKS) {
            this.#turn.abort();
        }
    }

    /** A tab that has heard nothing for long takes the lock away: the stream may be dead, or its tab asleep. */
    async #takeTurns(): Promise<never> {
        for (;;) {
            const steal = this.#quietTicks >= HOPELESS_TICKS;
            const { signal } = (this.#turn = new AbortController());
            this.#quietTicks = 0;
            await navigator.locks.request(this.#name, steal ? { steal } : { signal }, () => this.#lead(signal)).catch(() => null);
            this.#turn.abort();
        }
    }

    async #lead(signal: AbortSignal): Promise<void> {
        while (!signal.aborted) {
            const problem = await this.#read(signal).catch(() => STOPPED);
            this.#newest.clear();
            this.#reader.lead(null);
            if (!signal.aborted) {
                this.#note(problem);
                this.#say({ kind: "problem", problem });
                await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
            }
        }
    }

    /** Returns the server's reason for refusing. Otherwise it goes on until it throws. */
    async #read(signal: AbortSignal): Promise<string> {
        const page = crypto.getRandomValues(new Uint32Array(1))[0];
        const response = await fetch(`stream${location.search}&page=${page}`, { signal });
        if (!response.ok || !response.body) {
            return response.text();
        }
        this.#reader.lead(page);
        // On a narrow line one picture can take seconds, so any bytes count as news.
        const noteBytes = (): void => {
            if (this.#quietTicks) {
                this.#say({ kind: "problem", problem: "" });
            }
            this.#note("");
        };
        for await (const [channel, bytes] of records(response.body, noteBytes)) {
            if (!bytes.length) {
                this.#say({ kind: "problem", problem: "" });
            } else {
                this.#newest.set(channel, bytes);
                if (channel < CHANNEL_PICTURES || this.#unwatchedTicks < WATCHING_TICKS) {
                    this.#say({ kind: "record", channel, bytes });
                }
                await this.#reader.take(channel, bytes);
            }
        }
        return "";
    }
}
