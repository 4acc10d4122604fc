// Chooses the view by the fragment of the address.
import { element } from "../panel/dom.ts";
import { gallery } from "./gallery.ts";
import { fromLink } from "./link.ts";
import { article } from "./markdown.ts";
import { page, primary, type View } from "./page.ts";
import { Project } from "./project.ts";
import { fetchCore, fetchExample, fetchRulebook } from "./site.ts";
import { type Opening, Workspace } from "./workspace.ts";

const OPENINGS: ReadonlyMap<string, (name: string) => Promise<Opening>> = new Map<
    string,
    (name: string) => Promise<Opening>
>([
    ["new", async () => ({ project: new Project("A new simulation", new Map()), tab: "steps", origin: "" })],
    ["saved", async (id) => ({ project: await Project.open(id), tab: "code", origin: "Saved in this browser" })],
    [
        "example",
        async (name) => ({
            project: new Project(name, await fetchExample(name)),
            tab: "about",
            origin: "An example. Editing saves your own copy.",
        }),
    ],
    [
        "link",
        async (link) => ({
            project: new Project("A shared simulation", await fromLink(link)),
            tab: "code",
            origin: "From a link. Editing saves your own copy.",
        }),
    ],
]);

/** Fetches what the view needs, and returns a way to make it. */
async function prepare(): Promise<() => View> {
    const [, kind, name = ""] = location.hash.split("/");
    const open = OPENINGS.get(kind);
    if (open) {
        const parts = await Promise.all([open(decodeURIComponent(name)), fetchCore(), fetchRulebook()]);
        return () => new Workspace(...parts);
    }
    if (kind === "rulebook") {
        const rulebook = await fetchRulebook();
        return () => page("Rulebook", article(rulebook, true));
    }
    return gallery();
}

function failure({ message }: Error): () => View {
    const back = element("div", {}, primary(element("a", { href: "#/" }, "Go to the gallery")));
    return () =>
        page(
            "",
            element(
                "section",
                { class: "hero", role: "alert" },
                element("h1", {}, "That cannot be opened"),
                element("p", {}, message),
                back,
            ),
        );
}

let view: View | undefined;
let visits: number = 0;

async function route(): Promise<void> {
    const visit = ++visits;
    view?.close?.();
    view?.root.setAttribute("inert", "");
    view = undefined;
    const make = await prepare().catch(failure);
    if (visit === visits) {
        view = make();
        document.body.replaceChildren(view.root);
        scrollTo(0, 0);
    }
}

window.addEventListener("hashchange", ({ oldURL }) => {
    if (view?.mayClose?.() === false) {
        history.pushState(null, "", oldURL);
    } else {
        void route();
    }
});
void route();
