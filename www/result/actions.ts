// The buttons under the result.
import type { Checker, Report } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { copy } from "../ui/clipboard.ts";
import { openDialog } from "../ui/dialog.ts";
import { byId, h } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import { optionsOf } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { gateOptions } from "./gates.ts";
import { previewChange } from "./preview.ts";
import { noteOf } from "./summary.ts";

const MENDS = {
  repair: {
    title: "Repair",
    whenImpossible:
      "This answer cannot be repaired without guessing. It is cut off, refused, broken in a way that has several readings, or more than one answer.",
    whenUnchanged:
      "Nothing here has a single mechanical fix, and a repair never invents data. Try the retry prompt.",
  },
  fillDefaults: {
    title: "Fill defaults",
    whenImpossible:
      "Defaults can be filled in only when the answer is one whole JSON value and a schema applies.",
    whenUnchanged: "There is nothing to fill in: no missing property has a default that can be used.",
  },
};

export class Actions {
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #current: () => Report | undefined;

  /** `current` gives the report on the text as it is now, if there is one yet. */
  constructor(workspace: Workspace, checker: Checker, current: () => Report | undefined) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#current = current;
    byId("repair").onclick = () => this.mend("repair");
    byId("fill-defaults").onclick = () => this.mend("fillDefaults");
    byId("retry").onclick = () => this.#ask((report) => checker.retryPrompt(report), offerRetryPrompt);
    byId("copy-report").onclick = () => {
      const { schema, answer, options } = workspace.work;
      this.#ask(
        (report) =>
          checker.markdown(report, schema, answer, { ...optionsOf(options), ...gateOptions(options) }),
        (markdown) => copy(markdown, "Report", "It is Markdown, and quotes both texts."),
      );
    };
  }

  enableFor(report: Report | undefined): void {
    const status = report?.status ?? "stopped";
    const isFaulty = ["invalid", "not-json"].includes(status) && this.#workspace.answer.length > 0;
    const isEnabled = {
      repair: isFaulty,
      retry: report?.retryable === true && this.#workspace.answer.length > 0,
      "fill-defaults": isFaulty || status === "valid" || status === "undecided",
      "copy-report": report !== undefined,
    };
    for (const [id, enabled] of Object.entries(isEnabled)) byId<HTMLButtonElement>(id).disabled = !enabled;
  }

  mend(call: keyof typeof MENDS): void {
    const { schema, answer, options } = this.#workspace.work;
    const { title, whenImpossible, whenUnchanged } = MENDS[call];
    this.#ask(
      () => this.#checker[call](schema, answer, { ...optionsOf(options), ...gateOptions(options) }),
      (change, report) => {
        const isUnwrapped = noteOf(report, "unwrapped-answer") !== undefined;
        if (change) previewChange(this.#workspace, { title, change, whenUnchanged, isUnwrapped });
        else openDialog(title, [h("p", {}, whenImpossible)]);
      },
    );
  }

  /** A reply is dropped if the text has changed meanwhile, or a second click has asked twice. */
  async #ask<Reply>(
    question: (report: Report) => Promise<Reply>,
    use: (reply: Reply, report: Report) => void,
  ): Promise<void> {
    const report = this.#current();
    if (!report) return;
    const isWanted = () => report === this.#current() && !document.querySelector("dialog[open]");
    try {
      const reply = await question(report);
      if (isWanted()) use(reply, report);
    } catch (error) {
      if (isWanted()) notify(messageOf(error));
    }
  }
}

function offerRetryPrompt(prompt: string): void {
  const title = "Retry prompt";
  if (!prompt) {
    openDialog(title, [h("p", {}, "There is nothing here that the model could correct.")]);
    return;
  }
  const body = [h("p", {}, "Send this back to the model as the next message."), h("pre", {}, prompt)];
  openDialog(title, body, { label: "Copy", run: () => copy(prompt, title) });
}
