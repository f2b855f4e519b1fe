// The line that offers back what was set aside, and the list of all of it.
import { listed, numeral } from "../../worker/wording/words.ts";
import { openDialog } from "../ui/dialog.ts";
import { button, byId, h } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import type { Entry } from "./set-aside.ts";
import { OPTION_NAMES } from "./work.ts";
import type { Workspace } from "./workspace.ts";

const PREVIEWED_CHARACTERS = 160;

export function connectSetAside(workspace: Workspace): void {
  const { setAside } = workspace;

  const bringBack = (entries: readonly Entry[]) => {
    for (const entry of entries) {
      workspace.bringBack(entry);
      workspace[entry.answer === undefined ? "schema" : "answer"].focus();
    }
  };
  const discard = (entries: readonly Entry[]) => {
    setAside.remove((entry) => entries.includes(entry));
    const undo = button("Undo", () => setAside.add(...entries), "link");
    notify("Discarded.", undo);
    undo.focus();
  };
  const showAll = () => {
    const row = (entry: Entry) => {
      const take = () => {
        dialog.close();
        bringBack([entry]);
      };
      const description = h(
        "div",
        {},
        h("p", {}, `Your ${describe(entry)}`),
        h("code", {}, previewOf(entry)),
      );
      return h("li", {}, description, button("Bring it back", take));
    };
    const list = h("ul", { className: "set-aside-list" }, ...setAside.entries.toReversed().map(row));
    const discardAll = { label: "Discard all", run: () => discard(setAside.entries), isDestructive: true };
    const dialog = openDialog("Set aside", [list], discardAll);
  };
  const render = () => {
    const { entries } = setAside;
    const latest = entries.at(-1);
    byId("set-aside").hidden = !latest;
    byId("set-aside-text").textContent = latest ? `Set aside: your ${describe(latest)}.` : "";
    byId("set-aside-all").hidden = entries.length < 2;
    byId("set-aside-all").textContent = `Show all ${numeral(entries.length)}`;
  };

  byId("bring-back").onclick = () => bringBack(setAside.entries.slice(-1));
  byId("discard").onclick = () => discard(setAside.entries.slice(-1));
  byId("set-aside-all").onclick = showAll;
  setAside.addEventListener("change", render);
  render();
}

function describe({ schema, answer, options = {}, documents, by }: Entry): string {
  const names = [
    schema && "schema",
    answer && "answer",
    options.documents && "documents",
    OPTION_NAMES.some((name) => options[name] !== undefined) && "options",
    ...Object.keys(documents ?? {}).map((address) => `document for ${address}`),
  ].filter((name): name is string => Boolean(name));
  return (listed(names) || "work") + (by ? ` from before ${by}` : "");
}

function previewOf({ schema, answer, options, documents }: Entry): string {
  const text = answer || schema || Object.values(documents ?? {})[0] || JSON.stringify(options ?? {});
  return text.slice(0, PREVIEWED_CHARACTERS).toWellFormed();
}
