// The documents that the user supplies for a `$ref` or an import, since none is ever fetched.
import type { TextRange } from "../editor/marks.ts";
import { openDialog } from "../ui/dialog.ts";
import { button, byId, fill, h } from "../ui/dom.ts";
import { acceptDrops, pickFile, readFile } from "../ui/files.ts";
import { documentAt } from "./work.ts";
import type { Workspace } from "./workspace.ts";

/** `place` is a part of the supplied document to show. */
export function editDocument(workspace: Workspace, uri: string, place?: TextRange): void {
  const supplied = documentAt(workspace.options.documents, uri);
  const setAside = workspace.setAside.entries.findLast(({ documents }) => documentAt(documents, uri));
  const field = h("textarea", {
    ariaLabel: "Document",
    spellcheck: false,
    value: supplied ?? documentAt(setAside?.documents, uri) ?? "",
  });
  const problem = h("p", { className: "muted", role: "alert" });
  /** The text that needs no setting aside when the dialog closes. */
  let safeText = field.value;

  const unusedText = () =>
    field.value.trim() && field.value !== safeText ? { documents: { [uri]: field.value } } : undefined;
  const keepWhatWasTyped = () => {
    const unused = unusedText();
    if (unused) workspace.setAside.add(unused);
    workspace.setDraft(undefined);
  };
  field.oninput = () => workspace.setDraft(unusedText());
  const open = async (file: File) => {
    const reading = await readFile(file);
    problem.textContent = reading.problem ?? "";
    if (reading.text === undefined) return;
    keepWhatWasTyped();
    field.value = reading.text;
    workspace.setDraft(unusedText());
  };
  const put = (text: string, by: string) => {
    workspace.replace({ documents: { [uri]: text.trim() ? text : "" } }, { by });
    workspace.schema.focus();
  };
  const use = () => {
    safeText = field.value;
    put(field.value, "the change");
  };

  const [noun, effect] = workspace.schema.language
    ? ["code", "It is read for the names that your code imports, and never run."]
    : [
        "schema",
        "The list of violations will use it. Ajv's verdict will not, since Ajv is given one schema.",
      ];
  const request = h(
    "p",
    {},
    "Paste, drop or ",
    button("open", () => pickFile(open), "link"),
    ` the ${noun} that `,
    h("code", {}, uri),
    ` stands for. ${effect}`,
  );
  const removal = supplied === undefined ? [] : [{ label: "Remove", run: () => put("", "its removal") }];
  const dialog = openDialog("Supply a document", [request, field, problem], ...removal, {
    label: "Use it",
    run: use,
  });
  dialog.addEventListener("close", keepWhatWasTyped);
  acceptDrops(dialog, ([file, another]) => {
    if (another) problem.textContent = "Drop one file. Each further document is asked for in its turn.";
    else if (file) open(file);
  });
  if (place && supplied) select(field, supplied, place);
}

/** A `textarea` holds each line end as "\n", and scrolls to its caret only when it gets the focus. */
function select(field: HTMLTextAreaElement, text: string, { start, end }: TextRange): void {
  const inField = (offset: number) => text.slice(0, offset).replaceAll("\r\n", "\n").length;
  field.setSelectionRange(inField(start), inField(start));
  field.blur();
  field.focus();
  field.setSelectionRange(inField(start), inField(end));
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
