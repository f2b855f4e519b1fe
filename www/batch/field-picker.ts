// The choice of the field that holds each record's answer.
import type { Field } from "../../worker/library/types.ts";
import { byId, fill } from "../ui/dom.ts";

const WHOLE_RECORD = "$";

export class FieldPicker {
  readonly #menu = byId<HTMLSelectElement>("batch-field");
  readonly #confirm = byId("batch-field-confirm");
  #fields: Field[] = [];

  constructor(pick: (path: string) => void) {
    this.#menu.onchange = () => {
      this.#showSample();
      if (this.#confirm.hidden) pick(this.#menu.value);
    };
    this.#confirm.onclick = () => {
      this.#menu.focus();
      this.#confirm.hidden = true;
      pick(this.#menu.value);
    };
  }

  /** Until the user has picked one, the likeliest is only proposed. */
  show(fields: Field[], picked: string | undefined): void {
    const paths = new Set([...fields.map(({ path }) => path), picked ?? WHOLE_RECORD, WHOLE_RECORD]);
    this.#fields = fields;
    fill(
      this.#menu,
      ...[...paths].map((path) => new Option(path === WHOLE_RECORD ? "the whole record" : path, path)),
    );
    this.#menu.value = picked ?? fields[0]?.path ?? WHOLE_RECORD;
    this.#confirm.hidden = picked !== undefined;
    byId("batch-fields").hidden = fields.length === 0 && picked === undefined;
    this.#showSample();
  }

  #showSample(): void {
    const sample = this.#fields.find(({ path }) => path === this.#menu.value)?.sample ?? "";
    byId("batch-sample").textContent = sample;
    byId("batch-sample").hidden = sample === "";
  }
}
