// The controls that put something into the workspace: files, examples and options.
import { byId, h } from "../ui/dom.ts";
import { acceptDrops, pickFile, readFile } from "../ui/files.ts";
import { listDocuments } from "./documents.ts";
import { EXAMPLES } from "./examples.ts";
import type { SetAside } from "./set-aside.ts";
import { draftNamed } from "./work.ts";
import type { Side, Workspace } from "./workspace.ts";

const JSON_LINES = /\.(jsonl|ndjson)$/i;

export function connectFiles(workspace: Workspace, openBatch: (file: File) => void): void {
  const opener = (side: Side) => (file: File) =>
    side === "answer" && JSON_LINES.test(file.name)
      ? openBatch(file)
      : readFile(file, (text) => workspace[side].replace(text));
  for (const side of ["schema", "answer"] as const) {
    acceptDrops(byId(`${side}-pane`), opener(side));
    byId(`${side}-open`).onclick = () => pickFile(opener(side));
    byId(`${side}-clear`).onclick = () => {
      workspace[side].replace("");
      workspace[side].focus();
    };
  }
  // A drop that misses both panes would make the browser leave the page.
  acceptDrops(document.body, opener("answer"));
  byId("batch-open").onclick = () => pickFile(openBatch);
}

export function connectExamples(setAside: SetAside): void {
  const menu = byId<HTMLSelectElement>("examples");
  menu.append(...EXAMPLES.map(({ name }) => h("option", {}, name)));
  menu.onchange = () => {
    const example = EXAMPLES.find(({ name }) => name === menu.value);
    if (example) setAside.replaceWith(example.work);
    menu.value = "";
  };
}

export function connectOptions(workspace: Workspace): void {
  const formats = byId<HTMLInputElement>("formats");
  const asItStands = byId<HTMLInputElement>("as-it-stands");
  const draft = byId<HTMLSelectElement>("draft");
  formats.onchange = () => workspace.setOptions({ formats: formats.checked || undefined });
  asItStands.onchange = () => workspace.setOptions({ unwrap: asItStands.checked ? false : undefined });
  draft.onchange = () => workspace.setOptions({ draft: draftNamed(draft.value) });
  const render = () => {
    formats.checked = workspace.options.formats === true;
    asItStands.checked = workspace.options.unwrap === false;
    draft.value = workspace.options.draft ?? "";
    listDocuments(workspace);
  };
  workspace.onChange((changed) => changed === "options" && render());
  render();
}
