import { button, type Child, h } from "./dom.ts";

interface DialogAction {
  label: string;
  run(): void;
  /** It is never the main action, which Enter would take. */
  isDestructive?: boolean;
}

/** A modal dialog. Each action closes it; the last is the main one. */
export function openDialog(title: string, body: Child[], ...actions: DialogAction[]): HTMLDialogElement {
  const close = () => dialog.close();
  const buttons = actions.map(({ label, run, isDestructive }, index) => {
    const closeAndRun = () => {
      close();
      run();
    };
    return button(label, closeAndRun, index === actions.length - 1 && !isDestructive ? "primary" : "");
  });
  const dialog: HTMLDialogElement = h(
    "dialog",
    { ariaLabel: title, onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title)),
    h("div", { className: "dialog-body", tabIndex: 0 }, ...body),
    h("footer", { className: "buttons" }, button(actions.length > 0 ? "Cancel" : "Close", close), ...buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  const first =
    dialog.querySelector<HTMLElement>("textarea, .primary") ?? dialog.querySelector("footer > button");
  first?.focus();
  return dialog;
}
