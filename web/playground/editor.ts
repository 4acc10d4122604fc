// One CodeMirror view over many files, each of which keeps its own selection and undo history, also through a reload.
import { autocompletion, closeBrackets, closeBracketsKeymap, completeAnyWord } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyField, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import {
    drawSelection,
    EditorView,
    highlightActiveLine,
    highlightActiveLineGutter,
    keymap,
    lineNumbers,
    type ViewUpdate,
} from "@codemirror/view";
import type { Message } from "../core/core.ts";
import { colours, languageOf } from "./languages.ts";

/** A paste or a large deletion is a version of its own in the simulation's history, and typing is not. */
export type EditKind = "typing" | "paste" | "deletion";

/** More than a word or two. */
const LARGE_DELETION: number = 24;
const UNDO_DEPTH: number = 1000;
const SAVED_FIELDS = { history: historyField };

function kindOf({ transactions, changes }: ViewUpdate): EditKind {
    if (transactions.some((each) => each.isUserEvent("input.paste") || each.isUserEvent("input.drop"))) {
        return "paste";
    }
    let removed = 0;
    changes.iterChangedRanges((from, to) => (removed += to - from));
    return removed >= LARGE_DELETION && !transactions[0].isUserEvent("undo") && !transactions[0].isUserEvent("redo")
        ? "deletion"
        : "typing";
}

/** Text that differs comes in as one edit, which can be undone. */
function withText(state: EditorState, text: string): EditorState {
    const changes = { from: 0, to: state.doc.length, insert: text };
    return state.doc.eq(state.toText(text))
        ? state
        : state.update({ changes, selection: { anchor: 0 }, annotations: isolateHistory.of("full") }).state;
}

/** A message's columns count characters, and CodeMirror's UTF-16 units. The text may have changed since. */
function positionOf(text: Text, { line, column }: Message): number {
    const { from, text: content } = text.line(Math.min(Math.max(line, 1), text.lines));
    return from + [...content].slice(0, Math.max(column - 1, 0)).join("").length;
}

function diagnosticOf(state: EditorState, message: Message): Diagnostic {
    const from = positionOf(state.doc, message);
    return {
        from,
        to: Math.max(state.wordAt(from)?.to ?? 0, Math.min(from + 1, state.doc.lineAt(from).to)),
        severity: message.severity === "error" ? "error" : "warning",
        message: [message.text, message.mend].filter(Boolean).join("\n"),
    };
}

export class Editor {
    readonly #view: EditorView = new EditorView();
    readonly root: HTMLElement = this.#view.dom;
    readonly #states: Map<string, EditorState> = new Map();
    readonly #common: Extension;
    readonly #undo: Map<string, unknown>;
    #name: string = "";

    /** `undo` holds each file's history as JSON. It is read when a file is first shown, and kept up to date. */
    constructor(
        undo: Map<string, unknown>,
        onEdit: (name: string, text: string, kind: EditKind) => void,
        onRun: () => void,
    ) {
        const run = (): boolean => (onRun(), true);
        this.#undo = undo;
        this.#common = [
            lineNumbers(),
            lintGutter(),
            highlightActiveLine(),
            highlightActiveLineGutter(),
            drawSelection(),
            history({ minDepth: UNDO_DEPTH }),
            indentOnInput(),
            bracketMatching(),
            closeBrackets(),
            highlightSelectionMatches(),
            colours,
            indentUnit.of("    "),
            EditorView.darkTheme.of(true),
            autocompletion({ override: [completeAnyWord], activateOnTyping: false }),
            keymap.of([
                { key: "Mod-Enter", run },
                ...closeBracketsKeymap,
                ...defaultKeymap,
                ...searchKeymap,
                ...historyKeymap,
                indentWithTab,
            ]),
            EditorView.updateListener.of((update) => {
                if (update.docChanged) {
                    this.#keep(this.#name, update.state);
                    onEdit(this.#name, update.state.doc.toString(), kindOf(update));
                }
            }),
        ];
    }

    show(name: string, text: string): void {
        const state = withText(this.#stateOf(name, text), text);
        if (state !== this.#view.state) {
            this.#states.set(this.#name, this.#view.state);
            this.#name = name;
            this.#view.setState(state);
            this.#view.dispatch({ scrollIntoView: true });
        }
    }

    /** Notes a change that was made elsewhere, so that Ctrl+Z undoes it even in a file that was never opened. */
    replace(name: string, before: string, text: string): void {
        const state = withText(withText(this.#stateOf(name, before), before), text);
        this.#keep(name, state);
        if (name === this.#name) {
            this.#view.setState(state);
        }
    }

    #keep(name: string, state: EditorState): void {
        this.#states.set(name, state);
        this.#undo.set(name, state.toJSON(SAVED_FIELDS));
    }

    /** A file with no history yet starts with that text. */
    #stateOf(name: string, text: string): EditorState {
        const state = name === this.#name ? this.#view.state : this.#states.get(name);
        if (state) {
            return state;
        }
        const label = EditorView.contentAttributes.of({ "aria-label": `${name}. Press Escape, then Tab, to leave.` });
        const extensions = [this.#common, languageOf(name), label];
        return this.#undo.has(name)
            ? EditorState.fromJSON(this.#undo.get(name), { extensions }, SAVED_FIELDS)
            : EditorState.create({ doc: text, extensions });
    }

    mark(messages: Message[]): void {
        const { state } = this.#view;
        const own = messages.filter(({ file }) => file === this.#name);
        this.#view.dispatch(
            setDiagnostics(
                state,
                own.map((message) => diagnosticOf(state, message)),
            ),
        );
    }

    goTo(message: Message): void {
        const anchor = positionOf(this.#view.state.doc, message);
        this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
        this.#view.focus();
    }

    destroy(): void {
        this.#view.destroy();
    }
}
