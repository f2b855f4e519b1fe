// Which line of the schema's explanation each violation belongs to.
import type { ExplainedNode, Violation } from "../../worker/library/types.ts";

/** These are an object's or an array's rules, but their violations point at one of its members. */
const POINT_AT_A_MEMBER = [
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "items",
  "additionalItems",
  "unevaluatedItems",
  "uniqueItems",
];

interface Line {
  node: ExplainedNode;
  steps: string[];
}

export function failuresByNode(
  nodes: ExplainedNode[],
  violations: Violation[],
): Map<ExplainedNode, Violation[]> {
  const lines = nodes.map((node) => ({ node, steps: node.path.split("/") }));
  const failures = new Map<ExplainedNode, Violation[]>();
  for (const violation of violations) {
    const owner = ownerOf(violation, lines);
    if (!owner) continue;
    const own = failures.get(owner) ?? [];
    own.push(violation);
    failures.set(owner, own);
  }
  return failures;
}

/** One definition can serve several fields, so the place in the data must agree as well as the rule. */
function ownerOf(violation: Violation, lines: Line[]): ExplainedNode | undefined {
  const steps = violation.instancePath.split("/");
  const onTheWay = lines.filter(
    (line) =>
      line.steps.length <= steps.length &&
      line.steps.every((step, index) => step === "*" || step === steps[index]),
  );
  const mostStepsBelow = POINT_AT_A_MEMBER.includes(violation.keyword) ? 1 : 0;
  const exact = onTheWay.find(
    (line) => steps.length - line.steps.length <= mostStepsBelow && hasRuleOf(violation, line.node),
  );
  // A recursive schema is explained only once, so a deeper violation counts at the line where it recurs.
  const deepest = onTheWay.toSorted((one, other) => other.steps.length - one.steps.length)[0];
  return (exact ?? deepest)?.node;
}

function hasRuleOf({ schemaPath, keyword }: Violation, node: ExplainedNode): boolean {
  if (!schemaPath.startsWith(node.schemaPath)) return false;
  const rule = schemaPath.slice(node.schemaPath.length);
  return keyword === "false" ? rule === "" : `${rule}/`.startsWith(`/${keyword}/`);
}
