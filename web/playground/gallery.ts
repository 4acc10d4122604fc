// The first page: the examples, and the simulations saved in this browser.
import { element } from "../panel/dom.ts";
import { phrase } from "./markdown.ts";
import { page, plain, primary, type View } from "./page.ts";
import { SavedList } from "./saved_list.ts";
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

export async function gallery(): Promise<() => View> {
    const savedList = new SavedList();
    const [examples] = await Promise.all([fetchExamples(), savedList.refresh()]);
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
    const cards = element(
        "section",
        { class: "examples" },
        element("h2", {}, "Examples"),
        element("ul", {}, ...examples.map(exampleCard)),
    );
    return () => page("", hero, savedList.root, cards);
}
