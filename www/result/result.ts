// Puts a report on the page, and knows which part and which violation the user is at.
import type { Checker, Note, Report, Violation } from "../../worker/library/types.ts";
import { Providers } from "../providers/providers.ts";
import { RestoreOffers } from "../providers/restore.ts";
import { button, byId, type Child, fill } from "../ui/dom.ts";
import type { Tabs } from "../ui/tabs.ts";
import { editDocument } from "../work/documents.ts";
import { SIDES } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { Actions } from "./actions.ts";
import { ApplicableControls } from "./applicable.ts";
import { Explanation } from "./explanation.ts";
import { connectFieldChoice, WHOLE_VALUE } from "./field-choice.ts";
import { Findings } from "./findings.ts";
import { GateLine } from "./gates.ts";
import { ModelText } from "./model-text.ts";
import { partsOf } from "./parts.ts";
import { PlainSchemaView } from "./plain-schema.ts";
import { Reading } from "./reading.ts";
import type { RowActions } from "./rows.ts";
import { dropAfterimage, showReport } from "./status.ts";
import { underlinesOf } from "./underlines.ts";

/** Where the user was in the list before an edit. */
interface Bookmark {
  partLabel: string | undefined;
  rowsInView: number;
  scrollTop: number;
}

export class Result {
  readonly #workspace: Workspace;
  readonly #tabs: Tabs;
  readonly #offerBatch: (report: Report) => Child;
  readonly #actions: Actions;
  readonly #controls: ApplicableControls;
  readonly #findings: Findings;
  readonly #gateLine: GateLine;
  readonly #explanation: Explanation;
  readonly #providers: Providers;
  readonly #restoreOffers: RestoreOffers;
  readonly #reading: Reading;
  readonly #plainSchema: PlainSchemaView;
  readonly #rowActions: RowActions;
  readonly #modelText: ModelText;
  #bookmark: Bookmark | undefined;
  /** All three are unset from an edit until its report arrives. */
  #report: Report | undefined;
  #part: Report | undefined;
  #violation: Violation | undefined;

  constructor(workspace: Workspace, checker: Checker, tabs: Tabs, offerBatch: (report: Report) => Child) {
    this.#workspace = workspace;
    this.#tabs = tabs;
    this.#offerBatch = offerBatch;
    const rowActions: RowActions = {
      showViolation: (violation) => this.#showViolation(violation),
      show: (side, span, decodedSpan) => {
        if (!this.#report) return;
        const goBack = this.#wayBackTo(document.activeElement);
        if (side === "answer") this.#modelText.showPlace(span, decodedSpan, goBack);
        else workspace.schema.show(span, goBack);
      },
      showInDocument: ({ document: uri, span }) => editDocument(workspace, uri, span),
      chooseTool: (tool) => {
        workspace.setOptions({ tool });
        byId("findings-tab").focus();
      },
      repair: () => this.#actions.mend("repair"),
      rewriteFor: (destination) => this.#providers.rewriteFor(destination),
      supplyDocument: (uri) => editDocument(workspace, uri),
      checkAt: (at) => {
        workspace.setOptions({ at });
        byId("end-field-choice").focus();
      },
      offerWhole: () =>
        workspace.options.at === undefined &&
        button("The whole value is the answer", () => rowActions.checkAt(WHOLE_VALUE)),
      swap: () => {
        workspace.swap();
        workspace.schema.focus();
      },
    };
    this.#actions = new Actions(workspace, checker, tabs, () => this.#report);
    this.#controls = new ApplicableControls(workspace, checker, tabs);
    connectFieldChoice(workspace, checker);
    this.#findings = new Findings(rowActions);
    this.#gateLine = new GateLine(workspace, rowActions);
    this.#explanation = new Explanation(workspace, checker, rowActions);
    this.#rowActions = rowActions;
    this.#plainSchema = new PlainSchemaView(workspace, checker, tabs);
    this.#reading = new Reading(workspace, rowActions);
    this.#modelText = new ModelText(workspace, checker);
    this.#providers = new Providers(workspace, checker, tabs, rowActions);
    this.#restoreOffers = new RestoreOffers(workspace, checker, () => this.#report);
    byId("schema-find").onclick = () => workspace.schema.find();
    byId("answer-find").onclick = () => this.#modelText.visibleEditor.find();
    // This listener comes before the one that starts the next check, so the last report is still here.
    workspace.onChange((_, isNewText) => {
      // In a low window the whole pane scrolls, and a new result must start with its headline.
      if (isNewText) byId("result").scrollTop = 0;
      if (isNewText) this.#bookmark = undefined;
      else if (this.#report) this.#bookmark = this.#currentBookmark();
    });
    tabs.addEventListener("change", () => this.#explain());
  }

  show(report: Report): void {
    if (this.#changesPick(report)) return;
    this.#report = report;
    // A check that was cut short does not say what the schema is written in.
    if (!["stopped", "too-large"].includes(report.status)) this.#workspace.schema.language = report.language;
    showReport(report, this.#workspace.answer.isBlank, this.#rowActions);
    this.#gateLine.show(report);
    for (const side of SIDES) this.#workspace[side].mark(underlinesOf(report, side));
    this.#findings.show(report, (part) => this.#showPart(part), this.#offerBatch(report));
    this.#findings.panel.inert = false;
    const bookmark = this.#bookmark;
    const samePart = report.parts?.find(({ label }) => label === bookmark?.partLabel)?.report;
    this.#showPart(samePart ?? partToOpen(report), bookmark?.rowsInView);
    this.#findings.panel.scrollTop = bookmark?.scrollTop ?? 0;
    this.#providers.show(report);
    this.#controls.show(report);
    this.#restoreOffers.show(report, this.#findings.panel);
  }

  /** The text has changed, so nothing of the last report may be acted on. */
  expire(): void {
    this.#report = this.#part = this.#violation = undefined;
    this.#findings.panel.inert = this.#explanation.panel.inert = true;
    this.#gateLine.expire();
  }

  /** Removes the last report, because the next is slow and the old one could be mistaken for it. */
  blank(): void {
    dropAfterimage();
    fill(this.#findings.panel);
    fill(this.#explanation.panel);
    this.#providers.blank();
    this.#workspace.schema.mark([]);
    this.#workspace.answer.mark([]);
    this.#gateLine.blank();
    this.#reading.blank();
    this.#modelText.blank();
    this.#controls.disable();
  }

  /** No report is coming. */
  clear(): void {
    this.blank();
    this.#workspace.schema.language = undefined;
    this.#plainSchema.show(undefined);
    this.#controls.show(undefined);
    this.#gateLine.show(undefined);
    this.#reading.show(undefined);
    this.#modelText.show(undefined);
  }

  /** Goes to the next or previous violation, through all parts, from the cursor if that has moved. */
  step(direction: 1 | -1): void {
    const all = this.#report ? partsOf(this.#report).flatMap((part) => part.violations) : [];
    const cursor = this.#workspace.answer.selection.start;
    const current = this.#violation?.span.start === cursor ? all.indexOf(this.#violation) : -1;
    let index = current + direction;
    if (current < 0) {
      // With none at or after the cursor, the list starts over.
      const ahead = Math.max(
        0,
        all.findIndex(({ span }) => span.start >= cursor),
      );
      index = direction > 0 ? ahead : ahead - 1;
    }
    const violation = all.at(index % all.length);
    if (!violation) return;
    this.#tabs.select("findings");
    this.#showViolation(violation);
  }

  /** Drops a "Check against" choice that this schema lacks, or restores one that it has. Either starts a new check. */
  #changesPick({ status, tools = [] }: Report): boolean {
    // A schema that cannot be read just now, in the middle of an edit, may still have the tool.
    if (["bad-schema", "too-large", "stopped"].includes(status)) return false;
    const { options, droppedPicks } = this.#workspace;
    const tool = droppedPicks.pickAmong(tools, options.tool);
    if (tool === options.tool) return false;
    this.#workspace.setOptions({ tool });
    return true;
  }

  #showViolation(violation: Violation): void {
    if (!this.#report) return;
    const part = partsOf(this.#report).find(({ violations }) => violations.includes(violation));
    if (part && part !== this.#part) this.#showPart(part);
    this.#violation = violation;
    const row = part && this.#tabs.selected === "findings" ? this.#findings.point(violation) : undefined;
    row?.scrollIntoView({ block: "nearest" });
    const goBack = this.#wayBackTo(row?.querySelector("button") ?? document.activeElement);
    this.#modelText.showPlace(violation.span, violation.decodedSpan, goBack);
  }

  /** Returns the focus to the control, or to the list if an edit has since removed that control. */
  #wayBackTo(control: Element | null): () => void {
    return () => {
      const isThere = control instanceof HTMLButtonElement && control.checkVisibility();
      const target = isThere ? control : byId(this.#tabs.selected);
      target.focus({ preventScroll: true });
      (target.closest("li") ?? target).scrollIntoView({ block: "nearest" });
    };
  }

  #currentBookmark(): Bookmark {
    const { rowsInView, panel } = this.#findings;
    const partLabel = this.#report?.parts?.find(({ report }) => report === this.#part)?.label;
    return { partLabel, rowsInView, scrollTop: panel.scrollTop };
  }

  #showPart(part: Report, rowsInView?: number): void {
    this.#part = part;
    const isAnswerEmpty = this.#workspace.answer.isBlank;
    this.#findings.showPart(part, (note: Note) => !(isAnswerEmpty && note.about === "answer"), rowsInView);
    this.#reading.show(part);
    this.#plainSchema.show(part);
    this.#modelText.show(part);
    this.#explain();
  }

  #explain(): void {
    if (!this.#report || !this.#part || this.#tabs.selected !== "explanation") return;
    this.#explanation.show(this.#part, partsOf(this.#report).indexOf(this.#part));
  }
}

/** Of the parts that give the whole its outcome, the first with something to show. */
function partToOpen(report: Report): Report {
  const worst = partsOf(report).filter(({ outcome }) => outcome === report.outcome);
  return (
    worst.find(({ violations }) => violations.length > 0) ??
    worst.find(({ caveat }) => caveat) ??
    worst[0] ??
    report
  );
}
