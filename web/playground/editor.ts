// One CodeMirror view over many files, each of which keeps its own selection and undo history.
import { autocompletion, closeBrackets, closeBracketsKeymap, completeAnyWord } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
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
} from "@codemirror/view";
import type { Message } from "../core/core.ts";
import { colours, languageOf } from "./languages.ts";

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
    #name: string = "";

    constructor(onEdit: (name: string, text: string) => void, onRun: () => void) {
        const run = (): boolean => (onRun(), true);
        this.#common = [
            lineNumbers(),
            lintGutter(),
            highlightActiveLine(),
            highlightActiveLineGutter(),
            drawSelection(),
            history(),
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
            EditorView.updateListener.of(
                ({ docChanged, state }) => docChanged && onEdit(this.#name, state.doc.toString()),
            ),
        ];
    }

    /** Starts a file's history with that text, unless it has one. */
    remember(name: string, text: () => string): EditorState {
        const label = EditorView.contentAttributes.of({ "aria-label": `${name}. Press Escape, then Tab, to leave.` });
        const extensions = [this.#common, languageOf(name), label];
        const state = this.#states.get(name) ?? EditorState.create({ doc: text(), extensions });
        this.#states.set(name, state);
        return state;
    }

    /** Text that differs from what the file last had here comes in as an edit, which can be undone. */
    show(name: string, text: string): void {
        this.#states.set(this.#name, this.#view.state);
        const state = this.remember(name, () => text);
        const isCurrent = state.doc.eq(state.toText(text));
        if (name !== this.#name || !isCurrent) {
            this.#name = name;
            this.#view.setState(
                isCurrent ? state : state.update({ changes: { from: 0, to: state.doc.length, insert: text } }).state,
            );
            this.#view.dispatch({ scrollIntoView: true });
        }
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
