// The tab that shows the JSON Schema that source code stands for.
import type { Checker, PlainSchema, Report } from "../../worker/library/types.ts";
import { counted, messageOf } from "../../worker/wording/words.ts";
import { Editor } from "../editor/editor.ts";
import { copy } from "../ui/clipboard.ts";
import { byId } from "../ui/dom.ts";
import type { Tabs } from "../ui/tabs.ts";
import { optionsOf } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";

const PANEL = "plain-schema";
const ORIGINS: Partial<Record<PlainSchema["language"], string>> = {
  pydantic: "As model_json_schema() prints it.",
  zod: "As z.toJSONSchema() prints it, for input.",
  typescript: "What the type stands for.",
};

export class PlainSchemaView {
  readonly #workspace: Workspace;
  readonly #checker: Checker;
  readonly #tabs: Tabs;
  readonly #copy = byId("copy-plain-schema");
  /** Made on first use, so that those who paste JSON do not wait for it. */
  #editor: Editor | undefined;
  /** Unset from an edit until its report arrives. */
  #part: Report | undefined;

  constructor(workspace: Workspace, checker: Checker, tabs: Tabs) {
    this.#workspace = workspace;
    this.#checker = checker;
    this.#tabs = tabs;
    this.#copy.onclick = () => this.#editor && copy(this.#editor.text, "JSON Schema");
    tabs.addEventListener("change", () => this.#refresh());
    workspace.onChange(() => {
      this.#part = undefined;
      byId(PANEL).inert = true;
    });
  }

  /** The part says which definition is in use. */
  show(part: Report | undefined): void {
    this.#part = part;
    if (this.#workspace.schema.language) byId(`${PANEL}-tab`).hidden = false;
    else this.#tabs.close(PANEL);
    this.#refresh();
  }

  async #refresh(): Promise<void> {
    const part = this.#part;
    if (!part || this.#tabs.selected !== PANEL) return;
    const { schema, options } = this.#workspace.work;
    const [text, caption] = await this.#checker
      .schemaOf(schema, { ...optionsOf(options), tool: part.tool ?? options.tool })
      .then(
        (plain) => (plain ? [plain.text, captionOf(plain)] : ["", whyNone(part)]),
        (error) => ["", messageOf(error)],
      );
    if (part !== this.#part) return;
    byId("plain-schema-caption").textContent = caption ?? "";
    this.#copy.hidden = byId("plain-schema-editor").hidden = !text;
    this.#editor ??= new Editor(byId("plain-schema-editor"), { name: "JSON Schema" });
    this.#editor.replace(text ?? "");
    byId(PANEL).inert = false;
  }
}

function captionOf({ language, unread }: PlainSchema): string {
  const lack = unread.length > 0 ? ` It leaves out ${counted(unread.length, "underlined place")}.` : "";
  return `${ORIGINS[language]}${lack}`;
}

function whyNone({ schemaIssues }: Report): string {
  const cause =
    schemaIssues.find(({ fatal }) => fatal)?.message ?? 'Choose a definition under "Check against".';
  return `There is no JSON Schema yet. ${cause}`;
}
