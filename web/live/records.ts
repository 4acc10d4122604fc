// Splits the stream that cli/live/hub.c writes into its records.

/** A record is a channel and a length, as little-endian 32-bit words, and then so many bytes. */
const HEADER_BYTES: number = 8;
export const CHANNEL_DESCRIPTION: number = 0;
export const CHANNEL_STATE: number = 1;
export const CHANNEL_PICTURES: number = 2;

export async function* records(
    stream: ReadableStream<Uint8Array>,
    onBytes?: () => void,
): AsyncGenerator<[number, Uint8Array<ArrayBuffer>]> {
    const reader = stream.getReader();
    let spare: Uint8Array = new Uint8Array();
    const take = async (length: number): Promise<Uint8Array<ArrayBuffer>> => {
        const bytes = new Uint8Array(length);
        for (let filled = 0; filled < length;) {
            spare = spare.length ? spare : ((await reader.read()).value ?? spare);
            if (!spare.length) {
                throw new Error("the stream has ended");
            }
            onBytes?.();
            const part = spare.subarray(0, length - filled);
            bytes.set(part, filled);
            filled += part.length;
            spare = spare.subarray(part.length);
        }
        return bytes;
    };
    for (;;) {
        const header = new DataView((await take(HEADER_BYTES)).buffer);
        yield [header.getUint32(0, true), await take(header.getUint32(4, true))];
    }
}
