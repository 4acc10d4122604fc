// Flow control for streamed pictures. The server sends no more than a page has allowed: enough to keep the
// connection busy, and too few to queue up in a slow one.

/** To wait for a frame, and to draw, encode and decode it. */
const MAKING_MILLISECONDS: number = 25;
const LONGEST_GAP_MILLISECONDS: number = 100;
const MOST_PICTURES_AHEAD: number = 24;

/** For one stream. */
export class Allowance {
    /** In all, as the server was last told. */
    granted: number = 0;
    #shown: number = 0;
    #quickestTrip: number = Infinity;
    #lastPictureAt: number = 0;
    /** Between pictures, smoothed. */
    #pictureGap: number = LONGEST_GAP_MILLISECONDS;

    /** What the server should be told now, if anyone is watching. */
    get wanted(): number {
        // An allowance waits for the request before it, so it takes a trip and a half on average.
        const trip = Number.isFinite(this.#quickestTrip) ? this.#quickestTrip : 0;
        const onTheirWay = (1.5 * trip + MAKING_MILLISECONDS) / this.#pictureGap;
        return Math.max(this.#shown + Math.min(2 + Math.round(onTheirWay), MOST_PICTURES_AHEAD), this.granted);
    }

    notePicture(): void {
        const gap = Math.min(performance.now() - this.#lastPictureAt, LONGEST_GAP_MILLISECONDS);
        this.#pictureGap += 0.1 * (gap - this.#pictureGap);
        this.#lastPictureAt = performance.now();
        this.#shown++;
    }

    noteTrip(milliseconds: number): void {
        this.#quickestTrip = Math.min(this.#quickestTrip, milliseconds);
    }
}
