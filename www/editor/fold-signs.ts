// A folded block says how many underlines it hides.
import { foldedRanges, foldState } from "@codemirror/language";
import type { EditorState, Range } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { numeral } from "../../worker/wording/words.ts";
import { h, symbol } from "../ui/dom.ts";
import { type Mark, underlines } from "./marks.ts";

class Sign extends WidgetType {
  readonly #marks: Mark[];

  constructor(marks: Mark[]) {
    super();
    this.#marks = marks;
  }

  override toDOM(): HTMLElement {
    const tone = this.#marks.every(({ isWarning }) => isWarning) ? "warning" : "bad";
    const properties = { className: `fold-sign ${tone}`, title: this.#marks[0]?.message ?? "" };
    return h("span", properties, symbol(tone), `${numeral(this.#marks.length)} inside`);
  }
}

export const foldSigns = EditorView.decorations.compute([foldState, underlines], (state) => {
  const signs: Range<Decoration>[] = [];
  foldedRanges(state).between(0, state.doc.length, (from, to) => {
    const marks = marksWithin(state, from, to);
    if (marks.length > 0) signs.push(Decoration.widget({ widget: new Sign(marks), side: 1 }).range(to));
  });
  return Decoration.set(signs, true);
});

function marksWithin(state: EditorState, from: number, to: number): Mark[] {
  // A set, since a long array or object is underlined at both of its brackets.
  const marks = new Set<Mark>();
  state.field(underlines).between(from, to, (start, end, { spec }) => {
    if (from <= start && end <= to) marks.add(spec.mark);
  });
  return [...marks];
}
