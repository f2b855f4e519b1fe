import { checkerFor } from "../worker/ts/checker.ts";
import { Batch } from "./batch/batch.ts";
import { compileCore } from "./core.ts";
import { connectDownload, keepForOffline } from "./hosting/page-file.ts";
import { checkLive } from "./result/live.ts";
import { Result } from "./result/result.ts";
import { showMessage } from "./result/status.ts";
import { byId } from "./ui/dom.ts";
import { dismissNotice } from "./ui/notice.ts";
import { Tabs } from "./ui/tabs.ts";
import { causeOf } from "./ui/words.ts";
import { connectExamples, connectFiles, connectOptions } from "./work/controls.ts";
import { EXAMPLES } from "./work/examples.ts";
import { SetAside } from "./work/set-aside.ts";
import { connectSharing } from "./work/sharing.ts";
import { keepWorks, restoreWorks } from "./work/tab-store.ts";
import { Workspace } from "./work/workspace.ts";

async function start(): Promise<void> {
  connectDownload();
  connectHelp();
  showMessage("Starting…");
  const core = compileCore();

  const [work = EXAMPLES[0].work, ...earlier] = restoreWorks();
  const workspace = new Workspace(work);
  const setAside = new SetAside(workspace, earlier);
  const tabs = new Tabs();
  keepWorks(workspace, setAside.works);
  workspace.onChange(dismissNotice);
  connectExamples(setAside);
  connectOptions(workspace);
  const [module] = await Promise.all([core, connectSharing(workspace, setAside)]);

  const checker = checkerFor(module);
  const batch = new Batch(workspace, setAside, checkerFor(module), tabs);
  const result = new Result(workspace, checker, tabs, (report) => batch.offerFor(report));
  checkLive(workspace, checker, result);
  connectFiles(workspace, (file) => batch.openFile(file));
  connectKeys(result);
  keepForOffline();
}

function connectHelp(): void {
  const help = byId<HTMLDialogElement>("help");
  byId("open-help").onclick = () => help.showModal();
  byId("close-help").onclick = () => help.close();
}

function connectKeys(result: Result): void {
  addEventListener("keydown", (event) => {
    const { key, altKey, shiftKey, target } = event;
    // In a menu, Alt and an arrow open it.
    const isArrow =
      altKey && (key === "ArrowDown" || key === "ArrowUp") && !(target instanceof HTMLSelectElement);
    if ((key !== "F8" && !isArrow) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    result.step(shiftKey || key === "ArrowUp" ? -1 : 1);
  });
}

start().catch((error) =>
  showMessage("Misfit could not start", `It needs a current browser with WebAssembly. ${causeOf(error)}`),
);
