// One row for each provider, with a button for each of its two modes.
import type {
  Acceptance,
  Compatibility,
  ProviderReport,
  RewriteTarget,
  Target,
} from "../../worker/library/types.ts";
import { h, symbol, type Tone } from "../ui/dom.ts";

export const TONES: Record<Acceptance, Tone> = { accepted: "good", doubtful: "warning", refused: "bad" };

const ROWS: [provider: string, ...modes: [Target, string][]][] = [
  ["OpenAI", ["openai", "Strict"], ["openai-tools", "Plain tools"]],
  ["Anthropic", ["anthropic", "Strict"], ["anthropic-tools", "Plain tools"]],
  ["Gemini", ["gemini", "JSON Schema"], ["gemini-openapi", "OpenAPI"]],
];

export function glance(
  { asSent, targets }: ProviderReport,
  chosen: RewriteTarget,
  choose: (target: RewriteTarget) => void,
): HTMLElement {
  const cell = (target: RewriteTarget, mode: string, { outcome, summary }: Compatibility) =>
    h(
      "button",
      {
        type: "button",
        value: target,
        ariaPressed: String(target === chosen),
        onclick: () => choose(target),
      },
      symbol(TONES[outcome]),
      h("span", {}, h("b", {}, `${mode} `), h("small", { title: summary }, `${outcome}: ${summary}`)),
    );
  const row = (name: string, cells: HTMLElement[]) =>
    h("div", { role: "group", ariaLabel: name }, h("h3", {}, name), ...cells);
  return h(
    "div",
    { className: "glance" },
    asSent && row("As sent", [cell("as-sent", asSent.label, asSent)]),
    ...ROWS.map(([provider, ...modes]) =>
      row(
        provider,
        modes.map(([target, mode]) => cell(target, mode, targets[target])),
      ),
    ),
  );
}
