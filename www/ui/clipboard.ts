import { openDialog } from "./dialog.ts";
import { h } from "./dom.ts";
import { notify } from "./notice.ts";

/** Where the browser withholds the clipboard, the text is offered to copy by hand. */
export async function copy(text: string, what: string, remark = ""): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} copied. ${remark}`.trim());
  } catch {
    const field = h("textarea", { value: text, readOnly: true, ariaLabel: what });
    openDialog(what, [
      h("p", {}, `The browser withheld the clipboard, so copy it from here. ${remark}`),
      field,
    ]);
    field.select();
  }
}
