import type { Side } from "../../worker/library/types.ts";
import { Editor } from "../editor/editor.ts";
import { byId } from "../ui/dom.ts";
import { DroppedPicks } from "./dropped-picks.ts";
import { EXAMPLES } from "./examples.ts";
import { type Entry, SetAside } from "./set-aside.ts";
import {
  areSameSettings,
  documentAt,
  isWhole,
  type Portion,
  type Settings,
  SIDES,
  type Work,
  withDocuments,
} from "./work.ts";

/** `isNewText` tells a whole new text from a change to the old one. */
type Listener = (changed: Side | "options", isNewText: boolean) => void;

/** Where a replacement comes from. */
interface Origin {
  /** It ends the sentence "Set aside: your answer from before …". */
  by?: string;
  /** The new text can be opened again, as a batch's row can, so it need not be set aside when it is replaced. */
  isRepeatable?: boolean;
}

/** A replacement, with what is needed to take it back and to make it again. */
interface Step {
  incoming: Portion;
  origin: Origin;
  /** The editors whose history it is in. */
  sides: Side[];
  optionsBefore: Settings | undefined;
}

/** The two editors and the options. Whatever takes the place of any of them goes through `replace`. */
export class Workspace {
  readonly schema: Editor;
  readonly answer: Editor;
  readonly setAside: SetAside;
  readonly droppedPicks: DroppedPicks;
  #options: Settings;
  readonly #listeners: Listener[] = [];
  readonly #replaceListeners: ((incoming: Portion) => void)[] = [];
  /** The replacements since the last edit by hand. Before that, each editor has its own history. */
  #done: Step[] = [];
  #undone: Step[] = [];
  #isStepping = false;
  #lastEdited: Side = "answer";
  readonly #repeatable: Partial<Record<Side, string>> = {};

  constructor(work: Work, setAside: Entry[], droppedPicks: readonly string[]) {
    this.#options = work.options;
    this.setAside = new SetAside(setAside);
    this.droppedPicks = new DroppedPicks(droppedPicks);
    this.schema = this.#editor("schema", work, {
      name: "Schema",
      placeholder: "Paste or drop a JSON Schema, a tool definition, a whole request or an OpenAPI document.",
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

  /** Whether closing the tab would lose anything. */
  get hasOwnWork(): boolean {
    return this.setAside.entries.length > 0 || this.#wouldLose({ schema: "", answer: "", options: {} });
  }

  onChange(listener: Listener): void {
    this.#listeners.push(listener);
  }

  onReplace(listener: (incoming: Portion) => void): void {
    this.#replaceListeners.push(listener);
  }

  /** For a checkbox or a menu. It makes no undo step, since the control can be set back. */
  setOptions(options: Settings): void {
    this.#putOptions({ ...this.#options, ...options });
  }

  /** One step that Ctrl+Z takes back. What it would lose is set aside, and outlasts edits and reloads. */
  replace(incoming: Portion, origin: Origin = {}): void {
    this.#undone = [];
    // A link must show what its sender saw.
    if (isWhole(incoming)) this.droppedPicks.clear();
    this.#replace(incoming, origin);
  }

  /** Restores only what was set aside, so later changes to the rest stay. */
  bringBack(entry: Entry): void {
    const outgoing = this.#wouldLose(entry) ? this.#counterpartOf(entry) : undefined;
    this.#undone = [];
    this.#put(entry, {});
    this.setAside.remove((other) => other === entry);
    if (outgoing) this.setAside.addAsOldest(outgoing);
  }

  swap(): void {
    this.replace({ schema: this.answer.text, answer: this.schema.text });
  }

  /** `focused` is the editor that the user is in, if any. */
  undo(focused?: Side): void {
    const step = takeLatest(this.#done, focused);
    if (!step) {
      this[focused ?? this.#lastEdited].undo();
      return;
    }
    this.#undone.push(step);
    this.#asStep(() => {
      for (const side of step.sides) this[side].undo();
      if (step.optionsBefore) this.#putOptions(step.optionsBefore);
    });
  }

  redo(focused?: Side): void {
    const step = takeLatest(this.#undone, focused);
    if (step) this.#replace(step.incoming, step.origin);
    else this[focused ?? this.#lastEdited].redo();
  }

  #replace(incoming: Portion, origin: Origin): void {
    const outgoing = this.#wouldLose(incoming) ? this.#counterpartOf(incoming) : undefined;
    this.#put(incoming, origin);
    if (outgoing && !this.#holds(outgoing)) this.setAside.add({ ...outgoing, by: origin.by });
  }

  #put(incoming: Portion, origin: Origin): void {
    const before = this.#options;
    let options = incoming.options ?? before;
    if (incoming.documents) options = withDocuments(options, incoming.documents);
    const changesOptions = !areSameSettings(options, before);
    const sides: Side[] = [];
    this.#asStep(() => {
      for (const side of SIDES) {
        const text = incoming[side];
        if (text === undefined) continue;
        if (!this[side].holds(text)) sides.push(side);
        this[side].replace(text);
        this.#repeatable[side] = origin.isRepeatable ? this[side].text : undefined;
      }
      if (changesOptions) this.#putOptions(options);
    });
    if (sides.length > 0 || changesOptions) {
      this.#done.push({ incoming, origin, sides, optionsBefore: changesOptions ? before : undefined });
    }
    for (const listener of this.#replaceListeners) listener(incoming);
  }

  #asStep(change: () => void): void {
    this.#isStepping = true;
    try {
      change();
    } finally {
      this.#isStepping = false;
    }
    this.#forgetWhatIsBack();
  }

  #putOptions(options: Settings): void {
    this.#options = options;
    this.#emit("options", false);
  }

  /** What is here now in the places that the portion names. */
  #counterpartOf({ schema, answer, options, documents }: Portion): Portion {
    const addresses = Object.keys(documents ?? {});
    return {
      schema: schema === undefined ? undefined : this.schema.text,
      answer: answer === undefined ? undefined : this.answer.text,
      options: options && this.#options,
      documents:
        documents && Object.fromEntries(addresses.map((address) => [address, this.#document(address)])),
    };
  }

  #wouldLose(incoming: Portion): boolean {
    const losesText = (side: Side) => {
      if (incoming[side] === undefined || this.#holdsExample(side)) return false;
      // A text is not lost if it is empty, comes back in either box, or can be had again.
      const harmless = ["", incoming.schema, incoming.answer, this.#repeatable[side]];
      return !harmless.some((text) => text !== undefined && this[side].holds(text));
    };
    const losesOptions =
      incoming.options !== undefined &&
      ![incoming.options, {}].some((options) => areSameSettings(options, this.#options));
    const losesDocument = Object.entries(incoming.documents ?? {}).some(
      ([address, text]) => ![text, ""].includes(this.#document(address)),
    );
    return SIDES.some(losesText) || losesOptions || losesDocument;
  }

  #holds({ schema, answer, options, documents = {} }: Portion): boolean {
    return (
      (schema === undefined || this.schema.holds(schema)) &&
      (answer === undefined || this.answer.holds(answer)) &&
      (options === undefined || areSameSettings(options, this.#options)) &&
      Object.entries(documents).every(([address, text]) => this.#document(address) === text)
    );
  }

  #holdsExample(side: Side): boolean {
    return EXAMPLES.some(({ work }) => this[side].holds(work[side]));
  }

  #document(address: string): string {
    return documentAt(this.#options.documents, address) ?? "";
  }

  #forgetWhatIsBack(): void {
    this.setAside.remove((entry) => this.#holds(entry));
  }

  #editor(side: Side, work: Work, labels: { name: string; placeholder: string }): Editor {
    return new Editor(byId(`${side}-editor`), {
      ...labels,
      text: work[side],
      onEdit: (isNewText) => {
        this.#lastEdited = side;
        if (!this.#isStepping) {
          this.#done = [];
          this.#undone = [];
          this.#forgetWhatIsBack();
        }
        this.#emit(side, isNewText);
      },
      // A newcomer clicks in a box and pastes, without clearing the example first.
      takePaste: (pasted) => {
        const { start, end } = this[side].selection;
        if (start < end || !this.#holdsExample(side)) return false;
        this.replace({ [side]: pasted });
        return true;
      },
    });
  }

  #emit(changed: Side | "options", isNewText: boolean): void {
    for (const listener of this.#listeners) listener(changed, isNewText);
  }
}

/** Ctrl+Z inside an editor must not undo a step that changed only the other editor. */
function takeLatest(steps: Step[], focused: Side | undefined): Step | undefined {
  const sides = steps.at(-1)?.sides ?? [];
  const isElsewhere = focused !== undefined && sides.length > 0 && !sides.includes(focused);
  return isElsewhere ? undefined : steps.pop();
}
