// Which part of the pasted value is the answer. The user can always say, also where Misfit has offered nothing.
import type { Checker, Field } from "../../worker/library/types.ts";
import { openDialog } from "../ui/dialog.ts";
import { button, byId, fill, h } from "../ui/dom.ts";
import type { Workspace } from "../work/workspace.ts";

/** As the option `at`, it says that the whole value is the answer, whatever it looks like. */
export const WHOLE_VALUE = "$";

export function connectFieldChoice(workspace: Workspace, checker: Checker): void {
  // A choice is always shown, since it also applies to every later paste.
  const render = () => {
    const { at } = workspace.options;
    const isWhole = at === WHOLE_VALUE;
    const path = h("code", { className: "path" }, at);
    byId("field-choice").hidden = at === undefined;
    byId("choose-field").hidden = workspace.answer.isBlank;
    fill(
      byId("field-text"),
      ...(isWhole ? ["The whole value is the answer."] : ["Checking only ", path, "."]),
    );
    byId("end-field-choice").textContent = isWhole ? "Let Misfit find the answer" : "Check the whole answer";
  };
  byId("end-field-choice").onclick = () => {
    workspace.setOptions({ at: undefined });
    byId("findings-tab").focus();
  };
  byId("choose-field").onclick = async () => {
    const fields = await checker.fields(workspace.answer.text).catch(() => []);
    if (!document.querySelector("dialog[open]")) askForField(workspace, fields);
  };
  workspace.onChange(render);
  render();
}

function askForField(workspace: Workspace, fields: Field[]): void {
  const typed = h("input", {
    type: "text",
    spellcheck: false,
    placeholder: "$.output",
    value: workspace.options.at ?? "",
  });
  const choose = (at: string) => {
    dialog.close();
    workspace.setOptions({ at: at.trim() || undefined });
  };
  typed.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    // Otherwise the key would go on to press the button that gets the focus back.
    event.preventDefault();
    choose(typed.value);
  };
  const row = (name: string, { path, sample }: Field) =>
    h(
      "li",
      {},
      button(name, () => choose(path), "link"),
      h("code", {}, sample.replace(/\s+/g, " ")),
    );
  const list = h(
    "ul",
    { className: "field-list" },
    row("The whole value", { path: WHOLE_VALUE, sample: "" }),
    ...fields.map((field) => row(field.path, field)),
  );
  const body = [
    h("p", {}, "Choose where the answer is. A string there is read as the model's text."),
    h("label", { className: "field-path" }, "Path", typed),
    list,
  ];
  const dialog = openDialog("What to check", body, { label: "Check it", run: () => choose(typed.value) });
  typed.focus();
}
