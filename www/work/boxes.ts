// The two editors, as the boxes of a workspace.
import type { Side } from "../../worker/library/types.ts";
import { Editor } from "../editor/editor.ts";
import { byId } from "../ui/dom.ts";
import { type Kept, Workspace } from "./workspace.ts";

const LABELS: Record<Side, { name: string; placeholder: string }> = {
  schema: {
    name: "Schema",
    placeholder:
      "Paste or drop a JSON Schema, a Pydantic class, a Zod schema or a TypeScript type. A tool definition, a whole request or an OpenAPI document will do too.",
  },
  answer: {
    name: "Answer",
    placeholder:
      "Paste or drop the model's answer as you have it: JSON, a response, a stream or a chat reply. Or the error that you got.",
  },
};

export function workspaceOnPage(kept: Kept): Workspace {
  const editorFor = (side: Side, text: string) =>
    new Editor(byId(`${side}-editor`), {
      ...LABELS[side],
      text,
      onEdit: (edit) => workspace.edited(side, edit),
      // A newcomer clicks in a box and pastes, without clearing the example first.
      takePaste: (pasted) => {
        const { start, end } = workspace[side].selection;
        if (start < end || !workspace.holdsExample(side)) return false;
        workspace.replace({ [side]: pasted });
        return true;
      },
    });
  const workspace: Workspace = new Workspace(kept, editorFor);
  return workspace;
}
