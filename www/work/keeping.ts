// When the tab's store is read and written.
import { notify } from "../ui/notice.ts";
import { workspaceOnPage } from "./boxes.ts";
import { EXAMPLES } from "./examples.ts";
import { TabStore } from "./tab-store.ts";
import type { Workspace } from "./workspace.ts";

const SAVE_DELAY_MS = 300;
/** Packing a text of this many characters would be felt between two keys, so that waits for a longer pause. */
const SLOW_TO_PACK = 1_000_000;
const LONG_PAUSE_MS = 1500;

const FULL = "This tab's storage is full, so a reload would lose some of your texts, or of those set aside.";

/** The work that this tab had, or else the first example. From then on it is kept. */
export async function openWorkspace(): Promise<Workspace> {
  const store = new TabStore();
  const { work = EXAMPLES[0].work, setAside, droppedPicks, isIncomplete } = await store.read();
  const workspace = workspaceOnPage({ work, setAside, droppedPicks });
  if (isIncomplete) notify("A text was too large for this tab to keep, and is left out.");
  keep(workspace, store);
  return workspace;
}

function keep(workspace: Workspace, store: TabStore): void {
  let timer: number | undefined;
  let saving = new AbortController();
  let wasLost = false;
  const save = async () => {
    const safety = await store.save(workspace.kept, saving.signal);
    if (safety === undefined) return;
    if (safety === "lost" && !wasLost) notify(FULL);
    wasLost = safety === "lost";
  };
  const cancelSave = () => {
    clearTimeout(timer);
    saving.abort();
  };
  const saveAfter = (delay: number) => {
    cancelSave();
    saving = new AbortController();
    timer = window.setTimeout(save, delay);
  };
  workspace.onChange((changed, isNewText) => {
    const isTypingInLargeText =
      changed !== "options" && !isNewText && workspace[changed].length > SLOW_TO_PACK;
    saveAfter(isTypingInLargeText ? LONG_PAUSE_MS : SAVE_DELAY_MS);
  });
  workspace.onQuietChange(() => saveAfter(SAVE_DELAY_MS));
  saveAfter(SAVE_DELAY_MS);

  document.addEventListener("visibilitychange", () => {
    if (document.hidden) store.saveNow(workspace.kept);
  });
  // The page cannot tell a reload from leaving, so it asks unless the work would outlast both.
  addEventListener("beforeunload", (event) => {
    if (store.saveNow(workspace.kept) !== "tab" && workspace.hasOwnWork) event.preventDefault();
  });
  // The Back button revives a page as it was left, although a later page of this tab may have newer work.
  addEventListener("pageshow", async ({ persisted }) => {
    if (!persisted || !store.isOvertaken) return;
    cancelSave();
    const { work, setAside } = await store.read();
    if (!work) return;
    // The later page started from this one's work, so taking its copy loses only what was too large to store.
    workspace.setAside.remove(() => true);
    workspace.setAside.add(...setAside);
    workspace.replace(work, { by: "you left" });
  });
}
