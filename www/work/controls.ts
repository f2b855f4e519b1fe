// The controls that put something into the workspace: Clear, the examples and the options.
import { byId, h, ignoreDoubleClicks } from "../ui/dom.ts";
import { listDocuments } from "./documents.ts";
import { EXAMPLES } from "./examples.ts";
import { draftNamed, SIDES } from "./work.ts";
import type { Workspace } from "./workspace.ts";

/** Clear, which like Find is hidden while its box is empty. */
export function connectClear(workspace: Workspace): void {
  const render = () => {
    for (const side of SIDES) {
      for (const name of ["find", "clear"]) byId(`${side}-${name}`).hidden = workspace[side].length === 0;
    }
  };
  workspace.onChange(render);
  render();
  for (const side of SIDES) {
    // Clear goes with the text, and Open takes its place under the pointer.
    ignoreDoubleClicks(byId(`${side}-clear`).parentElement as HTMLElement);
    byId(`${side}-clear`).onclick = () => {
      workspace.replace({ [side]: "" }, { by: "Clear" });
      workspace[side].focus();
    };
  }
}

export function connectExamples(workspace: Workspace): void {
  const menu = byId<HTMLSelectElement>("examples");
  menu.append(...EXAMPLES.map(({ name }) => h("option", {}, name)));
  menu.onchange = () => {
    const example = EXAMPLES.find(({ name }) => name === menu.value);
    if (example) workspace.replace(example.work, { by: "the example" });
  };
  // The choice stays while the menu has the focus, so that the arrow keys go on from it.
  menu.onblur = () => {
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
  workspace.onChange((changed) => {
    if (changed === "options") render();
  });
  render();
}
