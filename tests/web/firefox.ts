// Firefox with WebGPU on the driver that Orrery uses, worked through geckodriver (https://www.w3.org/TR/webdriver2/).
// Playwright drives only a patched Firefox of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram, type ScriptablePage, WASM } from "../../bench/harness/chromium.ts";
import { driverEnvironment } from "../../bench/harness/orrery.ts";
import { ROOT } from "../support/places.ts";

/** Where `make firefox` puts it, else on the PATH. */
const find = (name: string): string | undefined =>
    [join(ROOT, "build-firefox/bin", name)].find(existsSync) ?? findProgram(name);

const DRIVER: string | undefined = find("geckodriver");
const PROGRAM: string | undefined = find("firefox");

/** Why nothing can run in Firefox here, or undefined. */
export const LACK: string | undefined = [
    !(DRIVER && PROGRAM) && "Firefox or geckodriver is missing; `make firefox` installs them",
    !existsSync(WASM) && "the browser build is missing; `make web` says what to install",
].find((reason) => reason !== false);

/** Only a run that has gone wrong takes this long. */
const PATIENCE_MILLISECONDS: number = 280_000;

const CAPABILITIES = {
    "moz:firefoxOptions": {
        binary: PROGRAM,
        args: ["-headless"],
        prefs: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true, "network.dns.disabled": true },
    },
    timeouts: { script: PATIENCE_MILLISECONDS, implicit: PATIENCE_MILLISECONDS },
};

async function request<Value>(method: string, address: string, body?: object): Promise<Value> {
    const headers = { "content-type": "application/json" };
    const response = await fetch(address, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) {
        throw new Error(value.message);
    }
    return value;
}

function addressOf(driver: ChildProcess): Promise<string> {
    return new Promise((resolve, reject) => {
        let output = "";
        driver.on("error", reject).on("exit", () => reject(new Error(`geckodriver ended: ${output}`)));
        driver.stdout?.on("data", (piece) => {
            const place = /Listening on (\S+)\s/.exec((output += piece))?.[1];
            void (place && resolve(`http://${place}`));
        });
    });
}

export class Firefox implements ScriptablePage {
    readonly #driver: ChildProcess;
    readonly #session: string;

    private constructor(driver: ChildProcess, session: string) {
        this.#driver = driver;
        this.#session = session;
    }

    static async launch(): Promise<Firefox> {
        const driver = spawn(DRIVER ?? "", ["--port=0", "--websocket-port=0"], {
            env: { ...process.env, ...driverEnvironment() },
            stdio: ["ignore", "pipe", "ignore"],
        });
        try {
            const sessions = `${await addressOf(driver)}/session`;
            const wanted = { capabilities: { alwaysMatch: CAPABILITIES } };
            const { sessionId } = await request<{ sessionId: string }>("POST", sessions, wanted);
            return new Firefox(driver, `${sessions}/${sessionId}`);
        } catch (error) {
            driver.kill();
            throw error;
        }
    }

    /** Any command of the session, such as "refresh". */
    post<Value>(command: string, body: object = {}): Promise<Value> {
        return request("POST", `${this.#session}/${command}`, body);
    }

    goto(url: string): Promise<unknown> {
        return this.post("url", { url });
    }

    evaluate<Argument, Value>(work: (argument: Argument) => Value, argument?: Argument): Promise<Awaited<Value>> {
        return this.post("execute/sync", { script: `return (${work})(arguments[0]);`, args: [argument] });
    }

    addScriptTag({ content }: { content: string }): Promise<unknown> {
        const add = (text: string): void => document.head.append(Object.assign(document.createElement("script"), { text }));
        return this.evaluate(add, content);
    }

    /** Waits for the element, and returns the start of commands for it. */
    async find(xpath: string): Promise<string> {
        const reference = await this.post<object>("element", { using: "xpath", value: xpath });
        return `element/${Object.values(reference)[0]}`;
    }

    /** A PNG of what `find` has found. */
    async screenshot(element: string): Promise<Buffer> {
        return Buffer.from(await request<string>("GET", `${this.#session}/${element}/screenshot`), "base64");
    }

    async close(): Promise<void> {
        await request("DELETE", this.#session).finally(() => this.#driver.kill());
    }
}
