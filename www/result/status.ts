// The status area: whether the answer passed, and Ajv's verdict.
import type { Report } from "../../worker/library/types.ts";
import { byId, fill, h, symbol } from "../ui/dom.ts";
import { type Summary, summarise, summariseVerdict } from "./summary.ts";

const status = byId("status");
/** Keeps the last status in view for a moment after an edit, so that it does not blink. Screen readers skip it. */
const afterimage = byId("status-afterimage");

export function statusRows(report: Report): HTMLElement[] {
  const summary = summarise(report);
  const verdict = summariseVerdict(report.verdict);
  // A check that was stopped gives the same reason in both rows.
  const detail = summary.detail?.startsWith(verdict.detail ?? "") ? undefined : verdict.detail;
  return [
    row("match", summary, report.caveat),
    row("verdict", { ...verdict, detail }, report.verdictCaveat, "Ajv's verdict (Salyro-style)"),
  ];
}

export function showReport(report: Report, isAnswerEmpty: boolean): void {
  if (isAnswerEmpty && report.status === "not-json") {
    showMessage(
      "Paste the model's answer",
      "Or the provider's error. Until then, see whether each provider takes the schema.",
    );
  } else {
    show(statusRows(report));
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
    h("p", { className: "headline" }, `${headline} `),
    detail && h("p", { className: "detail" }, `${detail} `),
    caveat !== undefined && h("p", { className: "caveat" }, `${caveat} `),
  );
}
