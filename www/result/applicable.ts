// Shows only the controls that apply to the work as it is. An option that is set always shows, so that it can be unset.
import type { Checker, Report, SchemaTraits } from "../../worker/library/types.ts";
import { byId } from "../ui/dom.ts";
import type { Tabs } from "../ui/tabs.ts";
import { optionsOf, SIDES } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { uncheckedFormatsOf } from "./gates.ts";
import { partsOf } from "./parts.ts";
import { isAboutReading } from "./reading.ts";

const ACTIONS = ["repair", "retry", "fill-defaults", "copy-report"];
/** Reading through a longer text at each key would be felt. */
const MOST_SEARCHED_CHARACTERS = 200_000;

export class ApplicableControls {
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #tabs: Tabs;
  #report: Report | undefined;
  /** The last that are known. They stay during an edit, so that no control blinks. */
  #traits: SchemaTraits | null = null;
  /** The traits are of the schema as it is now, and of this tool. */
  #traitsAreOf: { tool: string | undefined } | undefined;

  constructor(workspace: Workspace, checker: Checker, tabs: Tabs) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#tabs = tabs;
    tabs.addEventListener("change", () => this.#report && this.#render());
    workspace.onChange((changed) => {
      if (changed !== "answer") this.#traitsAreOf = undefined;
      this.#renderFormat();
    });
    this.#renderFormat();
  }

  /** Without a report, only the options that are set apply. */
  async show(report: Report | undefined): Promise<void> {
    this.#report = report;
    this.#render();
    const isKnown = this.#traitsAreOf && this.#traitsAreOf.tool === report?.tool;
    if (!report || report.status === "stopped" || isKnown) return;
    const { schema, options } = this.#workspace;
    const traits = await this.#checker
      .schemaTraits(schema.text, { ...optionsOf(options), tool: report.tool })
      .catch(() => undefined);
    if (traits === undefined || report !== this.#report) return;
    this.#traits = traits;
    this.#traitsAreOf = { tool: report.tool };
    this.#render();
  }

  /** While a slow check runs. The buttons stay in place, since they will mostly apply again. */
  disable(): void {
    this.#report = undefined;
    for (const id of ACTIONS) byId<HTMLButtonElement>(id).disabled = true;
  }

  /** Format indents JSON that starts a line, so neither an empty box, source code nor a traceback has it. */
  #renderFormat(): void {
    for (const side of SIDES) {
      const editor = this.#workspace[side];
      const mayHaveJson = editor.length > MOST_SEARCHED_CHARACTERS || /^\s*[[{]|\n[[{]/.test(editor.text);
      byId(`${side}-format`).hidden = !mayHaveJson || editor.language !== undefined;
    }
  }

  #render(): void {
    this.#renderFormat();
    const report = this.#report;
    const { schema, answer, options } = this.#workspace;
    const parts = report ? partsOf(report) : [];
    const hasAnswer = report !== undefined && !answer.isBlank;
    const hasStatus = (...statuses: Report["status"][]) => hasAnswer && statuses.includes(report.status);
    const isInterpreted = ({ notes }: Report) => notes.some((note) => isAboutReading(note) || note.at);
    const isDraftFixed = schema.language || (this.#traits?.namesDraft && !options.documents);
    const hasUncheckedFormats = (part: Report) => uncheckedFormatsOf(part, schema.language).length > 0;
    // A batch takes the options, but has buttons of its own.
    const isBatch = this.#tabs.selected === "batch";
    const isFaulty = hasStatus("invalid", "not-json") && (report?.retryable || report?.cause === "violation");
    const mayLackDefaults =
      (isFaulty || hasStatus("valid", "undecided")) && this.#traits?.hasDefaults !== false;
    // A pasted error leaves a validator nothing to judge.
    const isOnlyError =
      report?.verdict.outcome === "none" && ["failed", "not-an-answer"].includes(report.cause);
    const applies = {
      repair: !isBatch && isFaulty,
      retry: !isBatch && hasAnswer && report.retryable,
      "fill-defaults": !isBatch && mayLackDefaults,
      "copy-report": !isBatch && report,
      "gate-option": options.gate || isBatch || (hasAnswer && !isOnlyError),
      "formats-option": options.formats || (!isOnlyError && parts.some(hasUncheckedFormats)),
      "as-it-stands-option": options.unwrap === false || isBatch || parts.some(isInterpreted),
      "draft-option": options.draft || (report && !isDraftFixed),
    };
    for (const id of ACTIONS) byId<HTMLButtonElement>(id).disabled = false;
    for (const [id, doesApply] of Object.entries(applies)) {
      // One that has just been unset keeps the focus.
      byId(id).hidden = !doesApply && !byId(id).contains(document.activeElement);
    }
  }
}
