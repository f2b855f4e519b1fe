// The schema's constraints in plain words, with those that fail marked.
import type { Checker, ExplainedNode, Report, Violation } from "../../worker/library/types.ts";
import { counted, messageOf } from "../../worker/wording/words.ts";
import { button, byId, fill, h, remark, symbol } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import { optionsOf } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { failuresByNode } from "./failures.ts";
import type { RowActions } from "./rows.ts";

const DEEPEST_INDENT = 12;

export class Explanation {
  readonly panel = byId("explanation");
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #actions: RowActions;
  #part: Report | undefined;
  /** Where the user was reading before an edit. */
  #scrollTop = 0;

  constructor(workspace: Workspace, checker: Checker, actions: RowActions) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#actions = actions;
    workspace.onChange((changed, isNewText) => {
      if (changed === "schema" && isNewText) this.#scrollTop = 0;
      else if (this.#part && !this.panel.inert) this.#scrollTop = this.panel.scrollTop;
      this.#part = undefined;
      if (this.panel.hidden) fill(this.panel);
    });
  }

  async show(part: Report): Promise<void> {
    if (part === this.#part) return;
    this.#part = part;
    const { schema, options } = this.#workspace.work;
    const contents = await this.#checker
      .explain(schema, { ...optionsOf(options), tool: part.tool ?? options.tool })
      .then(
        ({ nodes, truncated, schemaIssues, notes }) => {
          const cause = schemaIssues.find(({ fatal }) => fatal) ?? notes.at(-1);
          if (nodes.length === 0) return [remark(`There is nothing to explain yet. ${cause?.message ?? ""}`)];
          const failures = failuresByNode(nodes, part.violations);
          const tree = new PagedList("tree", nodes, (node) => this.#row(node, failures.get(node) ?? []), 200);
          return [
            tree.element,
            truncated && remark("The schema goes on, but is too large to explain in full."),
          ];
        },
        (error) => [remark(messageOf(error))],
      );
    if (part !== this.#part) return;
    fill(this.panel, ...contents);
    this.panel.inert = false;
    this.panel.scrollTop = this.#scrollTop;
  }

  #row(node: ExplainedNode, failures: Violation[]): HTMLLIElement {
    const { label, summary, span, depth } = node;
    const [first] = failures;
    const name = label || '""';
    const row = h(
      "li",
      { className: first ? "fails" : "", ariaLevel: String(depth + 1) },
      h(
        "p",
        {},
        span ? button(name, () => this.#actions.show("schema", span), "link name") : h("b", {}, name),
        ` ${summary}`,
      ),
      first &&
        h(
          "button",
          { type: "button", className: "link failures", onclick: () => this.#actions.showViolation(first) },
          symbol("bad"),
          counted(failures.length, "violation"),
        ),
    );
    row.style.setProperty("--depth", String(Math.min(depth, DEEPEST_INDENT)));
    return row;
  }
}
