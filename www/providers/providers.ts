// The Providers tab: whether each would take the schema, and the findings of the one that is chosen.
import type {
  Checker,
  Compatibility,
  Destination,
  ProviderReport,
  Report,
  RewriteTarget,
  Target,
  Use,
} from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import type { RowActions } from "../result/rows.ts";
import { underlinesOf } from "../result/underlines.ts";
import { button, byId, fill, h, remark } from "../ui/dom.ts";
import type { Tabs } from "../ui/tabs.ts";
import { optionsOf } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { findingsOf } from "./findings.ts";
import { glance } from "./glance.ts";
import { ALL_STRICT, previewRewrite } from "./rewrite.ts";

export class Providers {
  readonly #panel = byId("providers");
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #tabs: Tabs;
  readonly #actions: RowActions;
  /** Unset from an edit until its report arrives. */
  #report: Report | undefined;
  /** Kept while only the answer changes. */
  #checked: ProviderReport | undefined;
  #wasAnswerEmpty = false;
  /** Unknown for work that has just come in with its own choice of mode, as from a link. */
  #wasRequest: boolean | undefined;
  #scrollTop = 0;
  /** The answer box's text, if that is a provider's error about a schema. */
  #error: string | undefined;

  constructor(workspace: Workspace, checker: Checker, tabs: Tabs, actions: RowActions) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#tabs = tabs;
    this.#actions = actions;
    workspace.onChange((changed, isNewText) => {
      if (this.#report) this.#scrollTop = isNewText ? 0 : this.#panel.scrollTop;
      if (changed !== "answer" || this.#error !== undefined) this.#checked = undefined;
      this.#report = undefined;
      this.#panel.inert = true;
    });
    workspace.onReplace(({ options }) => {
      if (options) this.#wasRequest = undefined;
    });
    tabs.addEventListener("change", () => {
      if (tabs.selected === "providers") this.#refresh();
      else if (this.#report) workspace.schema.mark(underlinesOf(this.#report, "schema"));
    });
  }

  /** The two choices are part of the work, so that a reload and a link show the same. */
  get #chosen(): RewriteTarget | undefined {
    return this.#workspace.options.target;
  }

  set #chosen(target: RewriteTarget | undefined) {
    this.#workspace.setProviderChoice({ target });
  }

  get #use(): Use {
    return this.#workspace.options.use ?? "format";
  }

  set #use(use: Use) {
    this.#workspace.setProviderChoice({ use: use === "tool" ? use : undefined });
  }

  /** The tab comes forward when the answer box is emptied, and steps back when it is filled. */
  show(report: Report): void {
    this.#report = report;
    const hasError = report.notes.some(({ kind }) => kind === "refused-here");
    this.#error = hasError ? this.#workspace.work.answer : undefined;
    if (hasError) this.#checked = undefined;
    const isAnswerEmpty = this.#workspace.answer.isBlank;
    // A schema that cannot be used has its faults listed among the violations.
    if (isAnswerEmpty === this.#wasAnswerEmpty || (isAnswerEmpty && report.status === "bad-schema")) {
      this.#refresh();
      return;
    }
    this.#wasAnswerEmpty = isAnswerEmpty;
    const { selected } = this.#tabs;
    if (isAnswerEmpty && selected === "findings") this.#tabs.select("providers");
    else if (!isAnswerEmpty && selected === "providers") this.#tabs.select("findings");
    else this.#refresh();
  }

  blank(): void {
    fill(this.#panel);
  }

  /** From a provider's error: the rewrite for where the schema was sent. */
  async rewriteFor({ target, use }: Destination): Promise<void> {
    const { schema, options } = this.#workspace.work;
    const checked = await this.#checker
      .checkProviders(schema, { ...optionsOf(options), use, error: this.#error })
      .catch(() => undefined);
    if (!checked) return;
    // The error may come from another mode than the one that the pasted request has.
    const isAsSent = checked.asSent?.label.includes(checked.targets[target].label);
    this.#use = use;
    this.#wasRequest = checked.asSent !== undefined;
    this.#checked = checked;
    this.#chosen = isAsSent ? "as-sent" : target;
    await this.#rewrite(this.#chosen);
  }

  #rewrite(target: RewriteTarget | Target[]): Promise<void> {
    return previewRewrite(this.#workspace, this.#checker, { target, use: this.#use, error: this.#error });
  }

  async #refresh(): Promise<void> {
    const report = this.#report;
    if (!report || this.#tabs.selected !== "providers") return;
    const { schema, options } = this.#workspace.work;
    try {
      const checked =
        this.#checked ??
        (await this.#checker.checkProviders(schema, {
          ...optionsOf(options),
          use: this.#use,
          error: this.#error,
        }));
      if (report !== this.#report) return;
      this.#checked = checked;
      // What a request is really sent as matters more than an earlier choice.
      if (checked.asSent && this.#wasRequest === false) this.#chosen = undefined;
      this.#wasRequest = checked.asSent !== undefined;
      this.#draw(checked, report);
    } catch (error) {
      if (report !== this.#report) return;
      fill(this.#panel, remark(messageOf(error)));
    }
    this.#panel.inert = false;
    this.#panel.scrollTop = this.#scrollTop;
  }

  #draw(checked: ProviderReport, report: Report): void {
    if (checked.problem !== undefined) {
      fill(this.#panel, remark(`There is nothing to check yet. ${checked.problem}`));
      return;
    }
    const [name, chosen] = this.#choice(checked);
    const choose = (target: RewriteTarget) => {
      this.#chosen = target;
      this.#draw(checked, report);
      this.#panel.querySelector<HTMLElement>('[aria-pressed="true"]')?.focus();
    };
    const title = name === "as-sent" ? "Rewrite as sent…" : `Rewrite for ${chosen.label}…`;
    fill(
      this.#panel,
      glance(checked, name, choose),
      h(
        "div",
        { className: "provider-head" },
        !checked.asSent && this.#useControl(),
        h(
          "div",
          { className: "buttons" },
          chosen.outcome !== "accepted" && button(title, () => this.#rewrite(name), "primary"),
          ALL_STRICT.some((target) => checked.targets[target].outcome !== "accepted") &&
            !checked.asSent &&
            button("Rewrite for all…", () => this.#rewrite(ALL_STRICT)),
        ),
      ),
      ...findingsOf(chosen, this.#actions),
      remark(
        `Rules as of ${checked.rulesDate}, from documentation and public reports. No provider was called.`,
      ),
    );
    if (this.#tabs.selected !== "providers") return;
    const marks = chosen.findings.map(({ span, message, effect }) => ({
      span,
      message: `${chosen.label}: ${message}`,
      isWarning: effect !== "refused",
    }));
    this.#workspace.schema.mark([...underlinesOf(report, "schema"), ...marks]);
  }

  /** The user's choice. Until there is one, the request's own mode, or the first target. */
  #choice({ asSent, targets }: ProviderReport): [RewriteTarget, Compatibility] {
    const chosen = this.#chosen;
    if (chosen !== undefined && chosen !== "as-sent") return [chosen, targets[chosen]];
    return asSent ? ["as-sent", asSent] : ["openai", targets.openai];
  }

  #useControl(): HTMLElement {
    const option = (value: Use, text: string) => h("option", { value, selected: value === this.#use }, text);
    const select = h(
      "select",
      {},
      option("format", "the answer's format"),
      option("tool", "a tool's arguments"),
    );
    select.onchange = async () => {
      this.#use = select.value as Use;
      this.#checked = undefined;
      await this.#refresh();
      this.#panel.querySelector("select")?.focus();
    };
    return h("label", {}, "Sent as ", select);
  }
}
