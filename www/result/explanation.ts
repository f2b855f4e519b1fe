// The schema's constraints in plain words, with those that fail marked.
import type { Checker, ExplainedNode, Report } from "../../worker/library/types.ts";
import { counted, messageOf } from "../../worker/wording/words.ts";
import { button, byId, fill, h, remark, symbol } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import type { Workspace } from "../work/workspace.ts";
import { checkOptions } from "./gates.ts";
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

  /** `position` is the part's among those of its report. */
  async show(part: Report, position: number): Promise<void> {
    if (part === this.#part) return;
    this.#part = part;
    const { schema, answer, options } = this.#workspace.work;
    const contents = await this.#checker
      .explainWith(schema, answer, position, { ...checkOptions(options), tool: part.tool ?? options.tool })
      .then(
        ({ nodes, truncated, schemaIssues, notes }) => {
          const cause = schemaIssues.find(({ fatal }) => fatal) ?? notes.at(-1);
          if (nodes.length === 0) return [remark(`There is nothing to explain yet. ${cause?.message ?? ""}`)];
          return [
            this.#tree(nodes, part),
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

  #tree(nodes: ExplainedNode[], { violations }: Report): HTMLElement {
    // These are marked in a definition that stands under another field, so their marks say where they are.
    const reachedByLink = new Set(
      nodes.flatMap((node) => (node.sameAs === undefined ? [] : (node.violations ?? []))),
    );
    const goTo = (node: ExplainedNode | undefined) => {
      const row = node && tree.rowOf(node);
      row?.scrollIntoView({ block: "center" });
      row?.querySelector("button")?.focus({ preventScroll: true });
    };
    const markOf = ({ sameAs, violations: indices = [] }: ExplainedNode) => {
      const own = indices.filter((index) => index < violations.length);
      const [index = -1] = own;
      const first = violations[index];
      if (!first) return undefined;
      const where =
        sameAs !== undefined
          ? " inside"
          : reachedByLink.has(index) && `${own.length > 1 ? ", first" : ""} at ${first.path}`;
      const onclick = () => this.#actions.showViolation(first);
      const properties = { type: "button", className: "link failures", onclick } as const;
      return h("button", properties, symbol("bad"), counted(own.length, "violation") + (where || ""));
    };
    const rowOf = (node: ExplainedNode) => {
      const { label, summary, span, depth, sameAs } = node;
      const name = label || '""';
      const mark = markOf(node);
      const sentence = h(
        "p",
        {},
        span ? button(name, () => this.#actions.show("schema", span), "link name") : h("b", {}, name),
        ` ${summary} `,
        sameAs !== undefined && button("Go to it", () => goTo(nodes[sameAs]), "link"),
      );
      const row = h("li", { className: mark ? "fails" : "", ariaLevel: String(depth + 1) }, sentence, mark);
      row.style.setProperty("--depth", String(Math.min(depth, DEEPEST_INDENT)));
      return row;
    };
    const tree: PagedList<ExplainedNode> = new PagedList("tree", nodes, rowOf, 200);
    return tree.element;
  }
}
