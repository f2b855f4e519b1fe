// Runs a batch in a worker of its own, so that the editors stay live meanwhile.

import { csvOf } from "../../worker/ts/csv.ts";
import type { BatchSummary, Checker, Report } from "../../worker/ts/types.ts";
import { causeOf, counted, numeral } from "../../worker/ts/words.ts";
import { button, byId, type Child, fill, h } from "../ui/dom.ts";
import { readFile, saveFile } from "../ui/files.ts";
import { notify } from "../ui/notice.ts";
import type { Tabs } from "../ui/tabs.ts";
import { isWhole } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { chartOf } from "./chart.ts";
import { mayBeBatch, sourceOfPasted } from "./pasted.ts";
import { lineOf, type Source, slicesOf } from "./source.ts";

const REDRAW_MS = 200;
const RERUN_DELAY_MS = 400;

export class Batch {
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #tabs: Tabs;
  readonly #progress = byId<HTMLProgressElement>("batch-progress");
  #source: Source | undefined;
  /** Counts runs, so that one that was replaced can tell. */
  #run = 0;
  #rerun: number | undefined;

  constructor(workspace: Workspace, checker: Checker, tabs: Tabs) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#tabs = tabs;
    byId("batch-stop").onclick = () => checker.stop();
    byId("batch-again").onclick = () => this.#start();
    byId("batch-close").onclick = () => this.#close();
    byId("batch-whole").onclick = () => this.#source && this.#openWhole(this.#source.file);
    // Other work has come in, which the batch has nothing to do with.
    workspace.onReplace((incoming) => this.#source && isWhole(incoming) && this.#close());
    workspace.onChange((changed) => {
      if (changed === "answer" || !this.#source) return;
      this.#reset("Waiting for the schema…");
      this.#rerun = window.setTimeout(() => this.#start(), RERUN_DELAY_MS);
    });
  }

  openFile(file: File): void {
    this.#open({ file, noun: "Line", isPasted: false });
  }

  /** The way from pasted text to a batch, if the report has found several answers in it. */
  offerFor(report: Report): Child {
    const { text } = this.#workspace.answer;
    if (!mayBeBatch(text, report)) return undefined;
    const open = button("Check as batch", () => this.#open(sourceOfPasted(text, report)));
    return h("p", { className: "offer" }, "Several answers? See what fails most.", open);
  }

  #open(source: Source): void {
    this.#source = source;
    byId("batch-name").textContent = source.file.name;
    byId("batch-whole").hidden = source.isPasted;
    this.#tabs.select("batch");
    byId("batch").focus();
    this.#start();
  }

  #close(): void {
    this.#source = undefined;
    this.#reset("");
    this.#tabs.close("batch");
  }

  async #start(): Promise<void> {
    const source = this.#source;
    if (!source) return;
    const run = this.#reset("Checking…");
    const isCurrent = () => run === this.#run;
    this.#showRunning(true);
    const slices = slicesOf(source.file, (bytes) => {
      if (isCurrent()) this.#progress.value = bytes / source.file.size;
    });
    let drawnAt = performance.now();
    const onProgress = (soFar: BatchSummary) => {
      if (!isCurrent() || performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      this.#draw(soFar, source);
    };
    try {
      const { schema, options } = this.#workspace;
      const summary = await this.#checker.batch(schema.text, slices, { ...options, onProgress });
      if (isCurrent()) this.#finish(summary, source);
    } catch (error) {
      if (isCurrent()) this.#reset(`The file could not be read. ${causeOf(error)} Open it again.`);
    }
  }

  /** Ends the current run and takes its results off the page. */
  #reset(state: string): number {
    clearTimeout(this.#rerun);
    this.#checker.stop();
    this.#progress.value = 0;
    this.#showRunning(false);
    byId("batch-state").textContent = state;
    byId("batch-exports").hidden = byId("batch-again").hidden = true;
    fill(byId("batch-chart"));
    return ++this.#run;
  }

  #finish(summary: BatchSummary, source: Source): void {
    const answers = counted(summary.total, "answer");
    this.#showRunning(false);
    this.#draw(summary, source);
    byId("batch-state").textContent = summary.complete ? `Checked ${answers}.` : `Stopped after ${answers}.`;
    byId("batch-again").hidden = summary.complete;
    byId("batch-exports").hidden = false;
    byId("batch-json").onclick = () =>
      saveFile("misfit-batch.json", "application/json", `${JSON.stringify(summary, null, 2)}\n`);
    byId("batch-csv").onclick = () => saveFile("misfit-batch.csv", "text/csv", csvOf(summary));
  }

  #showRunning(isRunning: boolean): void {
    if (document.activeElement?.matches("#batch-stop, #batch-again")) byId("batch").focus();
    byId("batch-stop").hidden = this.#progress.hidden = !isRunning;
    // It is redrawn as the run goes on, which would close a bar under the user's hand.
    byId("batch-chart").inert = isRunning;
  }

  #draw(summary: BatchSummary, { file, noun }: Source): void {
    const open = (line: number) =>
      lineOf(file, line).then(
        (text) => {
          this.#edit(text, `${noun.toLowerCase()} ${numeral(line)}`);
          notify(`${noun} ${numeral(line)} is in the editor.`, button("Back to the batch", back, "link"));
        },
        (error) => notify(`${noun} ${numeral(line)} could not be read. ${causeOf(error)}`),
      );
    const back = () => this.#source && this.#tabs.select("batch");
    fill(byId("batch-chart"), ...(summary.total > 0 ? chartOf(summary, { noun, open }) : []));
  }

  async #openWhole(file: File): Promise<void> {
    const { text, problem } = await readFile(file);
    if (text !== undefined) this.#edit(text, file.name);
    if (problem) notify(problem);
  }

  #edit(answer: string, by: string): void {
    this.#workspace.replace({ answer }, { by, isRepeatable: true });
    this.#tabs.select("findings");
    byId("findings-tab").focus();
  }
}
