// One simulation: its article, code and steps on one side, its pictures and panel on the other.
import type { Message } from "../core/core.ts";
import { button, element, icon, setText } from "../panel/dom.ts";
import { notify } from "../panel/notice.ts";
import { Player } from "../player/player.ts";
import { forPlayground } from "./advice.ts";
import { Code } from "./code.ts";
import { type UiState, type Tab, TABS } from "./ui_state.ts";
import { askForSimulationName } from "./dialogs.ts";
import { decodeText } from "./folder.ts";
import { showHistory } from "./history.ts";
import { article } from "./markdown.ts";
import { barButton, brand, setTitle, type View } from "./page.ts";
import { Problems } from "./problems.ts";
import type { Project } from "./project.ts";
import { download, share } from "./share.ts";
import { Steps, type StepsHost } from "./steps.ts";

/** Long enough that half-typed words are seldom run. */
const RELOAD_MILLISECONDS: number = 500;
/** How often the interface's state is saved with a saved simulation. The tab's own copy, for a reload, is taken as it closes. */
const UI_STATE_MILLISECONDS: number = 1000;
const MAX_MESSAGES: number = 100;
const NO_ARTICLE: string = "This simulation has no article. To give it one, add a file named `README.md` under Code.";
const SAVED: string = "Saved in this browser";

export class Workspace implements View {
    readonly root: HTMLElement = element("div", { class: "workspace" });
    readonly #project: Project;
    readonly #player: Player;
    readonly #code: Code;
    readonly #steps: Steps;
    readonly #problems: Problems;
    readonly #about: HTMLElement = element("section", { class: "about", tabindex: 0 });
    readonly #title: HTMLElement = element("span");
    readonly #status: HTMLElement = element("span", { class: "status", role: "status" });
    readonly #tabs: Map<Tab, HTMLElement> = new Map();
    readonly #closing: AbortController = new AbortController();
    readonly #uiStateTimer: number = window.setInterval(() => this.#saveUiState(), UI_STATE_MILLISECONDS);
    #id?: string;
    #messages: Message[] = [];
    #reload?: number;
    #restartsWhenLoaded: boolean = false;

    /** `origin` says where it came from, until it is saved. */
    constructor(project: Project, origin: string, host: StepsHost) {
        const live = element("div", { class: "live" });
        const run = (): void => this.#runFromStart();
        const goTo = (message: Message): void => {
            this.#select("code");
            this.#code.goTo(message);
        };
        this.#project = project;
        this.#player = new Player(host.module, {
            keysFrom: live,
            onMessage: (message) => this.#hear(forPlayground(message)),
            onLoad: () => this.#showMessages([]),
            onStart: (name) => this.#started(name),
        });
        this.#code = new Code(project, host.module, run);
        this.#steps = new Steps(project, host, run);
        this.#problems = new Problems(goTo, () => void this.#code.updateSkeletons());
        for (const [tab, label] of Object.entries(TABS) as [Tab, string][]) {
            this.#tabs.set(tab, button(label, () => this.#select(tab)));
        }
        const tabs = element("div", { class: "tabs", role: "group", "aria-label": "Views" }, ...this.#tabs.values());
        const side = [tabs, this.#about, this.#code.root, this.#steps.root, this.#problems.root];
        live.append(this.#player.canvasArea.root, this.#player.panel.root);
        this.root.append(this.#bar(), element("main", {}, ...side, live));
        setText(this.#status, origin);
        this.#showSaving();
        this.#select(project.uiState.tab);
        this.#listen();
        if (project.uiState.screen) {
            this.#player.restore(project.uiState.screen);
        }
        this.#load();
    }

    uiState(): UiState {
        const tab = this.root.dataset.tab as Tab;
        return { tab, file: this.#code.file, draft: this.#steps.draft, screen: this.#player.screen };
    }

    mayClose(): boolean {
        return !this.#project.problem || confirm("Your changes could not be saved. Leave, and lose them?");
    }

    close(): void {
        this.#saveUiState();
        clearInterval(this.#uiStateTimer);
        clearTimeout(this.#reload);
        this.#closing.abort();
        this.#player.close();
        this.#code.close();
    }

    #bar(): HTMLElement {
        const project = this.#project;
        const rename = button("", () => askForSimulationName(project.name, (name) => void project.rename(name)));
        rename.title = "Rename this simulation";
        rename.append(this.#title, icon("pencil"));
        return element(
            "header",
            { class: "bar" },
            brand(),
            element("div", {}, element("h1", {}, rename), this.#status),
            barButton("history", "History", () => showHistory(project)),
            barButton("share", "Share", () => void share(project.files, this.#player.screen)),
            barButton("download", "Download", () => download(project, this.#player.screen)),
        );
    }

    #listen(): void {
        const project = this.#project;
        const options = { signal: this.#closing.signal };
        const changed = (): void => {
            this.#restartsWhenLoaded = false;
            this.#showArticle();
            clearTimeout(this.#reload);
            this.#reload = window.setTimeout(() => this.#load(), RELOAD_MILLISECONDS);
        };
        project.addEventListener("change", changed, options);
        project.addEventListener("save", () => this.#showSaving(), options);
        window.addEventListener("beforeunload", (event) => project.isSaved || event.preventDefault(), options);
    }

    #saveUiState(): void {
        const uiState = this.uiState();
        if (JSON.stringify(uiState) !== JSON.stringify(this.#project.uiState)) {
            this.#project.setUiState(uiState);
        }
    }

    #showSaving(): void {
        const { id, name, problem } = this.#project;
        if (problem || id) {
            setText(this.#status, problem ? `Not saved (${problem}). Download it to keep it.` : SAVED);
        }
        this.#status.classList.toggle("wrong", problem !== "");
        if (id !== this.#id) {
            history.replaceState(history.state, "", `#/saved/${id}`);
            if (this.#id) {
                notify(`Another tab has changed that simulation, so this one is now “${name}”.`);
            }
            this.#id = id;
        }
        this.#showTitle();
    }

    #showTitle(): void {
        setText(this.#title, this.#project.name);
        setTitle(this.#project.name);
    }

    #select(tab: Tab): void {
        this.root.dataset.tab = tab;
        this.#tabs.forEach((control, name) => (control.ariaPressed = String(name === tab)));
        this.#showArticle();
    }

    #showArticle(): void {
        const readme = this.#project.files.get("README.md");
        if (this.root.dataset.tab === "about") {
            this.#about.replaceChildren(article(readme ? decodeText(readme) : NO_ARTICLE));
        }
    }

    #load(): void {
        this.#showMessages([]);
        this.#player.load({ files: this.#project.files });
        void this.#steps.refresh();
    }

    #runFromStart(): void {
        clearTimeout(this.#reload);
        this.#restartsWhenLoaded = true;
        this.#load();
    }

    #started(name: string): void {
        this.#project.setTitle(name);
        this.#showTitle();
        if (this.#restartsWhenLoaded) {
            this.#restartsWhenLoaded = false;
            this.#player.send("act restart");
            this.#player.send("resume");
        }
    }

    #hear(message: Message): void {
        const isNew = !this.#messages.some(({ formatted }) => formatted === message.formatted);
        if (message.severity === "error" && this.#restartsWhenLoaded) {
            this.#restartsWhenLoaded = false;
            notify("It cannot run from the start until its errors are mended.", true);
        }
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
