// The model's own text, for an answer that was pasted escaped or in pieces. It lies over the answer's editor.
import type { Checker, Report } from "../../worker/library/types.ts";
import { carry } from "../editor/carry.ts";
import { Editor } from "../editor/editor.ts";
import type { TextRange } from "../editor/marks.ts";
import { button, byId } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import type { Workspace } from "../work/workspace.ts";
import { decodedUnderlinesOf } from "./underlines.ts";

export class ModelText {
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #editor: Editor;
  readonly #frame = byId("model-text");
  readonly #offer = byId("show-model-text");
  #part: Report | undefined;
  /** The text that the editor holds indented. */
  #decoded = "";
  #whenShown: Promise<void> = Promise.resolve();
  /** The user chose "Show the paste". That holds until the next paste. */
  #isPasteWanted = false;

  constructor(workspace: Workspace, checker: Checker) {
    this.#checker = checker;
    this.#workspace = workspace;
    this.#editor = new Editor(byId("model-text-editor"), {
      name: "The model's text",
      keepsCarriageReturns: true,
      takePaste: (pasted) => {
        if (this.#isAllSelected) workspace.answer.overwrite(pasted);
        else this.#refuseEdit(this.#offerToReplace(pasted));
        return true;
      },
    });
    byId("show-paste").onclick = () => workspace.answer.focus();
    byId("answer-editor").addEventListener("focusin", () => {
      if (this.#frame.hidden) return;
      this.#isPasteWanted = true;
      this.#cover(false);
    });
    this.#offer.onclick = async () => {
      this.#isPasteWanted = false;
      this.show(this.#part);
      await this.#whenShown;
      this.#editor.focus();
    };
    this.#frame.addEventListener("keydown", (event) => this.#onKey(event));
    workspace.onChange((changed, isNewText) => {
      if (changed !== "answer") return;
      this.#isPasteWanted = !isNewText;
      this.#part = undefined;
      if (this.#editor.hasFocus) {
        this.#frame.hidden = true;
        workspace.answer.focus();
      }
      this.#cover(false);
    });
  }

  /** The editor in view: the model's text, or the answer as it was pasted. */
  get visibleEditor(): Editor {
    return this.#frame.hidden ? this.#workspace.answer : this.#editor;
  }

  show(part: Report | undefined): void {
    this.#part = part;
    const text = part?.decoded;
    this.#offer.hidden = !text;
    if (part && text && !this.#isPasteWanted) this.#whenShown = this.#showIndented(part, text);
    else this.#cover(false);
  }

  /** While a check runs. */
  blank(): void {
    this.#part = undefined;
    this.#editor.mark([]);
  }

  /** Takes the user to a place of the answer, in the model's text if that is in view and has it. */
  async showPlace(pasted: TextRange, decoded: TextRange | undefined, goBack: () => void): Promise<void> {
    const { answer } = this.#workspace;
    const part = this.#part;
    await this.#whenShown;
    if (part !== this.#part) return;
    const [indented] = decoded && !this.#frame.hidden ? this.#inEditor([decoded]) : [];
    if (!indented) {
      answer.show(pasted, goBack);
      return;
    }
    answer.highlight(pasted);
    this.#editor.show(indented, goBack);
  }

  async #showIndented(part: Report, decoded: string): Promise<void> {
    if (decoded !== this.#decoded) {
      const indented = await this.#checker.indent(decoded).catch(() => decoded);
      if (part !== this.#part || this.#isPasteWanted) return;
      this.#decoded = decoded;
      this.#editor.replace(indented);
    }
    const marks = decodedUnderlinesOf(part);
    const places = this.#inEditor(marks.map(({ span }) => span));
    this.#editor.mark(marks.map((mark, index) => ({ ...mark, span: places[index] ?? mark.span })));
    this.#cover(true);
  }

  #inEditor(places: TextRange[]): TextRange[] {
    return carry(places, this.#decoded, this.#editor.text);
  }

  #cover(isCovered: boolean): void {
    const { answer } = this.#workspace;
    this.#frame.hidden = !isCovered;
    answer.isTabStop = !isCovered;
    if (isCovered && answer.hasFocus) this.#editor.focus();
  }

  get #isAllSelected(): boolean {
    const { start, end } = this.#editor.selection;
    return end - start === this.#editor.length;
  }

  /** Deleting all of this text empties the answer. No other key can edit it. */
  #onKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey } = event;
    const isDeletion = key === "Backspace" || key === "Delete";
    const isEdit = isDeletion || key === "Enter" || (key.length === 1 && !ctrlKey && !metaKey);
    if (!isEdit || !this.#editor.hasFocus) return;
    event.preventDefault();
    if (isDeletion && this.#isAllSelected) this.#workspace.answer.overwrite("");
    else this.#refuseEdit();
  }

  /** The focus stays here. If it went to the paste, the rest of what is being typed would land there without its start. */
  #refuseEdit(otherWay?: HTMLElement): void {
    const edit = button("Edit the paste", () => this.#workspace.answer.focus(), "link");
    notify("Nothing was changed: this view is read-only.", edit, otherWay);
  }

  #offerToReplace(answer: string): HTMLElement {
    const replace = () => {
      this.#workspace.answer.focus();
      this.#workspace.replace({ answer }, { by: "the paste" });
    };
    return button("Replace the whole answer", replace, "link");
  }
}
