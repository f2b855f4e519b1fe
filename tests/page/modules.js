// The parts of the page that need no DOM, loaded into Node, and stand-ins for what a tab gives them.
import { build } from "esbuild";
import { root } from "../../scripts/run.js";

const contents = ["workspace", "tab-store", "link", "examples"]
  .map((name) => `export * from "./www/work/${name}.ts";`)
  .join("\n");
const { outputFiles } = await build({
  stdin: { contents, resolveDir: root },
  bundle: true,
  format: "esm",
  write: false,
});

export const page = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

/** Gives this process a new tab's session storage, which holds `room` characters, and history entry. */
export function openTab({ room = Infinity, session = {}, state = null } = {}) {
  const storage = {
    getItem: (key) => items[key] ?? null,
    removeItem: (key) => delete items[key],
    setItem(key, value) {
      if (Object.values({ ...items, [key]: value }).join("").length > room)
        throw new Error("The storage is full.");
      items[key] = value;
    },
  };
  const items = Object.assign(Object.create(storage), session);
  globalThis.sessionStorage = items;
  globalThis.history = {
    state,
    replaceState(next) {
      this.state = next;
    },
  };
}

export class PlainBox {
  constructor(text) {
    this.text = text;
  }
  holds = (text) => text === this.text;
  replace = (text) => Object.assign(this, { text });
  restore = this.replace;
}
