// The files being worked on, their earlier versions, and their saving. An example or a link has no id, so its first
// edit is saved under a new one and can replace nothing.
import type { Files } from "../core/core.ts";
import type { UiState } from "./ui_state.ts";
import { nameOf, newId, readSaved, type Saved, type Stored, writeUiState, writeSaved } from "./storage.ts";
import { type Bytes, type Changes, type Version, withVersion } from "./versions.ts";

/** Keystrokes in one file make one version for this long. The editor's own history undoes them one by one. */
const TYPING_MILLISECONDS: number = 5 * 60_000;

const isSame = (a?: Bytes, b?: Bytes): boolean =>
    a === b || (a?.length === b?.length && Boolean(a?.every((byte, index) => byte === b?.[index])));

/** Sends "change", with what was replaced as its detail, when the files change, and "save" after each try to save. */
export class Project extends EventTarget {
    /** Why the last save failed. */
    problem: string = "";
    /** The editor's own history of each file, saved with the next change. */
    undo: Map<string, unknown> = new Map();
    #record: Saved;
    #versions: readonly Version[] = [];
    #uiState: UiState;
    #stored?: Stored;
    #savedRevision: string;
    #isSaving: boolean = false;

    constructor(title: string, files: Files, uiState: UiState) {
        super();
        this.#record = { title, files, time: Date.now(), revision: newId() };
        this.#savedRevision = this.#record.revision;
        this.#uiState = uiState;
    }

    static async open(id: string): Promise<Project> {
        const { saved, versions = [], undo = new Map(), desk: uiState = { tab: "code" } } = await readSaved(id);
        if (!saved) {
            throw new Error(
                "This browser has no such saved simulation. To pass one on, use Share rather than the address.",
            );
        }
        const project = new Project(saved.title, saved.files, uiState);
        project.undo = new Map(undo);
        project.#record = saved;
        project.#versions = versions;
        project.#stored = { id, saved, extras: { versions, undo, desk: uiState } };
        project.#savedRevision = saved.revision;
        return project;
    }

    get id(): string | undefined {
        return this.#stored?.id;
    }

    get name(): string {
        return nameOf({ ...this.#record, copy: this.#stored?.saved.copy });
    }

    /** Never altered: a change makes a new map. */
    get files(): Files {
        return this.#record.files;
    }

    /** The newest comes first. */
    get versions(): readonly Version[] {
        return this.#versions;
    }

    get uiState(): UiState {
        return this.#uiState;
    }

    get isSaved(): boolean {
        return this.#record.revision === this.#savedRevision;
    }

    /** Returns the changes that undo it; none if the files were so already, and then nothing is saved. */
    change(label: string, changes: Iterable<[string, Bytes | undefined]>, isTyping: boolean = false): Changes {
        const files = new Map(this.files);
        const before = new Map<string, Bytes | undefined>();
        for (const [name, bytes] of new Map(changes)) {
            if (!isSame(bytes, files.get(name))) {
                before.set(name, files.get(name));
                void (bytes ? files.set(name, bytes) : files.delete(name));
            }
        }
        if (!before.size) {
            return before;
        }
        const [time, last] = [Date.now(), this.#versions[0]];
        if (!(isTyping && last?.label === label && time - last.time < TYPING_MILLISECONDS)) {
            this.#versions = withVersion(this.#versions, { label, time, before });
        }
        this.#record = { ...this.#record, files, time, lastChange: label };
        this.dispatchEvent(new CustomEvent<Changes>("change", { detail: before }));
        void this.save();
        return before;
    }

    /** Follows the schema's `name`. That alone is no reason to save a copy of an example. */
    setTitle(title: string): void {
        if (title && title !== this.#record.title) {
            this.#record = { ...this.#record, title };
            if (this.id || !this.isSaved) {
                void this.save();
            }
        }
    }

    rename(name: string): Promise<void> {
        this.#record = { ...this.#record, name };
        return this.save();
    }

    setUiState(uiState: UiState): void {
        this.#uiState = uiState;
        if (this.id) {
            // A browser that stores nothing more says so at the next edit.
            writeUiState(this.id, uiState).catch(() => undefined);
        }
    }

    async save(): Promise<void> {
        this.#record = { ...this.#record, revision: newId(), isDeleted: false };
        if (this.#isSaving) {
            return;
        }
        this.#isSaving = true;
        try {
            while (!this.isSaved) {
                const extras = { versions: this.#versions, undo: new Map(this.undo), desk: this.#uiState };
                this.#stored = await writeSaved(this.#record, extras, this.#stored);
                this.#savedRevision = this.#stored.saved.revision;
            }
            this.problem = "";
        } catch (error) {
            this.problem = (error as Error | null)?.message || "the browser refused";
        }
        this.#isSaving = false;
        this.dispatchEvent(new Event("save"));
    }
}
