// The earlier versions of a simulation's files. Each holds only what the change after it replaced.

export type Bytes = Uint8Array<ArrayBuffer>;
/** New contents by name; `undefined` deletes the file. */
export type Changes = ReadonlyMap<string, Bytes | undefined>;

export interface Version {
    /** The change, as "Deleted fall.wgsl". */
    label: string;
    time: number;
    /** Undoes it. */
    before: Changes;
}

const MAX_VERSIONS: number = 1000;
const MAX_BYTES: number = 64 << 20;

const sizeOf = ({ before }: Version): number => [...before.values()].reduce((sum, bytes) => sum + (bytes?.length ?? 0), 0);

/** Versions are listed from the newest, which is kept whatever its size. The oldest give way to the limits. */
export function withVersion(versions: readonly Version[], newest: Version): Version[] {
    let bytes = 0;
    return [newest, ...versions.slice(0, MAX_VERSIONS - 1).filter((version) => (bytes += sizeOf(version)) <= MAX_BYTES)];
}

/** The changes that lead back to before that version's. */
export function changesBackTo(versions: readonly Version[], index: number): Changes {
    return new Map(versions.slice(0, index + 1).flatMap(({ before }) => [...before]));
}
