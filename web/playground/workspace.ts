// One simulation: its article, code and steps on one side, its pictures and panel on the other.
import type { Message } from "../core/core.ts";
import { button, element, setText } from "../panel/dom.ts";
import { Player } from "../player/player.ts";
import { Code } from "./code.ts";
import { decodeText, schemaOf } from "./folder.ts";
import { article } from "./markdown.ts";
import { brand, plain, setTitle, type View } from "./page.ts";
import { Problems } from "./problems.ts";
import type { Project } from "./project.ts";
import { download, share } from "./share.ts";
import { Steps } from "./steps.ts";

const TABS = { controls: "Controls", about: "About", code: "Code", steps: "Ask a model" } as const;
export type Tab = keyof typeof TABS;

/** Long enough that half-typed words are seldom run. */
const RELOAD_MILLISECONDS: number = 500;
const MAX_MESSAGES: number = 100;
const NO_ARTICLE: string = "This simulation has no article. To give it one, add a file named `README.md` under Code.";

export interface Opening {
    project: Project;
    tab: Tab;
    /** Where it came from, until it is saved. */
    origin: string;
}

export class Workspace implements View {
    readonly root: HTMLElement = element("div", { class: "workspace" });
    readonly #project: Project;
    readonly #player: Player;
    readonly #code: Code;
    readonly #steps: Steps;
    readonly #problems: Problems;
    readonly #about: HTMLElement = element("section", { class: "about", tabindex: 0 });
    readonly #title: HTMLElement = element("h1");
    readonly #status: HTMLElement = element("span", { class: "status", role: "status" });
    readonly #tabs: Map<Tab, HTMLElement> = new Map();
    readonly #closing: AbortController = new AbortController();
    #messages: Message[] = [];
    #reload?: number;
    #restartsWhenLoaded: boolean = false;

    constructor({ project, tab, origin }: Opening, module: WebAssembly.Module, rulebook: string) {
        const live = element("div", { class: "live" });
        const run = (): void => this.#runFromStart();
        this.#project = project;
        this.#player = new Player(module, {
            keysFrom: live,
            onMessage: (message) => this.#hear(message),
            onStart: (name) => this.#started(name),
        });
        this.#code = new Code(project, module, run);
        this.#steps = new Steps(project, module, rulebook, run);
        this.#problems = new Problems((message) => {
            this.#select("code");
            this.#code.goTo(message);
        });
        Object.entries(TABS).forEach(([name, label]) =>
            this.#tabs.set(
                name as Tab,
                button(label, () => this.#select(name as Tab)),
            ),
        );
        const tabs = element("div", { class: "tabs", role: "group", "aria-label": "Views" }, ...this.#tabs.values());
        const actions = [
            plain(button("Share", () => void share(project, this.root))),
            plain(button("Download", () => download(project))),
        ];
        live.append(this.#player.stage.root, this.#player.panel.root);
        this.root.append(
            element("header", { class: "bar" }, brand(), element("div", {}, this.#title, this.#status), ...actions),
            element(
                "main",
                {},
                element(
                    "div",
                    { class: "side" },
                    tabs,
                    this.#about,
                    this.#code.root,
                    this.#steps.root,
                    this.#problems.root,
                ),
                live,
            ),
        );
        setText(this.#status, origin);
        this.#showTitle();
        this.#select(tab);
        this.#listen();
        this.#load();
    }

    mayClose(): boolean {
        return !this.#project.problem || confirm("Your changes could not be saved. Leave, and lose them?");
    }

    close(): void {
        clearTimeout(this.#reload);
        this.#closing.abort();
        this.#player.close();
        this.#code.close();
    }

    #listen(): void {
        const project = this.#project;
        const options = { signal: this.#closing.signal };
        const changed = (): void => {
            clearTimeout(this.#reload);
            this.#reload = window.setTimeout(() => this.#load(), RELOAD_MILLISECONDS);
        };
        const saved = (): void => {
            setText(
                this.#status,
                project.problem ? `Not saved (${project.problem}). Download it to keep it.` : "Saved in this browser",
            );
            this.#status.classList.toggle("wrong", project.problem !== "");
            if (project.id) {
                history.replaceState(null, "", `#/saved/${project.id}`);
            }
        };
        project.addEventListener("change", changed, options);
        project.addEventListener("save", saved, options);
        window.addEventListener("beforeunload", (event) => project.isSaved || event.preventDefault(), options);
    }

    #select(tab: Tab): void {
        const readme = this.#project.files.get("README.md");
        this.root.dataset.tab = tab;
        this.#tabs.forEach((control, name) => (control.ariaPressed = String(name === tab)));
        if (tab === "about" || tab === "controls") {
            this.#about.replaceChildren(article(readme ? decodeText(readme) : NO_ARTICLE));
        }
    }

    #load(): void {
        const { files } = this.#project;
        this.#showMessages([]);
        if (schemaOf(files)) {
            this.root.classList.add("begun");
            this.#player.load({ files });
            void this.#steps.refresh();
        }
    }

    #runFromStart(): void {
        clearTimeout(this.#reload);
        this.#restartsWhenLoaded = true;
        this.#load();
    }

    #started(name: string): void {
        this.#project.rename(name);
        this.#showTitle();
        if (this.#restartsWhenLoaded) {
            this.#restartsWhenLoaded = false;
            this.#player.send("act restart");
            this.#player.send("resume");
        }
    }

    #showTitle(): void {
        setText(this.#title, this.#project.title);
        setTitle(this.#project.title);
    }

    #hear(message: Message): void {
        const isNew = !this.#messages.some(({ formatted }) => formatted === message.formatted);
        if (message.severity !== "print" && isNew && this.#messages.length < MAX_MESSAGES) {
            this.#showMessages([...this.#messages, message]);
        }
    }

    #showMessages(messages: Message[]): void {
        this.#messages = messages;
        this.#code.mark(messages);
        this.#problems.show(messages);
    }
}
