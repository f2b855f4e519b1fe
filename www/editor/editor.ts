import { standardKeymap } from "@codemirror/commands";
import { foldKeymap } from "@codemirror/language";
import { openSearchPanel, searchKeymap } from "@codemirror/search";
import { EditorSelection, EditorState, type Text, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { SchemaLanguage } from "../../worker/library/types.ts";
import type { EditByHand } from "../work/workspace.ts";
import { BY_PROGRAM, differenceOf, onEditsByHand, REFORMAT } from "./edits.ts";
import { find } from "./find.ts";
import { foldSigns } from "./fold-signs.ts";
import { highlight, type Mark, setHighlight, setMarks, type TextRange, underlines } from "./marks.ts";
import { sentences } from "./sentences.ts";
import { colourAs, syntax } from "./syntax.ts";
import { wrapping } from "./wrapping.ts";

/** How much text to keep in view around a place that is shown, if the box has the room. */
const MARGIN_PIXELS = 96;
/** When a long value is shown, only this much of its start is scrolled into view. */
const SHOWN_CHARACTERS = 200;

interface EditorSettings {
  name: string;
  text?: string;
  placeholder?: string;
  /** Without it the editor is read-only. It has no undo history of its own: the workspace has one for all the work. */
  onEdit?: (edit: EditByHand) => void;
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
  #language: SchemaLanguage | undefined;

  constructor(parent: HTMLElement, settings: EditorSettings) {
    const goBack = () => {
      this.#goBack?.();
      return this.#goBack !== undefined;
    };
    const extensions = [
      lineNumbers(),
      highlightSpecialChars(),
      syntax,
      find,
      underlines,
      highlight,
      foldSigns,
      sentences(goBack),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": settings.name, tabindex: "0" }),
      settings.placeholder ? placeholder(settings.placeholder) : [],
      settings.onEdit ? onEditsByHand(settings.onEdit) : EditorState.readOnly.of(true),
      settings.keepsCarriageReturns ? EditorState.lineSeparator.of("\n") : [],
      keymap.of([...standardKeymap, ...searchKeymap, ...foldKeymap]),
      keymap.of([{ key: "Escape", run: goBack }]),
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

  /** White space alone is no text. */
  get isBlank(): boolean {
    for (const piece of this.#view.state.doc) if (/\S/.test(piece)) return false;
    return true;
  }

  get selection(): TextRange {
    const { from, to } = this.#view.state.selection.main;
    return { start: from, end: to };
  }

  get hasFocus(): boolean {
    return this.#view.contentDOM === document.activeElement;
  }

  /** Set while the text is source code, as the last check found. */
  get language(): SchemaLanguage | undefined {
    return this.#language;
  }

  set language(language: SchemaLanguage | undefined) {
    if (language !== this.#language) this.#view.dispatch({ effects: colourAs(language) });
    this.#language = language;
  }

  set isTabStop(isTabStop: boolean) {
    this.#view.contentDOM.tabIndex = isTabStop ? 0 : -1;
  }

  /** Whether the box has exactly this text. Lengths are compared first, so a mismatch is usually cheap. */
  holds(text: string): boolean {
    return text.length === this.length && text === this.text;
  }

  /** Only the workspace calls this on the user's work, since it sets the old text aside. */
  replace(text: string): void {
    this.#setText(text, 0, BY_PROGRAM);
  }

  /** Changes only what differs, so that folds and the scroll position stay, and puts the caret there. */
  restore(text: string): void {
    const changes = differenceOf(this.text, text);
    const anchor = changes.from + changes.insert.length;
    this.#view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, ...BY_PROGRAM });
  }

  /** As if the user had selected all and pasted. */
  overwrite(text: string): void {
    this.#setText(text, 0, { userEvent: "input.paste" });
  }

  /** Puts in the same text laid out anew, as an edit by hand. */
  reformat(text: string, caret: number): void {
    this.#setText(text, caret, { userEvent: REFORMAT });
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

  #setText(text: string, caret: number, source: TransactionSpec): void {
    if (this.holds(text)) return;
    this.#view.dispatch({
      changes: { from: 0, to: this.length, insert: text },
      selection: { anchor: caret },
      scrollIntoView: this.hasFocus,
      ...source,
    });
    if (caret === 0) this.#view.scrollDOM.scrollTo(0, 0);
  }
}
