// The user's work, its undo history, and what is set aside. It uses no DOM, so that tests can drive it in Node.
//
// One rule holds: whatever the user entered is on screen or set aside, unless they discarded it. To discard is to
// press Discard, to edit a text by hand, or to set an option by its own control. Everything else, undo and redo
// included, changes the work through `#put`, which first sets aside what would be lost.
import type { Side } from "../../worker/library/types.ts";
import type { Editor } from "../editor/editor.ts";
import { DroppedPicks } from "./dropped-picks.ts";
import { EXAMPLES } from "./examples.ts";
import {
  isBox,
  type Place,
  settingAt,
  settingsPortion,
  type Values,
  valuesOf,
  withSetting,
} from "./places.ts";
import { type Entry, SetAside } from "./set-aside.ts";
import { type Step, Steps } from "./steps.ts";
import { isWhole, type Portion, type ProviderChoice, type Settings, SIDES, type Work } from "./work.ts";

/** What holds one of the two texts. It reports an edit by hand to `Workspace.edited`, and no other change. */
export interface Box {
  readonly text: string;
  holds(text: string): boolean;
  /** Shows another text, from its start. */
  replace(text: string): void;
  /** Shows an earlier or later state of this text, with the caret where the two differ. */
  restore(text: string): void;
}

export interface EditByHand {
  /** The text before it. An editor's own form of that is cheap to keep, since it shares what did not change. */
  before: { toString(): string };
  /** A whole new text, and not a change to the old one. */
  isNewText: boolean;
  /** It goes on from the last edit, as the next letter of a word does, so one undo takes back both. */
  continues: boolean;
}

/** All that outlasts a reload. */
export interface Kept {
  work: Work;
  setAside: readonly Entry[];
  droppedPicks: readonly string[];
}

type Listener = (changed: Side | "options", isNewText: boolean) => void;

/** Where a replacement comes from. */
interface Origin {
  /** It ends the sentence "Set aside: your answer from before …". */
  by?: string;
  /** The new text can be opened again, as a batch's row can, so it need not be set aside when it is replaced. */
  isRepeatable?: boolean;
}

export class Workspace<TextBox extends Box = Editor> {
  readonly schema: TextBox;
  readonly answer: TextBox;
  readonly setAside: SetAside;
  readonly droppedPicks: DroppedPicks;
  #options: Settings;
  readonly #done = new Steps();
  readonly #undone = new Steps();
  /**
   * Each box's text from before its typing was undone. Redo brings that back, so it is set aside only once redo no
   * longer can: after a reload or a replacement. Otherwise each undone typo would be offered back.
   */
  readonly #beforeUndo = new Map<Side, string>();
  /** What is being typed into a dialog. */
  #draft: Portion | undefined;
  readonly #repeatable = new Map<Side, string>();
  readonly #listeners: Listener[] = [];
  readonly #replaceListeners: ((incoming: Portion) => void)[] = [];
  readonly #quietListeners: (() => void)[] = [];

  constructor({ work, setAside, droppedPicks }: Kept, boxFor: (side: Side, text: string) => TextBox) {
    this.schema = boxFor("schema", work.schema);
    this.answer = boxFor("answer", work.answer);
    this.#options = work.options;
    this.setAside = new SetAside(setAside);
    this.droppedPicks = new DroppedPicks(droppedPicks);
    this.setAside.addEventListener("change", () => this.#emitQuietly());
  }

  get work(): Work {
    return { schema: this.schema.text, answer: this.answer.text, options: this.#options };
  }

  get options(): Settings {
    return this.#options;
  }

  /** A reload ends the undo history and closes dialogs, so what only they hold counts as set aside. */
  get kept(): Kept {
    const setAside = [...this.setAside.entries, ...SIDES.flatMap((side) => this.#undoneTyping(side))];
    if (this.#draft) setAside.push(this.#draft);
    return { work: this.work, setAside, droppedPicks: this.droppedPicks.names };
  }

  /** Whether closing the tab would lose anything. */
  get hasOwnWork(): boolean {
    const nothing = valuesOf({ schema: "", answer: "", options: {} }, this.#options);
    return this.kept.setAside.length > 0 || this.#wouldLose(nothing);
  }

  holdsExample(side: Side): boolean {
    return isExample(side, this[side].text);
  }

  onChange(listener: Listener): void {
    this.#listeners.push(listener);
  }

  onReplace(listener: (incoming: Portion) => void): void {
    this.#replaceListeners.push(listener);
  }

  /** For a change to what is kept that needs no new check, such as to what is set aside. */
  onQuietChange(listener: () => void): void {
    this.#quietListeners.push(listener);
  }

  edited(side: Side, { before, isNewText, continues }: EditByHand): void {
    const { latest } = this.#done;
    const isSameStep =
      continues && latest?.isByHand && latest.values.has(side) && !this.#beforeUndo.has(side);
    if (!isSameStep) this.#done.add({ values: new Map([[side, before]]), isByHand: true });
    this.#undone.forget([side]);
    this.#beforeUndo.delete(side);
    this.#forgetWhatIsBack();
    this.#emit(side, isNewText);
  }

  /** For a checkbox or a menu. It makes no undo step, since the control can be set back. */
  setOptions(options: Settings): void {
    this.#options = { ...this.#options, ...options };
    this.#emit("options", false);
  }

  /** A choice in the Providers tab is kept and shared, but makes no undo step and does not bear on the answer's check. */
  setProviderChoice(choice: ProviderChoice): void {
    this.#options = { ...this.#options, ...choice };
    this.#emitQuietly();
  }

  setDraft(draft: Portion | undefined): void {
    this.#draft = draft;
    this.#emitQuietly();
  }

  /** One step that Ctrl+Z takes back. */
  replace(incoming: Portion, { by, isRepeatable }: Origin = {}): void {
    // A link must show what its sender saw.
    if (isWhole(incoming)) this.droppedPicks.clear();
    this.#replace(incoming, (lost) => this.setAside.add({ ...lost, by }));
    for (const side of SIDES) {
      if (isRepeatable && incoming[side] !== undefined) this.#repeatable.set(side, this[side].text);
    }
  }

  /** Restores only what was set aside, so later changes to the rest stay. */
  bringBack(entry: Entry): void {
    this.setAside.remove((other) => other === entry);
    this.#replace(entry, (lost) => this.setAside.addAsOldest(lost));
  }

  swap(): void {
    this.replace({ schema: this.answer.text, answer: this.schema.text });
  }

  /** `focused` is the box that the user is in, if any. */
  undo(focused?: Side): void {
    const step = this.#done.take(focused);
    if (!step) return;
    for (const side of SIDES) {
      const isFirstOfRun = step.isByHand && step.values.has(side) && !this.#beforeUndo.has(side);
      if (isFirstOfRun) this.#beforeUndo.set(side, this[side].text);
    }
    this.#undone.add(this.#apply(step, "Undo"));
  }

  redo(focused?: Side): void {
    const step = this.#undone.take(focused);
    if (step) this.#done.add(this.#apply(step, "Redo"));
  }

  #replace(incoming: Portion, setAside: (lost: Portion) => void): void {
    const before = this.#put(valuesOf(incoming, this.#options), setAside);
    if (before.size > 0) this.#done.add({ values: before, isByHand: false });
    this.#undone.forget(before.keys());
    for (const listener of this.#replaceListeners) listener(incoming);
  }

  /** Gives the step that leads back. */
  #apply({ values, isByHand }: Step, by: string): Step {
    const before = isByHand
      ? this.#write(values, "restore")
      : this.#put(values, (lost) => this.setAside.add({ ...lost, by }));
    return { values: before, isByHand };
  }

  /** Sets aside what the values would displace, and writes them. Gives the old values of the places that changed. */
  #put(values: Values, setAside: (lost: Portion) => void): Values {
    const sides = SIDES.filter((side) => values.has(side));
    for (const side of sides) {
      this.setAside.add(...this.#undoneTyping(side));
      this.#beforeUndo.delete(side);
    }
    if (this.#wouldLose(values)) {
      // All the places go together, so that an answer comes back with its schema.
      const texts = Object.fromEntries(sides.map((side) => [side, this[side].text]));
      setAside({ ...texts, ...settingsPortion(this.#options, [...values.keys()]) });
    }
    for (const side of sides) this.#repeatable.delete(side);
    return this.#write(values, "replace");
  }

  #write(values: Values, how: "replace" | "restore"): Values {
    const before: Values = new Map();
    for (const [place, value] of values) {
      if (isBox(place)) {
        const text = String(value);
        if (this[place].holds(text)) continue;
        before.set(place, this[place].text);
        this[place][how](text);
      } else if (!this.#holds(place, value)) {
        before.set(place, settingAt(this.#options, place));
        this.#options = withSetting(this.#options, place, value);
      }
    }
    this.#forgetWhatIsBack();
    for (const side of SIDES) if (before.has(side)) this.#emit(side, how === "replace");
    if (![...before.keys()].every(isBox)) this.#emit("options", false);
    return before;
  }

  #wouldLose(incoming: Values): boolean {
    return [...incoming].some(([place, value]) => {
      if (!isBox(place)) return !this.#holds(place, value) && !this.#holds(place, undefined);
      // A text that comes back in either box, as in a swap, is not lost.
      const comesBack = SIDES.some((side) => incoming.get(side) === this[place].text);
      return !comesBack && this.#isOwn(place, this[place].text);
    });
  }

  /** Whether the text is the user's own: not empty, and not to be had again from an example or a batch. */
  #isOwn(side: Side, text: string): boolean {
    return /\S/.test(text) && !isExample(side, text) && text !== this.#repeatable.get(side);
  }

  #undoneTyping(side: Side): Entry[] {
    const text = this.#beforeUndo.get(side);
    return text !== undefined && this.#isOwn(side, text) ? [{ [side]: text, by: "Undo" }] : [];
  }

  #holds(place: Place, value: unknown): boolean {
    return isBox(place) ? this[place].holds(String(value)) : settingAt(this.#options, place) === value;
  }

  #forgetWhatIsBack(): void {
    for (const [side, text] of this.#beforeUndo) if (this[side].holds(text)) this.#beforeUndo.delete(side);
    this.setAside.remove((entry) =>
      [...valuesOf(entry, this.#options)].every(([place, value]) => this.#holds(place, value)),
    );
  }

  #emit(changed: Side | "options", isNewText: boolean): void {
    for (const listener of this.#listeners) listener(changed, isNewText);
  }

  #emitQuietly(): void {
    for (const listener of this.#quietListeners) listener();
  }
}

function isExample(side: Side, text: string): boolean {
  return EXAMPLES.some(({ work }) => work[side] === text);
}
