// Offers to map back an answer that has the shape of a rewritten schema, and not that of the schema in the box.
import type { Checker, Repair, Report } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { checkOptions } from "../result/gates.ts";
import { previewChange, stateAfter } from "../result/preview.ts";
import { noteOf } from "../result/summary.ts";
import { openDialog } from "../ui/dialog.ts";
import { button, h } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import type { Workspace } from "../work/workspace.ts";

const TITLE = "Restore";

export class RestoreOffers {
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #current: () => Report | undefined;

  /** `current` gives the report on the text as it is now, if there is one yet. */
  constructor(workspace: Workspace, checker: Checker, current: () => Report | undefined) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#current = current;
  }

  /** Puts the offer, if there is one, at the top of the report's list. */
  async show(report: Report, list: HTMLElement): Promise<void> {
    if (report.violations.length === 0 || report.parts) return;
    const { schema, answer, options } = this.#workspace.work;
    const offer = await this.#checker.offerRestore(schema, answer, checkOptions(options)).catch(() => null);
    if (!offer || report !== this.#current()) return;
    const preview = () => this.#preview(offer.restored, report).catch((error) => notify(messageOf(error)));
    const words = `This answer has the shape of the schema's rewrite for ${offer.label}.`;
    list.prepend(h("p", { className: "offer" }, words, button(`${TITLE}…`, preview)));
  }

  async #preview(change: Repair, before: Report): Promise<void> {
    const faults = change.report.notes.filter(({ kind }) => kind === "not-restored");
    // Once in the box, a half-restored answer could pass, since nothing there says what its strings stood for.
    if (faults.length > 0) {
      openDialog(
        change.report.headline,
        faults.map(({ message }) => h("p", {}, message)),
      );
      return;
    }
    const { schema, options } = this.#workspace.work;
    const after = stateAfter(change, options);
    const report = await this.#checker.check(schema, after.answer, checkOptions(after.options));
    if (before !== this.#current() || document.querySelector("dialog[open]")) return;
    const isUnwrapped = noteOf(before, "unwrapped-answer") !== undefined;
    const whenUnchanged = "There is nothing to map back.";
    previewChange(this.#workspace, { title: TITLE, change, after, report, whenUnchanged, isUnwrapped });
  }
}
