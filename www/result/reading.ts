// Under each box: how it was read, and the choice between its schemas.
import type { Note, Report } from "../../worker/library/types.ts";
import { button, byId, fill, h } from "../ui/dom.ts";
import { SIDES } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import type { RowActions } from "./rows.ts";

export function isAboutReading({ severity }: Note): boolean {
  return severity === "info";
}

export class Reading {
  readonly #workspace: Workspace;
  readonly #actions: RowActions;
  readonly #menu = byId<HTMLSelectElement>("tool");
  #tools: string[] = [];

  constructor(workspace: Workspace, actions: RowActions) {
    this.#workspace = workspace;
    this.#actions = actions;
    this.#menu.onchange = () => workspace.setOptions({ tool: this.#menu.value || undefined });
  }

  show(part: Report | undefined): void {
    this.#showNotes(part?.notes ?? []);
    if (part?.status === "stopped") this.#keepTools();
    else this.#showTools(part?.tools ?? [], part?.tool);
  }

  /** While a check runs. The menu stays, since it may have the focus. */
  blank(): void {
    this.#showNotes([]);
  }

  #showNotes(notes: Note[]): void {
    for (const side of SIDES) {
      const rows = notes
        .filter((note) => isAboutReading(note) && note.about === side)
        .map(({ message, span }) =>
          h("li", {}, `${message} `, span && button("Show it", () => this.#actions.show(side, span), "link")),
        );
      const isLiteral = this.#workspace.options.unwrap === false;
      fill(byId(`${side}-reading`), ...rows, isLiteral && h("li", {}, "Read as it stands."));
    }
  }

  /** A check that was stopped names no tools. The old menu stays, since another tool may be quick. */
  #keepTools(): void {
    const { tool: picked } = this.#workspace.options;
    this.#showTools([...new Set([...this.#tools, ...(picked ? [picked] : [])])], picked);
  }

  /** The menu shows the schema in use. A tool call names its own, which overrules the user's choice. */
  #showTools(tools: string[], used: string | undefined): void {
    const { tool: picked } = this.#workspace.options;
    const isPickInUse = picked !== undefined && picked === used;
    let unpicked = "Choose…";
    if (isPickInUse) unpicked = "automatic";
    else if (used) unpicked = `${used} (${picked ? "named by the answer" : "automatic"})`;
    this.#tools = tools;
    byId("tool-choice").hidden = tools.length === 0;
    fill(this.#menu, new Option(unpicked, ""), ...tools.map((tool) => new Option(tool, tool)));
    this.#menu.value = isPickInUse ? picked : "";
  }
}
