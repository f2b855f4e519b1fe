// Under each box: how it was read, the choice between tools, and the decoded view.
import type { Note, Report, Span } from "../../worker/ts/types.ts";
import { Editor } from "../editor/editor.ts";
import { button, byId, fill, h } from "../ui/dom.ts";
import type { Workspace } from "../work/workspace.ts";

export function isAboutReading({ kind }: Note): boolean {
  return kind === "unwrapped-schema" || kind === "unwrapped-answer";
}

export class Reading {
  readonly #workspace: Workspace;
  readonly #tools = byId<HTMLSelectElement>("tool");
  readonly #decodedSwitch = byId<HTMLInputElement>("show-decoded");
  #decoded: Editor | undefined;
  #part: Report | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#tools.onchange = () => workspace.setOptions({ tool: this.#tools.value || undefined });
    this.#decodedSwitch.onchange = () => this.#showDecoded();
  }

  show(part: Report | undefined): void {
    this.#part = part;
    this.#showNotes(part?.notes ?? []);
    this.#showTools(part);
    this.#showDecoded();
  }

  /** While a check runs. The controls stay, since one of them may have the focus. */
  blank(): void {
    this.#part = undefined;
    this.#showNotes([]);
    this.#decoded?.replace("");
  }

  highlightDecoded(span: Span | undefined): void {
    if (span && this.#decodedSwitch.checked) this.#decoded?.highlight(span);
  }

  #showNotes(notes: Note[]): void {
    for (const side of ["schema", "answer"] as const) {
      const rows = notes
        .filter((note) => isAboutReading(note) && note.about === side)
        .map(({ message, span }) => {
          const show =
            span && button("Select it", () => this.#part && this.#workspace[side].show(span), "link");
          return h("li", {}, `${message} `, show);
        });
      const isLiteral = this.#workspace.options.unwrap === false;
      fill(byId(`${side}-reading`), ...rows, isLiteral && h("li", {}, "Read as it stands."));
    }
  }

  #showTools(part: Report | undefined): void {
    const { tool: chosen = "" } = this.#workspace.options;
    const { tools = [], tool: used } = part ?? {};
    const automatic = chosen ? "automatic" : used ? `${used} (automatic)` : "Choose…";
    byId("tool-choice").hidden = tools.length === 0;
    fill(this.#tools, new Option(automatic, ""), ...tools.map((tool) => new Option(tool, tool)));
    this.#tools.value = chosen;
  }

  #showDecoded(): void {
    const { decoded, violations = [] } = this.#part ?? {};
    const frame = byId("decoded-editor");
    byId("decoded-choice").hidden = decoded === undefined;
    frame.hidden = decoded === undefined || !this.#decodedSwitch.checked;
    if (frame.hidden) return;
    this.#decoded ??= new Editor(frame, { name: "Decoded text", keepsCarriageReturns: true });
    this.#decoded.replace(decoded ?? "");
    this.#decoded.mark(
      violations.flatMap(({ decodedSpan: span, message }) => (span ? [{ span, message }] : [])),
    );
  }
}
