import { history, historyKeymap, isolateHistory, redo, standardKeymap, undo } from "@codemirror/commands";
import { foldKeymap } from "@codemirror/language";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { EditorSelection, EditorState, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { highlight, type Mark, setHighlight, setMarks, type TextRange, underlines } from "./marks.ts";
import { sentences } from "./sentences.ts";
import { syntax } from "./syntax.ts";
import { wrapping } from "./wrapping.ts";

/** How much text to keep in view around a place that is shown, if the box has the room. */
const MARGIN_PIXELS = 96;
/** When a long value is shown, only this much of its start is scrolled into view. */
const SHOWN_CHARACTERS = 200;
const REFORMAT = "input.format";

interface EditorSettings {
  name: string;
  text?: string;
  placeholder?: string;
  /** Without it the editor is read-only. `isNewText` tells a whole new text from a change to the old one. */
  onEdit?: (isNewText: boolean) => void;
  /** For a text that comes with its spans, whose offsets count each "\r". */
  keepsCarriageReturns?: boolean;
  /** Gives `true` if it has dealt with the paste. */
  takePaste?: (pasted: string) => boolean;
}

/**
 * A text box. Like a `textarea` it holds every line end as "\n". Checks are made on `text`, never
 * on what was pasted, so a span's offsets are the editor's own.
 */
export class Editor {
  readonly #view: EditorView;
  readonly #strings = new WeakMap<Text, string>();
  #goBack: (() => void) | undefined;

  constructor(parent: HTMLElement, settings: EditorSettings) {
    const goBack = () => {
      this.#goBack?.();
      return this.#goBack !== undefined;
    };
    const extensions = [
      lineNumbers(),
      highlightSpecialChars(),
      syntax,
      search({ top: true }),
      underlines,
      highlight,
      sentences(goBack),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": settings.name, tabindex: "0" }),
      settings.placeholder ? placeholder(settings.placeholder) : [],
      settings.onEdit ? history() : EditorState.readOnly.of(true),
      settings.keepsCarriageReturns ? EditorState.lineSeparator.of("\n") : [],
      keymap.of([...standardKeymap, ...historyKeymap, ...searchKeymap, ...foldKeymap]),
      keymap.of([{ key: "Escape", run: goBack }]),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) settings.onEdit?.(bringsNewText(update));
      }),
      EditorView.domEventHandlers({
        // The surrounding pane handles dropped files. CodeMirror would insert them at the pointer.
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
        paste: ({ clipboardData }) => {
          const pasted = clipboardData?.getData("text/plain");
          return Boolean(pasted && settings.takePaste?.(pasted));
        },
      }),
    ];
    this.#view = new EditorView({ parent, doc: settings.text, extensions });
  }

  /** Joining the lines of a large text takes a while, so it is done once for each version. */
  get text(): string {
    const { doc } = this.#view.state;
    const text = this.#strings.get(doc) ?? doc.toString();
    this.#strings.set(doc, text);
    return text;
  }

  get length(): number {
    return this.#view.state.doc.length;
  }

  get selection(): TextRange {
    const { from, to } = this.#view.state.selection.main;
    return { start: from, end: to };
  }

  get hasFocus(): boolean {
    return this.#view.contentDOM === document.activeElement;
  }

  set isTabStop(isTabStop: boolean) {
    this.#view.contentDOM.tabIndex = isTabStop ? 0 : -1;
  }

  /** Whether the box has exactly this text. Lengths are compared first, so a mismatch is usually cheap. */
  holds(text: string): boolean {
    return text.length === this.length && text === this.text;
  }

  /** As one step of the undo history. The user's work is replaced through `Workspace.replace`. */
  replace(text: string): void {
    this.#setText(text, 0);
  }

  /** Puts in the same text laid out anew, as one step of the undo history. */
  reformat(text: string, caret: number): void {
    this.#setText(text, caret, REFORMAT);
  }

  undo(): void {
    undo(this.#view);
  }

  redo(): void {
    redo(this.#view);
  }

  focus(): void {
    this.#view.focus();
  }

  find(): void {
    openSearchPanel(this.#view);
  }

  mark(marks: Mark[]): void {
    this.#view.dispatch({ effects: setMarks.of(marks) });
  }

  /** Scrolls to the place and highlights it. An array or object is not selected, or the next key would erase it. */
  highlight(place: TextRange): void {
    const isContainer = ["{", "["].includes(this.#view.state.sliceDoc(place.start, place.start + 1));
    const beginning = EditorSelection.range(Math.min(place.end, place.start + SHOWN_CHARACTERS), place.start);
    const yMargin = Math.min(MARGIN_PIXELS, this.#view.scrollDOM.clientHeight / 3);
    this.#view.dispatch({
      selection: { anchor: place.start, head: isContainer ? place.start : place.end },
      effects: [setHighlight.of(place), EditorView.scrollIntoView(beginning, { y: "nearest", yMargin })],
    });
  }

  /** Takes the user to the place. Esc then calls `goBack`. */
  show(place: TextRange, goBack: () => void): void {
    this.#goBack = goBack;
    // CodeMirror measures nothing while it is off the screen.
    this.#view.dom.scrollIntoView({ block: "nearest" });
    this.focus();
    this.highlight(place);
  }

  #setText(text: string, caret: number, userEvent?: string): void {
    if (this.holds(text)) return;
    this.#view.dispatch({
      changes: { from: 0, to: this.length, insert: text },
      selection: { anchor: caret },
      scrollIntoView: this.hasFocus,
      annotations: isolateHistory.of("full"),
      userEvent,
    });
    if (caret === 0) this.#view.scrollDOM.scrollTo(0, 0);
  }
}

function bringsNewText({ changes, transactions, startState }: ViewUpdate): boolean {
  if (transactions.some((step) => step.isUserEvent("input.type") || step.isUserEvent(REFORMAT))) return false;
  let isWhole = false;
  changes.iterChangedRanges((from, to) => {
    isWhole = from === 0 && to === startState.doc.length;
  });
  return isWhole;
}
