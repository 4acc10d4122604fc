// The playground's entry point, which chooses the view by the fragment of the address.
import { element } from "../panel/dom.ts";
import { gallery } from "./gallery.ts";
import { fromLink, screenFromLink } from "./link.ts";
import { article } from "./markdown.ts";
import { page, primary, type View } from "./page.ts";
import { Project } from "./project.ts";
import { fetchCore, fetchExample, fetchRulebook, fetchStarter } from "./site.ts";
import { Visit } from "./visit.ts";
import { Workspace } from "./workspace.ts";

interface Opening {
    project: Project;
    /** Where it came from, if it is not saved. */
    origin?: string;
}

type Opener = (...parts: string[]) => Promise<Opening>;

/** The files come last, so that a link which is cut short anywhere does not open. */
async function openLink(...parts: string[]): Promise<Opening> {
    const files = await fromLink(parts.pop() ?? "");
    const screen = parts.length ? screenFromLink(parts[0]) : null;
    return {
        project: new Project("A shared simulation", files, { tab: "controls", screen }),
        origin: "From a link. Editing saves your own copy.",
    };
}

const OPENERS: ReadonlyMap<string, Opener> = new Map<string, Opener>([
    [
        "new",
        async () => ({
            project: new Project("A new simulation", await fetchStarter(), { tab: "steps", draft: { mode: "new" } }),
            origin: "A place to start. Change it, or ask a model for another.",
        }),
    ],
    ["saved", async (id = "") => ({ project: await Project.open(id) })],
    [
        "example",
        async (name = "") => ({
            project: new Project(name, await fetchExample(name), { tab: "about" }),
            origin: "An example. Editing saves your own copy.",
        }),
    ],
    ["link", openLink],
]);

const loading: Element = document.querySelector(".loading") as Element;
let visit: Visit | undefined;
let view: View | undefined;

/** Mail and chats take the punctuation after an address for a part of it. */
function partsOfAddress(): string[] {
    return /^#\/(.*[\p{L}\p{N}_-])/su.exec(decodeURIComponent(location.hash))?.[1].split("/") ?? [];
}

async function workspace(opening: Opening | Promise<Opening>): Promise<() => View> {
    const [{ project, origin = "" }, module, rulebook] = await Promise.all([opening, fetchCore(), fetchRulebook()]);
    return () => {
        project.setUiState(visit?.recall().desk ?? project.uiState);
        return new Workspace(project, origin, { module, rulebook, openAnother });
    };
}

/** Fetches what the view needs, and returns a way to make it. */
async function prepare(): Promise<() => View> {
    const [kind, ...parts] = partsOfAddress();
    const open = OPENERS.get(kind);
    if (open) {
        return workspace(open(...parts));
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

function remember(): void {
    if (view) {
        visit?.keep({ scroll: scrollY, desk: view.uiState?.() });
    }
}

/** Shows a view in the present entry of the tab's history. */
async function show(prepared: Promise<() => View>): Promise<void> {
    remember();
    view?.close?.();
    view?.root.setAttribute("inert", "");
    view = undefined;
    document.querySelector("dialog")?.close();
    document.body.append(loading);
    const own = (visit = new Visit());
    const make = await prepared.catch(failure);
    if (own === visit) {
        view = make();
        document.body.replaceChildren(view.root);
        scrollTo(0, own.recall().scroll ?? 0);
    }
}

/** Back leads to the one that was open. */
async function openAnother(project: Project): Promise<void> {
    if (view?.mayClose?.() !== false) {
        history.pushState(null, "", "#/new");
        await show(project.save().then(() => workspace({ project })));
    }
}

history.scrollRestoration = "manual";
// A phone may discard a hidden page without another word.
document.addEventListener("visibilitychange", remember);
window.addEventListener("pagehide", remember);
window.addEventListener("hashchange", ({ oldURL }) => {
    if (view?.mayClose?.() === false) {
        visit?.resume(oldURL);
    } else {
        void show(prepare());
    }
});
void show(prepare());
