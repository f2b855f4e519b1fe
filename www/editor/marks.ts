// The underlines of a report, and the highlight on the place that was last shown.
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Offsets in an editor's text. A report's `Span` is one too. */
export interface TextRange {
  start: number;
  end: number;
}

export interface Mark {
  span: TextRange;
  message: string;
  isWarning?: boolean;
}

/** A longer array or object is marked at its brackets, or it would drown the marks inside it. */
const LONGEST_UNDERLINED_CONTAINER = 24;
const HIGHLIGHT = Decoration.mark({ class: "highlight" });

export const setMarks = StateEffect.define<Mark[]>();
export const setHighlight = StateEffect.define<TextRange>();

export const underlines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(previous, { effects, changes, newDoc }) {
    const marks = effects.find((effect) => effect.is(setMarks))?.value as Mark[] | undefined;
    if (!marks) return previous.map(changes);
    return Decoration.set(
      marks.flatMap((mark) => underline(mark, newDoc)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const highlight = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(previous, { effects, docChanged, selection }) {
    const place = effects.find((effect) => effect.is(setHighlight))?.value as TextRange | undefined;
    if (place && place.start < place.end) return Decoration.set(HIGHLIGHT.range(place.start, place.end));
    return place || docChanged || selection ? Decoration.none : previous;
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});

function underline(mark: Mark, text: Text) {
  const decoration = Decoration.mark({ class: mark.isWarning ? "underline warning" : "underline", mark });
  return visiblePlaces(mark.span, text).map(({ start, end }) => decoration.range(start, end));
}

function visiblePlaces({ start, end }: TextRange, text: Text): TextRange[] {
  if (start === end) {
    // An empty span, as for a missing bracket, would be invisible, so the character before it is marked.
    const before = [...text.sliceString(Math.max(0, end - 2), end)].at(-1);
    return before ? [{ start: end - before.length, end }] : [];
  }
  const brackets = text.sliceString(start, start + 1) + text.sliceString(end - 1, end);
  // A key with its array or object, such as "required": […], is marked on the key's line alone.
  if (['"}', '"]'].includes(brackets)) return [{ start, end: Math.min(end, text.lineAt(start).to) }];
  if (end - start <= LONGEST_UNDERLINED_CONTAINER || !["{}", "[]"].includes(brackets))
    return [{ start, end }];
  return [
    { start, end: start + 1 },
    { start: end - 1, end },
  ];
}
