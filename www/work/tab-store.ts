// Keeps the text through a reload, in places that end with the tab.
import { type Work, workFrom } from "./work.ts";
import type { Workspace } from "./workspace.ts";

const KEY = "misfit";
const SAVE_DELAY_MS = 300;
/** Saving more than this after each edit would be felt, so it waits until the page is left or hidden. */
const MOST_CHARACTERS_SAVED_EAGERLY = 500_000;
/** More would make a reload take many seconds. */
const MOST_CHARACTERS_SAVED = 16_000_000;

/** The current work, and then those that were set aside. */
export function restoreWorks(): Work[] {
  try {
    const saved: unknown[] = JSON.parse(history.state?.[KEY] ?? sessionStorage.getItem(KEY) ?? "[]");
    return saved.flatMap((work) => workFrom(work) ?? []);
  } catch {
    return [];
  }
}

export function keepWorks(workspace: Workspace, setAside: Work[]): void {
  const size = () =>
    setAside.reduce((sum, { schema, answer }) => sum + schema.length + answer.length, workspace.size);
  let saved: unknown[] = [];
  const save = () => {
    if (size() > MOST_CHARACTERS_SAVED) return false;
    const { work } = workspace;
    const pieces = [...Object.values(work), ...setAside];
    const isSaved = pieces.length === saved.length && pieces.every((piece, index) => piece === saved[index]);
    if (!isSaved && !store(JSON.stringify([work, ...setAside]))) return false;
    saved = pieces;
    return true;
  };
  let timer: number | undefined;
  workspace.onChange(() => {
    clearTimeout(timer);
    timer = window.setTimeout(() => size() <= MOST_CHARACTERS_SAVED_EAGERLY && save(), SAVE_DELAY_MS);
  });
  document.addEventListener("visibilitychange", () => document.hidden && save());
  // What cannot be kept must not be lost without a question.
  addEventListener("beforeunload", (event) => save() || event.preventDefault());
}

/** Session storage holds about 5 MB. The tab's history entry holds more. */
function store(json: string): boolean {
  const inSession = () => {
    sessionStorage.setItem(KEY, json);
    if (history.state) history.replaceState(null, "");
  };
  const inHistory = () => history.replaceState({ [KEY]: json }, "");
  return succeeds(inSession) || succeeds(inHistory);
}

function succeeds(attempt: () => void): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
