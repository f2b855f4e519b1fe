// The choice of the field that holds each record's answer, for one file.
import type { BatchSummary, Field } from "../../worker/library/types.ts";
import { button, fill, h } from "../ui/dom.ts";

const WHOLE_RECORD = "$";
/** No `at`: a record is read as a paste would be. */
const AS_FOUND = "";
const NAMES: Record<string, string> = {
  [WHOLE_RECORD]: "the whole record",
  [AS_FOUND]: "each record, or its response",
};

export class FieldPicker {
  /** The field that the user has picked. */
  at: string | undefined;
  readonly element: HTMLElement;
  readonly #menu = h("select", {});
  readonly #confirm: HTMLElement;
  readonly #sample = h("code", { className: "batch-sample", title: "A sample value" });
  /** All that were ever offered, since a field within a list is offered only beside others of that list. */
  readonly #fields = new Map<string, Field>();
  #canBeAsFound = false;

  constructor(label: string, at: string | undefined, onPick: () => void) {
    this.at = at;
    const pick = () => {
      this.at = this.#menu.value || undefined;
      onPick();
    };
    this.#menu.onchange = () => {
      this.#showSample();
      if (this.#confirm.hidden) pick();
    };
    this.#confirm = button("Check this field", () => {
      this.#menu.focus();
      this.#confirm.hidden = true;
      pick();
    });
    const parts = [h("label", {}, `${label} `, this.#menu), this.#confirm, this.#sample];
    this.element = h("div", { className: "batch-fields" }, ...parts);
    this.show({ fields: [] });
  }

  /** A field that the core has guessed is only proposed, until the user confirms it. */
  show({ fields, at: proposed }: Pick<BatchSummary, "fields" | "at">): void {
    for (const field of fields) this.#fields.set(field.path, field);
    if (this.at === undefined) this.#canBeAsFound = proposed === undefined;
    const selected = proposed ?? this.at ?? AS_FOUND;
    const first = this.#canBeAsFound ? [AS_FOUND] : [];
    const paths = new Set([...first, ...this.#fields.keys(), selected, WHOLE_RECORD]);
    fill(this.#menu, ...[...paths].map((path) => new Option(NAMES[path] ?? path, path)));
    this.#menu.value = selected;
    this.#confirm.hidden = proposed === undefined;
    this.#showSample();
  }

  #showSample(): void {
    this.#sample.textContent = this.#fields.get(this.#menu.value)?.sample ?? "";
    this.#sample.hidden = this.#sample.textContent === "";
  }
}
