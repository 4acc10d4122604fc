// The first page: the examples, and the simulations saved in this browser.
import { element, iconButton } from "../panel/dom.ts";
import { phrase } from "./markdown.ts";
import { page, plain, primary, type View } from "./page.ts";
import { deleteSaved, listSaved, type Saved } from "./project.ts";
import { type Example, fetchExamples } from "./site.ts";

function exampleCard({ name, title, summary }: Example): HTMLElement {
    const picture = element("img", { src: `thumbnails/${encodeURIComponent(name)}.png`, alt: "", loading: "lazy" });
    picture.addEventListener("error", () => picture.remove());
    const parts = [element("div", {}, picture), element("h3", {}, title), element("p", {}, ...phrase(summary))];
    return element(
        "li",
        {},
        element("a", { href: `#/example/${encodeURIComponent(name)}`, "aria-label": title }, ...parts),
    );
}

function savedCard([id, { title, time }]: [string, Saved]): HTMLElement {
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const remove = iconButton("close", `Delete ${title}`, () => {
        if (confirm(`Delete “${title}”? That cannot be undone.`)) {
            void deleteSaved(id).then(() => card.remove());
        }
    });
    const card: HTMLElement = element(
        "li",
        {},
        element("a", { href: `#/saved/${id}` }, element("strong", {}, title), element("span", {}, when)),
        remove,
    );
    return card;
}

export async function gallery(): Promise<() => View> {
    // A browser that keeps nothing says so at the first edit.
    const [examples, saved] = await Promise.all([fetchExamples(), listSaved().catch(() => [])]);
    const hero = element(
        "section",
        { class: "hero" },
        element("h1", {}, "From an idea to a ", element("em", {}, "running"), " simulation"),
        element(
            "p",
            {},
            "Each of these is a short schema and a few shaders, running on your own GPU. Open one and change anything, or describe a new one to a language model.",
        ),
        element(
            "div",
            {},
            primary(element("a", { href: "#/new" }, "Start a simulation")),
            plain(element("a", { href: "#/rulebook" }, "Read the rulebook")),
        ),
    );
    const lists = [
        element(
            "section",
            { class: "saved" },
            element("h2", {}, "Saved in this browser"),
            element("ul", {}, ...saved.map(savedCard)),
        ),
        element(
            "section",
            { class: "examples" },
            element("h2", {}, "Examples"),
            element("ul", {}, ...examples.map(exampleCard)),
        ),
    ];
    return () => page("", hero, ...lists);
}
