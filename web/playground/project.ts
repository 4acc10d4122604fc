// The files being worked on, and their saving. An example or a link has no id, so its first edit is saved under a
// new one and can replace nothing.
import { createStore, del, entries, get, promisifyRequest, type UseStore } from "idb-keyval";
import type { Files } from "../core/core.ts";

export interface Saved {
    title: string;
    files: Files;
    time: number;
    /** Tells whether another tab has saved since this one last did. */
    revision: string;
}

const store: UseStore = createStore("orrery", "simulations");
const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export const listSaved = async (): Promise<[string, Saved][]> =>
    (await entries<string, Saved>(store)).sort(([, a], [, b]) => b.time - a.time);
export const deleteSaved = (id: string): Promise<void> => del(id, store);

export class Project extends EventTarget {
    id?: string;
    title: string;
    /** Why the last save failed. */
    problem: string = "";
    #files: Files;
    #savedFiles: Files;
    #revision?: string;
    #isSaving: boolean = false;

    constructor(title: string, files: Files) {
        super();
        this.title = title;
        this.#files = this.#savedFiles = files;
    }

    static async open(id: string): Promise<Project> {
        const saved = await get<Saved>(id, store);
        if (!saved) {
            throw new Error(
                "This browser has no such saved simulation. To pass one on, use Share rather than the address.",
            );
        }
        const project = new Project(saved.title, saved.files);
        project.id = id;
        project.#revision = saved.revision;
        return project;
    }

    /** Never altered: a change makes a new map. */
    get files(): Files {
        return this.#files;
    }

    get isSaved(): boolean {
        return this.#files === this.#savedFiles;
    }

    /** A file given as `undefined` is deleted. Sends "change" now and "save" later. */
    change(changes: Iterable<[string, Uint8Array<ArrayBuffer> | undefined]>): void {
        const files = new Map(this.#files);
        for (const [name, bytes] of changes) {
            void (bytes ? files.set(name, bytes) : files.delete(name));
        }
        this.#files = files;
        this.dispatchEvent(new Event("change"));
        void this.#save();
    }

    rename(title: string): void {
        if (title && title !== this.title) {
            this.title = title;
            if (this.id) {
                this.#files = new Map(this.#files);
                void this.#save();
            }
        }
    }

    async #save(): Promise<void> {
        if (this.#isSaving) {
            return;
        }
        this.#isSaving = true;
        try {
            while (!this.isSaved) {
                await this.#write({ title: this.title, files: this.#files, time: Date.now(), revision: newId() });
            }
            this.problem = "";
        } catch (error) {
            this.problem = (error as Error).message || "the browser refused";
        }
        this.#isSaving = false;
        this.dispatchEvent(new Event("save"));
    }

    async #write(saved: Saved): Promise<void> {
        this.id = await store("readwrite", async (table) => {
            const stored: Saved | undefined = this.id ? await promisifyRequest(table.get(this.id)) : undefined;
            const id = this.id && stored?.revision === this.#revision ? this.id : newId();
            table.put(saved, id);
            await promisifyRequest(table.transaction);
            return id;
        });
        this.#revision = saved.revision;
        this.#savedFiles = saved.files;
    }
}
