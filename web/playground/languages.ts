// How the editor colours each kind of file.
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const words = (list: string): Record<string, boolean> =>
    Object.fromEntries(list.split(" ").map((word) => [word, true]));

const TYPE: RegExp =
    /^(bool|[iuf]32|f16|vec[234][iufh]?|mat[234]x[234][fh]?|array|atomic|ptr|sampler|texture_\w+|[A-Z]\w*[a-z]\w*)$/;

const wgsl: Extension = StreamLanguage.define(
    clike({
        name: "wgsl",
        keywords: words(
            "alias break case const const_assert continue continuing default diagnostic discard else enable fn for if let loop override requires return struct switch var while",
        ),
        blockKeywords: words("case continuing default else for if loop struct switch while"),
        atoms: words("true false"),
        types: ((word: string) => TYPE.test(word)) as never,
        number: /^(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)[iufh]?/i,
        hooks: {
            "@": (stream: StringStream) => stream.eatWhile(/\w/) && "meta",
            "#": (stream: StringStream) => stream.eatWhile(/\w/) && "meta",
            token: (stream: StringStream, _: unknown, style: string) =>
                style === "variable" && stream.peek() === "(" ? "variableName.function" : undefined,
        },
    }),
);

export const colours: Extension = syntaxHighlighting(
    HighlightStyle.define([
        { tag: tags.keyword, color: "#c9a0ff" },
        { tag: [tags.number, tags.bool, tags.atom, tags.null], color: "#f2b84b" },
        { tag: [tags.string, tags.special(tags.string)], color: "#9fdc9b" },
        { tag: tags.typeName, color: "#6fd8d0" },
        { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "#7db9ff" },
        { tag: tags.definition(tags.propertyName), color: "#b4c4ea" },
        { tag: tags.meta, color: "#ff9db0" },
        { tag: [tags.operator, tags.punctuation], color: "#9aa3b8" },
        { tag: tags.comment, color: "#838ca1", fontStyle: "italic" },
    ]),
);

export function languageOf(name: string): Extension {
    return name.endsWith(".wgsl")
        ? wgsl
        : /\.(ts|js|json)$/.test(name)
          ? javascript({ typescript: true })
          : EditorView.lineWrapping;
}
