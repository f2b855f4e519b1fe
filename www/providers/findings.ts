// The findings of one target, the gravest first.
import type { Compatibility, Effect, Finding } from "../../worker/library/types.ts";
import { counted } from "../../worker/wording/words.ts";
import { controls, type RowActions, row, tag } from "../result/rows.ts";
import { disclosure } from "../ui/disclosure.ts";
import { button, type Child, h, remark, type Tone } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";

/** More unenforced keywords than this are folded away. */
const MOST_UNFOLDED = 6;

const EFFECTS: Record<Effect, [Tone, string]> = {
  refused: ["bad", "refused"],
  doubtful: ["warning", "may be refused"],
  degraded: ["warning", "degraded"],
  unenforced: ["neutral", "not enforced"],
};

export function findingsOf(
  { label, findings, caveat, truncated }: Compatibility,
  actions: RowActions,
): Child[] {
  const list = (some: Finding[]) =>
    new PagedList("rows", some, (finding) => findingRow(finding, actions)).element;
  const unenforced = findings.filter(({ effect }) => effect === "unenforced");
  const isFolded = unenforced.length > MOST_UNFOLDED;
  return [
    caveat && remark(caveat),
    findings.length === 0 && remark(`${label} has no rule against anything in this schema.`),
    list(isFolded ? findings.slice(0, -unenforced.length) : findings),
    isFolded &&
      disclosure("unenforced", [`${counted(unenforced.length, "keyword")} not enforced`], () => [
        list(unenforced),
      ]),
    truncated && remark("There are more findings than can be listed."),
  ];
}

export function placeOf({ tool, schemaPath }: Pick<Finding, "tool" | "schemaPath">): string {
  const path = schemaPath === "#" ? "(root)" : schemaPath;
  return tool === undefined ? path : `${tool} ${path}`;
}

function findingRow(finding: Finding, actions: RowActions): HTMLLIElement {
  const { effect, message, doubt, span, source, rule } = finding;
  const [tone, words] = EFFECTS[effect];
  return row(
    "finding",
    tone,
    h("p", { className: "row-title" }, h("code", { className: "path" }, placeOf(finding)), " ", tag(words)),
    h("p", { className: "message" }, message, effect === "doubtful" && doubt && ` ${doubt}`),
    h("p", { className: "source" }, `${rule} · ${source}`),
    controls(
      span,
      button("Show in schema", () => actions.show("schema", span), "link"),
    ),
  );
}
