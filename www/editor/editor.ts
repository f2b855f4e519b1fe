import { history, historyKeymap, isolateHistory, standardKeymap, undo } from "@codemirror/commands";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { colours } from "./colours.ts";
import { type Mark, marks, type Place, setHighlight, setMarks } from "./marks.ts";

interface EditorSettings {
  name: string;
  text?: string;
  placeholder?: string;
  /** Without it the editor is read-only. */
  onEdit?: () => void;
  /** For a text that comes with its spans, whose offsets count each "\r". */
  keepsCarriageReturns?: boolean;
  /** Whether this paste should take the place of the whole text. */
  isReplacedBy?: (pasted: string) => boolean;
}

/**
 * A text box. Like a `textarea` it holds every line end as "\n". Checks are made on `text`, never
 * on what was pasted, so a span's offsets are the editor's own.
 */
export class Editor {
  readonly #view: EditorView;
  readonly #strings = new WeakMap<Text, string>();

  constructor(parent: HTMLElement, settings: EditorSettings) {
    const extensions = [
      lineNumbers(),
      highlightSpecialChars(),
      colours,
      marks,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": settings.name, tabindex: "0" }),
      settings.placeholder ? placeholder(settings.placeholder) : [],
      settings.onEdit ? history() : EditorState.readOnly.of(true),
      settings.keepsCarriageReturns ? EditorState.lineSeparator.of("\n") : [],
      keymap.of([...standardKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ docChanged }) => docChanged && settings.onEdit?.()),
      EditorView.domEventHandlers({
        // Files are the pane's to take. CodeMirror would insert them at the pointer.
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
        paste: ({ clipboardData }, { state }) => {
          const pasted = clipboardData?.getData("text/plain") ?? "";
          if (!state.selection.main.empty || !settings.isReplacedBy?.(pasted)) return false;
          this.replace(pasted);
          return true;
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

  get cursor(): number {
    return this.#view.state.selection.main.from;
  }

  /** As one step of the undo history. */
  replace(text: string): void {
    if (text.length === this.length && text === this.text) return;
    this.#view.dispatch({
      changes: { from: 0, to: this.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
  }

  undo(): void {
    undo(this.#view);
  }

  focus(): void {
    this.#view.focus();
  }

  mark(marks: Mark[]): void {
    this.#view.dispatch({ effects: setMarks.of(marks) });
  }

  /** Scrolls to the place, selects it and highlights it. */
  highlight(place: Place): void {
    this.#view.dispatch({
      selection: { anchor: place.start, head: place.end },
      effects: [
        setHighlight.of(place),
        EditorView.scrollIntoView(place.start, { y: "nearest", yMargin: 96 }),
      ],
    });
  }

  show(place: Place): void {
    this.highlight(place);
    this.focus();
  }
}
