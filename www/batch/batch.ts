// The Batch tab. It has a worker of its own, so that the editors stay live meanwhile.
import { CALLS } from "../../worker/library/calls.ts";
import type { Checker, Layout, Log, Outcome, Report, Row } from "../../worker/library/types.ts";
import { capitalised, counted, messageOf } from "../../worker/wording/words.ts";
import { ask } from "../core.ts";
import { gateOptions } from "../result/gates.ts";
import { button, byId, type Child, fill, h, symbol } from "../ui/dom.ts";
import { pickFile, readFile } from "../ui/files.ts";
import { notify } from "../ui/notice.ts";
import type { Tabs } from "../ui/tabs.ts";
import { areSameSettings, isWhole, optionsOf, type Settings } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { chartOf, notice, OUTCOME_TONES, rowName } from "./chart.ts";
import { comparisonOf } from "./comparison.ts";
import { offerExports } from "./exports.ts";
import { FieldPicker } from "./field-picker.ts";
import { namesOf, type Run, runFile } from "./run.ts";
import { slicesOf } from "./source.ts";
import { Splitter } from "./splitter.ts";

const REDRAW_MS = 200;
const RERUN_DELAY_MS = 400;

export class Batch {
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #tabs: Tabs;
  readonly #splitter = new Splitter(
    () => this.#start(),
    () => this.#draw(),
  );
  readonly #progress = byId<HTMLProgressElement>("batch-progress");
  /** None while the tab is closed, and two for a comparison. */
  #files: File[] = [];
  /** Each file has its own field, since another run or the editor may hold answers of another shape. */
  #pickers: FieldPicker[] = [];
  /** One for each file, once the run has ended. */
  #finished: Run[] = [];
  #settings: Settings = {};
  /** The text that the first file was made of, if it was pasted. */
  #pasted: string | undefined;
  /** The editor still holds the pasted log, perhaps edited, so a new run reads it from there. */
  #followsEditor = false;
  /** Goes up with each run, so that a run that a newer one has replaced knows not to draw. */
  #runNumber = 0;
  #rerunTimer: number | undefined;

  constructor(workspace: Workspace, checker: Checker, tabs: Tabs) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#tabs = tabs;
    byId("batch-stop").onclick = () => checker.stop();
    byId("batch-again").onclick = () => this.#start();
    byId("batch-close").onclick = () => this.#close();
    byId("batch-compare").onclick = () =>
      pickFile((file) => this.#show([...this.#files.slice(0, 1), file], this.#pickers[0]?.at));
    byId("batch-whole").onclick = () => {
      const [file] = this.#files;
      if (file) this.#openWhole(file);
    };
    workspace.onReplace((incoming) => {
      // An example or a link has come in, which the batch has nothing to do with.
      if (this.#isOpen && isWhole(incoming)) this.#close();
    });
    workspace.onChange((changed) => {
      if (!this.#isOpen) return;
      if (changed === "answer") this.#noticeEdit();
      else if (changed === "schema" || !areSameSettings(this.#settings, this.#currentSettings()))
        this.#startSoon();
    });
  }

  /** One file, or two runs to compare. */
  openFiles(...files: File[]): void {
    this.#pasted = undefined;
    this.#followsEditor = false;
    this.#show(files);
  }

  /** A button that checks the pasted text as a batch, if the core has found records in it. */
  offerFor(report: Report): Child {
    if (!report.looksLikeBatch) return undefined;
    const open = () => {
      this.#followsEditor = true;
      this.#show([this.#takeEditorText()], this.#workspace.options.at);
    };
    return h(
      "p",
      { className: "offer" },
      "Several answers? See what fails most.",
      button("Check as batch", open),
    );
  }

  get #isOpen(): boolean {
    return this.#files.length > 0;
  }

  #takeEditorText(): File {
    this.#pasted = this.#workspace.answer.text;
    return new File([this.#pasted], "Pasted text");
  }

  #noticeEdit(): void {
    if (this.#pasted !== undefined && this.#workspace.answer.holds(this.#pasted)) {
      this.#followsEditor = true;
    } else if (this.#followsEditor) {
      this.#reset("The pasted text has changed since the last run.");
      byId("batch-again").hidden = false;
    }
  }

  #currentSettings(): Settings {
    return { ...this.#workspace.options, at: undefined };
  }

  /** `at` is the first file's field, if that is known. */
  #show(files: File[], at?: string): void {
    this.#files = files;
    byId("batch-name").textContent = namesOf(files).join(" and ");
    byId("batch-whole").hidden = this.#pasted !== undefined || files.length > 1;
    this.#pickers = (
      files.length > 1 ? ["In A, the answer is in", "In B, the answer is in"] : ["The answer is in"]
    ).map((label, side) => new FieldPicker(label, side === 0 ? at : undefined, () => this.#start()));
    this.#splitter.clear();
    fill(byId("batch-fields"), ...this.#pickers.map(({ element }) => element), this.#splitter.element);
    this.#tabs.select("batch");
    byId("batch").focus();
    this.#start();
  }

  #close(): void {
    this.#files = [];
    this.#reset("");
    this.#tabs.close("batch");
  }

  #startSoon(): void {
    this.#reset("Waiting for the schema…");
    this.#rerunTimer = window.setTimeout(() => this.#start(), RERUN_DELAY_MS);
  }

  async #start(): Promise<void> {
    if (this.#followsEditor) this.#files[0] = this.#takeEditorText();
    const run = this.#reset("Checking…");
    const isCurrent = () => run === this.#runNumber;
    this.#settings = this.#currentSettings();
    this.#showRunning(true);
    try {
      const runs: Run[] = [];
      for (const [side, file] of this.#files.entries()) {
        const finished = await this.#check(file, side, isCurrent);
        if (!isCurrent()) return;
        runs.push(finished);
        if (!finished.summary.complete && !finished.summary.whyNoRate) break;
      }
      this.#finish(runs);
    } catch (error) {
      if (isCurrent()) this.#reset(`The file could not be read. ${messageOf(error)} Open it again.`);
    }
  }

  #check(file: File, side: number, isCurrent: () => boolean): Promise<Run> {
    let drawnAt = performance.now();
    return runFile(this.#checker, file, {
      ...optionsOf(this.#settings),
      ...gateOptions(this.#settings),
      at: this.#pickers[side]?.at,
      by: this.#splitter.by,
      name: namesOf(this.#files)[side] ?? file.name,
      schema: this.#workspace.schema.text,
      onRead: (bytes) => {
        if (isCurrent()) this.#progress.value = bytes / file.size;
      },
      onProgress: (soFar) => {
        if (!isCurrent()) return;
        // The run would end without a rate anyway.
        if (soFar.at !== undefined || soFar.damage !== undefined) this.#checker.stop();
        if (this.#files.length > 1 || performance.now() - drawnAt < REDRAW_MS || soFar.whyNoRate) return;
        drawnAt = performance.now();
        fill(byId("batch-chart"), ...chartOf(soFar, () => {}));
      },
    });
  }

  /** Ends the current run, takes its results off the page, and gives the next run's number. */
  #reset(state: string): number {
    clearTimeout(this.#rerunTimer);
    this.#checker.stop();
    this.#progress.value = 0;
    this.#finished = [];
    this.#showRunning(false);
    byId("batch-state").textContent = state;
    byId("batch-exports").hidden = byId("batch-again").hidden = true;
    fill(byId("batch-chart"));
    showOutcome(undefined);
    return ++this.#runNumber;
  }

  #finish(runs: Run[]): void {
    this.#finished = runs;
    this.#showRunning(false);
    for (const [side, { summary }] of runs.entries()) {
      this.#pickers[side]?.show(summary);
      if (this.#files.length === 1) this.#splitter.show(summary);
    }
    this.#draw();
  }

  #draw(): void {
    const files = this.#finished;
    const last = files.at(-1);
    if (!last) return;
    const logs = files.map(
      ({ name, summary }): Log => ({ file: name, summary: this.#splitter.narrowed(summary) }),
    );
    showOutcome(
      ask(CALLS.printBatch(logs)).outcome,
      files.length > 1 || this.#splitter.chosenRuns.length > 0,
    );
    const unrated = files.find(({ summary }) => summary.whyNoRate);
    if (unrated) {
      const lead = files.length > 1 ? `${unrated.name}: ` : "";
      byId("batch-state").textContent = lead + unrated.summary.whyNoRate;
      fill(byId("batch-chart"));
      return;
    }
    const { summary } = last;
    const split = this.#splitter.chosenRuns.map(({ name = "", summary }) => ({ ...last, name, summary }));
    const [first, second] = split.length > 0 ? split : files;
    const open = (run: Run, row: Row) => this.#openRow(run, row);
    const chart =
      first && second
        ? comparisonOf(ask(CALLS.compare(first.summary, second.summary)), [first, second], open)
        : chartOf(summary, (row) => open(last, row));
    const answers = files
      .map(
        (run, side) => counted(run.summary.total, "answer") + (files.length > 1 ? ` in ${"AB"[side]}` : ""),
      )
      .join(" and ");
    const layouts = [...new Set(files.map((run) => layoutName(run.summary.layout)))].join(" and ");
    byId("batch-state").textContent = summary.complete
      ? `Checked ${answers}, read as ${layouts}.`
      : `Stopped after ${answers}.`;
    fill(byId("batch-chart"), ...noticesOf(last, second !== undefined), ...(summary.total > 0 ? chart : []));
    byId("batch-again").hidden = summary.complete;
    offerExports(logs, files);
  }

  #showRunning(isRunning: boolean): void {
    if (document.activeElement?.matches("#batch-stop, #batch-again")) byId("batch").focus();
    byId("batch-stop").hidden = this.#progress.hidden = !isRunning;
    // It is redrawn as the run goes on, which would close a bar under the user's hand.
    byId("batch-chart").inert = isRunning;
  }

  async #openRow({ file, summary: { layout, fieldInRecord } }: Run, row: Row): Promise<void> {
    const name = rowName(row, layout);
    const back = () => {
      if (this.#isOpen) this.#tabs.select("batch");
    };
    try {
      this.#putInEditor(await this.#checker.record(slicesOf(file), row, layout), name, fieldInRecord);
      notify(`${capitalised(name)} is in the editor.`, button("Back to the batch", back, "link"));
    } catch (error) {
      notify(`${capitalised(name)} could not be read. ${messageOf(error)}`);
    }
  }

  async #openWhole(file: File): Promise<void> {
    const { text, problem } = await readFile(file);
    if (text !== undefined) this.#putInEditor(text, file.name, this.#pickers[0]?.at);
    if (problem) notify(problem);
  }

  #putInEditor(answer: string, by: string, at: string | undefined): void {
    const { options } = this.#workspace;
    this.#followsEditor = false;
    this.#workspace.replace(
      { answer, ...(at !== options.at && { options: { ...options, at } }) },
      { by, isRepeatable: true },
    );
    this.#tabs.select("findings");
    byId("findings-tab").focus();
  }
}

function layoutName(layout: Layout): string {
  if (layout.kind === "table") return layout.delimiter === "\t" ? "TSV" : "CSV";
  if (layout.kind === "nested") return `the items at ${layout.items}`;
  return { lines: "JSON Lines", values: "one JSON value after another", array: "a JSON array" }[layout.kind];
}

function showOutcome(outcome: Outcome | undefined, isCompared = false): void {
  const element = byId("batch-outcome");
  element.hidden = outcome === undefined;
  if (outcome === undefined) return;
  element.className = OUTCOME_TONES[outcome];
  // A run can pass a comparison with any rate, so the word alone would promise too much.
  const words = isCompared && outcome === "passed" ? "Passed: B is no worse" : capitalised(outcome);
  fill(element, symbol(OUTCOME_TONES[outcome]), words);
}

/** What the figures leave out. A comparison says itself that a run was stopped. */
function noticesOf({ name, summary: { complete, runs, by } }: Run, isCompared: boolean): Child[] {
  const strays = runs?.find((run) => run.name === undefined)?.summary.total;
  return [
    !complete &&
      !isCompared &&
      notice(
        "warning",
        `Stopped before the end of ${name}. These figures cover only the records before that.`,
      ),
    strays !== undefined && notice("warning", `No run has the ${counted(strays, "record")} without ${by}.`),
  ];
}
