// Renders Markdown as elements. An article may be a stranger's, so its HTML stays text and its pictures are
// not fetched.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { element } from "../panel/dom.ts";

/** Some patterns take the parser quadratic time, so a stranger's longer text is shown as it stands. */
const MAX_CHARACTERS: number = 8 << 10;

type Piece = Node | string;

function table({ header, rows }: Tokens.Table): HTMLElement {
    const row = (tag: "th" | "td", cells: Tokens.TableCell[]): HTMLElement =>
        element("tr", {}, ...cells.map((cell) => element(tag, {}, ...render(cell.tokens))));
    return element(
        "div",
        { class: "table", tabindex: 0 },
        element("table", {}, row("th", header), ...rows.map((cells) => row("td", cells))),
    );
}

function renderOne(token: MarkedToken, linksWork: boolean): Piece | Piece[] {
    const inside = (): Piece[] => ("tokens" in token && token.tokens ? render(token.tokens, linksWork) : [token.raw]);
    switch (token.type) {
        case "heading":
            return element(token.depth === 1 ? "h1" : token.depth === 2 ? "h2" : "h3", {}, ...inside());
        case "paragraph":
            return element("p", {}, ...inside());
        case "strong":
        case "em":
        case "blockquote":
            return element(token.type, {}, ...inside());
        case "code":
            return element("pre", { tabindex: 0 }, token.text);
        case "codespan":
            return element("code", {}, token.text);
        case "list":
            return element(
                token.ordered ? "ol" : "ul",
                {},
                ...token.items.map((item) => element("li", {}, ...render(item.tokens, linksWork))),
            );
        case "table":
            return table(token);
        case "link":
            return linksWork && token.href.startsWith("https://")
                ? element("a", { href: token.href, rel: "noreferrer", target: "_blank" }, ...inside())
                : inside();
        case "html":
            return token.raw.startsWith("<!--") ? [] : token.raw;
        case "escape":
        case "image":
            return token.text;
        default:
            return inside();
    }
}

function render(tokens: Token[], linksWork: boolean = true): Piece[] {
    return tokens.flatMap((token) => renderOne(token as MarkedToken, linksWork));
}

export function article(markdown: string, isOurs: boolean = false): HTMLElement {
    const asItStands = (): HTMLElement => element("article", {}, element("pre", {}, markdown));
    try {
        return isOurs || markdown.length <= MAX_CHARACTERS
            ? element("article", {}, ...render(Lexer.lex(markdown)))
            : asItStands();
    } catch {
        // It is nested deeper than the stack.
        return asItStands();
    }
}

/** For the inside of a link. */
export function phrase(markdown: string): Piece[] {
    return render(Lexer.lexInline(markdown), false);
}
