// The simulations saved in this browser. Later releases must open these records: docs/formats.md gives their layout.
import { createStore, promisifyRequest, type UseStore } from "idb-keyval";
import type { Files } from "../core/core.ts";
import type { UiState } from "./ui_state.ts";
import type { Version } from "./versions.ts";

export interface Saved {
    /** The schema's `name`. */
    title: string;
    /** What the user called it instead. */
    name?: string;
    /** Counts from 1 among those that are called the same. */
    copy?: number;
    files: Files;
    /** Of the last change to the files, as `Date.now` gives it. */
    time: number;
    lastChange?: string;
    /** Tells whether another tab has saved since this one last did. */
    revision: string;
    isDeleted?: boolean;
}

/** What is kept beside a simulation. Each has its own key, so that a keystroke does not write them all. */
export interface Extras {
    versions: readonly Version[];
    /** The editor's own history of each file. */
    undo: ReadonlyMap<string, unknown>;
    /** Released records have it under this name. */
    desk: UiState;
}

const EXTRAS = ["versions", "undo", "desk"] as const;

const store: UseStore = createStore("orrery", "simulations");

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

type Naming = Pick<Saved, "title" | "name" | "copy">;
const stemOf = ({ title, name }: Naming): string => name ?? title;
export const nameOf = (saved: Naming): string => stemOf(saved) + ((saved.copy ?? 1) > 1 ? ` (${saved.copy})` : "");

/** Resolves once all of the work is stored. If it fails, none is. */
function write<Outcome>(work: (table: IDBObjectStore) => Outcome | Promise<Outcome>): Promise<Outcome> {
    return store("readwrite", async (table) => {
        const outcome = await work(table);
        await promisifyRequest(table.transaction);
        return outcome;
    });
}

async function entriesOf(table: IDBObjectStore): Promise<[string, Saved][]> {
    // The keys of extras are arrays, which sort after all strings.
    const ids = IDBKeyRange.upperBound([], true);
    const [keys, records] = await Promise.all([
        promisifyRequest(table.getAllKeys(ids)),
        promisifyRequest(table.getAll(ids)),
    ]);
    return keys.map((id, index) => [id as string, records[index]]);
}

/** The latest comes first. */
export const listSaved = async (): Promise<[string, Saved][]> =>
    (await store("readonly", entriesOf)).sort(([, a], [, b]) => b.time - a.time);

export function readSaved(id: string): Promise<{ saved?: Saved } & Partial<Extras>> {
    return store("readonly", async (table) => {
        const keys = [id, ...EXTRAS.map((extra) => [id, extra])];
        const [saved, versions, undo, desk] = await Promise.all(keys.map((key) => promisifyRequest(table.get(key))));
        return { saved, versions, undo, desk };
    });
}

async function freeCopy(table: IDBObjectStore, id: string, saved: Saved): Promise<number> {
    const taken = new Set((await entriesOf(table)).map(([other, record]) => other !== id && nameOf(record)));
    let copy = 1;
    while (taken.has(nameOf({ ...saved, copy }))) {
        copy++;
    }
    return copy;
}

/** What a tab last read or wrote. */
export interface Stored {
    id: string;
    saved: Saved;
    extras: Extras;
}

/** Replaces the earlier record only if it is still as this tab left it. Otherwise it takes a new id. */
export function writeSaved(saved: Saved, extras: Extras, earlier?: Stored): Promise<Stored> {
    return write(async (table) => {
        const found: Saved | undefined = earlier && (await promisifyRequest(table.get(earlier.id)));
        const own = found?.revision === earlier?.saved.revision ? earlier : undefined;
        const id = own?.id ?? newId();
        const copy = own && stemOf(own.saved) === stemOf(saved) ? own.saved.copy : await freeCopy(table, id, saved);
        const numbered = { ...saved, copy };
        table.put(numbered, id);
        EXTRAS.forEach((extra) => extras[extra] === own?.extras[extra] || table.put(extras[extra], [id, extra]));
        return { id, saved: numbered, extras };
    });
}

/** Changes no revision: a look at a simulation is no reason for another tab to save a copy. */
export const writeUiState = (id: string, state: UiState): Promise<void> =>
    write((table) => void table.put(state, [id, "desk"]));

export function setDeleted(id: string, isDeleted: boolean): Promise<void> {
    return write(async (table) => {
        const saved: Saved | undefined = await promisifyRequest(table.get(id));
        if (saved) {
            table.put({ ...saved, isDeleted }, id);
        }
    });
}

export function eraseSaved(id: string): Promise<void> {
    return write((table) => [id, ...EXTRAS.map((extra) => [id, extra])].forEach((key) => table.delete(key)));
}
