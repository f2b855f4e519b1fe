// The lines under the verdict: what the libraries that do not decide would say. And the choice of the one that does.
import type { Gate, GateName, Options, Report } from "../../worker/library/types.ts";
import { GATE_LABELS, GATE_NAMES, gatesOf } from "../../worker/wording/gates.ts";
import { button, byId, fill, h, symbol, type Tone } from "../ui/dom.ts";
import { optionsOf, type Settings } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import type { RowActions } from "./rows.ts";

export const OUTCOMES = { accepted: "would accept it", refused: "would refuse it", none: "has no estimate" };

/** The validator that the user chose decides the outcome. "all" and the likely one only change what is shown. */
export function gateOptions({ gate }: Settings): Options {
  const name = GATE_NAMES.find((known) => known === gate);
  if (name) return { gate: name };
  if (gate === "all") return { gates: GATE_NAMES };
  return gate === "none" ? { gate: "ajv" } : { likelyGate: true };
}

/** All that a check of the answer takes. */
export function checkOptions(settings: Settings): Options {
  return { ...optionsOf(settings), ...gateOptions(settings) };
}

/** Where a library decides from source code, its own checks of formats have been applied. */
export function uncheckedFormatsOf(part: Report, language: Report["language"]): Report["uncheckedFormats"] {
  return language && part.gate ? [] : part.uncheckedFormats;
}

export class GateLine {
  readonly #workspace: Workspace;
  readonly #actions: RowActions;
  readonly #line = byId("gates");
  readonly #menu = byId<HTMLSelectElement>("gate");
  readonly #answers = byId("gate-answers");

  constructor(workspace: Workspace, actions: RowActions) {
    this.#workspace = workspace;
    this.#actions = actions;
    this.#menu.onchange = () => workspace.setOptions({ gate: this.#menu.value || undefined });
  }

  show(report: Report | undefined): void {
    this.#answers.inert = false;
    this.#menu.value = this.#workspace.options.gate ?? "";
    // A link can name a library that this release does not have.
    if (this.#menu.selectedIndex < 0) this.#menu.value = "";
    const hasAnswer = report && !this.#workspace.answer.isBlank;
    const gates = hasAnswer ? gatesOf(report) : [];
    const others = gates.filter(([name]) => name !== report?.gate);
    fill(this.#answers, ...others.map(([name, gate]) => this.#row(name, gate, report as Report)));
    // The code's own library is not estimated from the printed schema, so the remark on that is not for it.
    const isEstimated = gates.some(([name]) => name !== report?.language);
    byId("gate-remark").hidden = !isEstimated;
    this.#line.hidden = !isEstimated && others.length === 0;
    this.#nameDefault(GATE_NAMES.find((name) => name === report?.language));
  }

  /** Unless the user chooses another, the library that the source code is for decides. */
  #nameDefault(library: GateName | undefined): void {
    const own = library && GATE_LABELS[library];
    for (const option of this.#menu.options) {
      if (option.value === "") option.text = own ? `${own}, as in the code` : "Ajv, and the likely library";
      if (option.value === "all") option.text = own ? `${own}, and the others` : "Ajv, and all three";
    }
  }

  /** The text has changed, so no place may be shown. */
  expire(): void {
    this.#answers.inert = true;
  }

  blank(): void {
    this.#line.hidden = true;
    fill(this.#answers);
  }

  #row(name: GateName, gate: Gate, report: Report): HTMLElement {
    const tone = toneOf(gate, report);
    const detail = gate.outcome === "refused" ? gate.printed : gate.outcome === "none" && gate.message;
    const { span, decodedSpan } = gate.outcome === "refused" ? gate : {};
    return h(
      "li",
      { className: tone },
      symbol(tone),
      h("strong", {}, `${GATE_LABELS[name]} ${OUTCOMES[gate.outcome]}`),
      detail && ". ",
      detail && h(gate.outcome === "refused" ? "code" : "span", {}, detail),
      " ",
      span && button("Show it", () => this.#actions.show("answer", span, decodedSpan), "link"),
    );
  }
}

/** Green is only for a pass. A library sees only the JSON, so it may accept an answer that was cut off. */
export function toneOf(gate: Gate, { outcome }: Report): Tone {
  if (gate.outcome === "accepted") return outcome === "passed" ? "good" : "warning";
  return gate.outcome === "refused" ? "bad" : "neutral";
}
