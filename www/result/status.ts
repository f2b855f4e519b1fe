// The status area: whether the answer passed, the word of the library that decides, and Ajv's verdict.
import type { Report } from "../../worker/library/types.ts";
import { GATE_LABELS } from "../../worker/wording/gates.ts";
import { button, byId, fill, h, symbol, withCode } from "../ui/dom.ts";
import { OUTCOMES, toneOf } from "./gates.ts";
import type { RowActions } from "./rows.ts";
import { type Summary, summarise, summariseVerdict } from "./summary.ts";

const status = byId("status");
/** Keeps the last status in view for a moment after an edit, so that it does not blink. Screen readers skip it. */
const afterimage = byId("status-afterimage");

export function statusRows(report: Report, actions?: RowActions): HTMLElement[] {
  const summary = summarise(report);
  const verdict = summariseVerdict(report.verdict);
  // A check that was stopped gives the same reason in both rows.
  const detail = summary.detail?.startsWith(verdict.detail ?? "") ? undefined : verdict.detail;
  return [
    row("match", summary, report.caveat),
    ...libraryRows(report, actions),
    row("verdict", { ...verdict, detail }, report.verdictCaveat, "Ajv's verdict (Salyro-style)"),
  ];
}

function libraryRows(report: Report, actions?: RowActions): HTMLElement[] {
  const gate = report.gate && report.gates?.[report.gate];
  if (!report.gate || !gate) return [];
  // The headline or Ajv's row already says why there is no estimate.
  const isSaid = report.cause === "unread" || report.verdict.outcome === "none";
  if (gate.outcome === "none" && isSaid) return [];
  const headline = `${GATE_LABELS[report.gate]} ${OUTCOMES[gate.outcome]}`;
  let detail: string | undefined;
  if (gate.outcome === "refused") detail = gate.printed;
  if (gate.outcome === "none") detail = gate.message.replaceAll("`", "");
  const element = row("library", { tone: toneOf(gate, report), headline, detail });
  const { span, decodedSpan } = gate.outcome === "refused" ? gate : {};
  if (span && actions) {
    const showIt = button("Show it", () => actions.show("answer", span, decodedSpan), "link");
    element.querySelector(".headline")?.after(showIt, " ");
  }
  return [element];
}

export function showReport(report: Report, isAnswerEmpty: boolean, actions: RowActions): void {
  if (isAnswerEmpty && report.status === "not-json") {
    showMessage(
      "Paste the model's answer",
      "Or the provider's error. Until then, see whether each provider takes the schema.",
    );
  } else {
    show(statusRows(report, actions));
  }
}

export function showMessage(headline: string, detail?: string): void {
  show([row("match", { tone: "neutral", headline, detail })]);
}

export function showChecking(): void {
  const last = status.ariaBusy === "true" ? [...afterimage.children] : [...status.children];
  showMessage("Checking…");
  fill(afterimage, ...last);
  status.ariaBusy = "true";
}

export function showStillChecking(): void {
  showMessage("Still checking…", "The check ends by itself at ten seconds.");
  status.append(h("progress", { ariaLabel: "Checking" }));
}

export function dropAfterimage(): void {
  fill(afterimage);
}

function show(rows: HTMLElement[]): void {
  dropAfterimage();
  fill(status, ...rows);
  status.ariaBusy = "false";
}

function row(className: string, summary: Summary, caveat?: string, label?: string): HTMLElement {
  const { headline, detail } = summary;
  const tone = caveat !== undefined && summary.tone === "good" ? "warning" : summary.tone;
  return h(
    "div",
    { className: `answer-row ${className} ${tone}` },
    symbol(tone),
    label && h("p", { className: "label" }, `${label} `),
    h("p", { className: "headline" }, ...withCode(`${headline} `)),
    detail && h("p", { className: "detail" }, `${detail} `),
    caveat !== undefined && h("p", { className: "caveat" }, `${caveat} `),
  );
}
