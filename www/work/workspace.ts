import { Editor } from "../editor/editor.ts";
import { byId } from "../ui/dom.ts";
import { EXAMPLES } from "./examples.ts";
import type { Settings, Work } from "./work.ts";

export type Side = "schema" | "answer";
type Listener = (changed: Side | "options") => void;

/** A shorter paste into an example is an edit of it. */
const SHORTEST_PASTED_DOCUMENT = 16;

/** The two editors and the options. */
export class Workspace {
  readonly schema: Editor;
  readonly answer: Editor;
  #options: Settings;
  readonly #listeners: Listener[] = [];

  constructor(work: Work) {
    this.#options = work.options;
    this.schema = this.#editor("schema", work, {
      name: "Schema",
      placeholder: "Paste or drop a JSON Schema, a tool definition or a whole request.",
    });
    this.answer = this.#editor("answer", work, {
      name: "Answer",
      placeholder:
        "Paste or drop the model's answer as you have it: JSON, a response, a stream or a chat reply.",
    });
  }

  get work(): Work {
    return { schema: this.schema.text, answer: this.answer.text, options: this.#options };
  }

  get options(): Settings {
    return this.#options;
  }

  /** In characters. Cheap, unlike `work`. */
  get size(): number {
    return this.schema.length + this.answer.length;
  }

  onChange(listener: Listener): void {
    this.#listeners.push(listener);
  }

  setOptions(options: Settings): void {
    this.#options = { ...this.#options, ...options };
    this.#emit("options");
  }

  load({ schema, answer, options }: Work): void {
    this.schema.replace(schema);
    this.answer.replace(answer);
    if (options === this.#options) return;
    this.#options = options;
    this.#emit("options");
  }

  swap(): void {
    const { schema, answer, options } = this.work;
    this.load({ schema: answer, answer: schema, options });
  }

  #editor(side: Side, work: Work, labels: { name: string; placeholder: string }): Editor {
    const holdsExample = () =>
      EXAMPLES.some(({ work }) => work[side].length === this[side].length && work[side] === this[side].text);
    return new Editor(byId(`${side}-editor`), {
      ...labels,
      text: work[side],
      onEdit: () => this.#emit(side),
      // A newcomer clicks in a box and pastes, without clearing the example first.
      isReplacedBy: (pasted) => pasted.length >= SHORTEST_PASTED_DOCUMENT && holdsExample(),
    });
  }

  #emit(changed: Side | "options"): void {
    for (const listener of this.#listeners) listener(changed);
  }
}
