import { messageOf } from "../../worker/wording/words.ts";
import { copy } from "../ui/clipboard.ts";
import { byId } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import { fragmentOf, isLink, workOf } from "./link.ts";
import type { Workspace } from "./workspace.ts";

/** Resolves once a link that the page was opened with has been read. */
export function connectSharing(workspace: Workspace): Promise<void> {
  byId("copy-link").onclick = () =>
    fragmentOf(workspace.work).then(
      (fragment) => copy(pageAddress() + fragment, "Link", `It holds both of your texts. ${whoCanOpen()}`),
      (error) => notify(messageOf(error)),
    );
  addEventListener("hashchange", () => openLink(workspace));
  return openLink(workspace);
}

async function openLink(workspace: Workspace): Promise<void> {
  const fragment = location.hash;
  if (!isLink(fragment)) return;
  // Left in the address, it would come back over the user's edits at each reload.
  history.replaceState(history.state, "", pageAddress());
  try {
    workspace.replace(await workOf(fragment), { by: "the link" });
  } catch (error) {
    notify(`${messageOf(error)} The text in this tab is as it was.`);
  }
}

function pageAddress(): string {
  return location.href.replace(/#.*/s, "");
}

function whoCanOpen(): string {
  const elsewhere = "Others can add the part from # on to the address of their own copy.";
  if (location.protocol === "file:") {
    return `It opens only for someone who has this file at the same path. ${elsewhere}`;
  }
  if (["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) {
    return `It opens only on this computer. ${elsewhere}`;
  }
  return "Anyone who has the link can read them.";
}
