// The buttons under the result.
import type { Checker, Report } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { copy } from "../ui/clipboard.ts";
import { openDialog } from "../ui/dialog.ts";
import { byId, h } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import type { Tabs } from "../ui/tabs.ts";
import { optionsOf } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { checkOptions } from "./gates.ts";
import { previewChange, stateAfter } from "./preview.ts";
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
  constructor(workspace: Workspace, checker: Checker, tabs: Tabs, current: () => Report | undefined) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#current = current;
    byId("repair").onclick = () => this.mend("repair");
    byId("fill-defaults").onclick = () => this.mend("fillDefaults");
    byId("retry").onclick = () => this.#ask((report) => checker.retryPrompt(report), offerRetryPrompt);
    byId("copy-report").onclick = () => {
      if (workspace.answer.isBlank || tabs.selected === "providers") this.#copyProviderCheck();
      else this.#copyReport();
    };
  }

  mend(call: keyof typeof MENDS): void {
    const { schema, answer, options } = this.#workspace.work;
    const { title, whenImpossible, whenUnchanged } = MENDS[call];
    this.#ask(
      async () => {
        const change = await this.#checker[call](schema, answer, checkOptions(options));
        if (!change) return undefined;
        // The preview shows the very check that will follow Apply.
        const after = stateAfter(change, options);
        return {
          change,
          after,
          report: await this.#checker.check(schema, after.answer, checkOptions(after.options)),
        };
      },
      (mended, report) => {
        const isUnwrapped = noteOf(report, "unwrapped-answer") !== undefined;
        if (mended) previewChange(this.#workspace, { ...mended, title, whenUnchanged, isUnwrapped });
        else openDialog(title, [h("p", {}, whenImpossible)]);
      },
    );
  }

  #copyReport(): void {
    const { schema, answer, options } = this.#workspace.work;
    this.#ask(
      (report) => this.#checker.markdown(report, schema, answer, checkOptions(options)),
      (markdown) => copy(markdown, "Report", "It is Markdown, and quotes both texts."),
    );
  }

  #copyProviderCheck(): void {
    const { schema, options } = this.#workspace.work;
    const target = options.target === "as-sent" ? undefined : options.target;
    this.#ask(
      () => this.#checker.providersMarkdown(schema, target, { ...optionsOf(options), use: options.use }),
      (markdown) => copy(markdown, "Provider check", "It is Markdown, and quotes the schema."),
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
