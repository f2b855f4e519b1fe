import { checkerFor } from "../worker/library/checker/checker.ts";
import { messageOf } from "../worker/wording/words.ts";
import { Batch } from "./batch/batch.ts";
import { compileCore } from "./core.ts";
import { connectDownload, keepForOffline } from "./hosting/page-file.ts";
import { connectKeys } from "./keys.ts";
import { checkLive } from "./result/live.ts";
import { Result } from "./result/result.ts";
import { showMessage } from "./result/status.ts";
import { byId, ignoreDoubleClicks } from "./ui/dom.ts";
import { dismissNotice } from "./ui/notice.ts";
import { Tabs } from "./ui/tabs.ts";
import { connectClear, connectExamples, connectOptions } from "./work/controls.ts";
import { connectFiles, type Destinations } from "./work/files.ts";
import { connectFormat } from "./work/format.ts";
import { openWorkspace } from "./work/keeping.ts";
import { connectSetAside } from "./work/set-aside-bar.ts";
import { connectSharing } from "./work/sharing.ts";

async function start(): Promise<void> {
  connectDownload();
  connectHelp();
  showMessage("Starting…");
  const started = Promise.withResolvers<Destinations>();
  connectFiles(started.promise);
  const { underWay, core } = compileCore();
  const checker = checkerFor(core);
  // Setting up the editors blocks this thread for long, so both workers are started first, to load meanwhile.
  checker.start();
  await underWay;

  const workspace = await openWorkspace();
  const tabs = new Tabs();
  ignoreDoubleClicks(byId("messages"));
  workspace.onChange(dismissNotice);
  connectSetAside(workspace);
  connectClear(workspace);
  connectExamples(workspace);
  connectOptions(workspace);
  const [module] = await Promise.all([core, connectSharing(workspace)]);

  const batch = new Batch(workspace, checkerFor(module), tabs);
  const result = new Result(workspace, checker, tabs, (report) => batch.offerFor(report));
  checkLive(workspace, checker, result);
  started.resolve({ workspace, batch });
  connectFormat(workspace, checkerFor(module));
  connectKeys(workspace, result);
  keepForOffline();
}

function connectHelp(): void {
  const help = byId<HTMLDialogElement>("help");
  byId("open-help").onclick = () => help.showModal();
  byId("close-help").onclick = () => help.close();
}

start().catch((error) =>
  showMessage("Misfit could not start", `It needs a current browser with WebAssembly. ${messageOf(error)}`),
);
