// The documents that the user supplies for a `$ref`, since none is ever fetched.
import { openDialog } from "../ui/dialog.ts";
import { button, byId, fill, h } from "../ui/dom.ts";
import { acceptDrops, pickFile, readFile } from "../ui/files.ts";
import type { Workspace } from "./workspace.ts";

export function editDocument(workspace: Workspace, uri: string): void {
  const supplied = new Map(Object.entries(workspace.options.documents ?? {}));
  const field = h("textarea", { ariaLabel: "Document", spellcheck: false, value: supplied.get(uri) ?? "" });
  const open = (file: File) =>
    readFile(file, (text) => {
      field.value = text;
    });
  const use = () => {
    if (field.value.trim()) supplied.set(uri, field.value);
    else supplied.delete(uri);
    workspace.setOptions({ documents: supplied.size > 0 ? Object.fromEntries(supplied) : undefined });
    workspace.schema.focus();
  };
  const remove = () => {
    field.value = "";
    use();
  };
  const request = h(
    "p",
    {},
    "Paste, drop or ",
    button("open", () => pickFile(open), "link"),
    " the schema that ",
    h("code", {}, uri),
    " stands for. The list will use it. The verdict will not, since a gate is given one schema.",
  );
  const actions = [...(supplied.has(uri) ? [{ label: "Remove", run: remove }] : [])];
  const dialog = openDialog("Supply a document", [request, field], ...actions, { label: "Use it", run: use });
  acceptDrops(dialog, open);
}

export function listDocuments(workspace: Workspace): void {
  const row = (uri: string) =>
    h(
      "li",
      {},
      "With your document for ",
      button(uri, () => editDocument(workspace, uri), "link"),
    );
  fill(byId("documents"), ...Object.keys(workspace.options.documents ?? {}).map(row));
}
