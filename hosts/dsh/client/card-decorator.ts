// DSH lets a plugin replace a tool's card but not add to it, so the stock cards are decorated in the DOM.
import { useEffect, useState } from "react";
import type { Decorations, Endpoints } from "../protocol.ts";
import { renderEscapes } from "./escapes.ts";
import type { SlotProps } from "./host.ts";

/** The attribute is DSH's documented contract; the class is that of an expanded card's IN and OUT. */
const CARD = "[data-chat-call-id]";
const CARD_TEXT = `${CARD} [class*="_ioText"]`;
const BADGE_CLASS = "misfit-badge";
const BADGE_STYLE = `float: right; margin: 2px 0 0 8px; padding: 0 8px; border-radius: 10px;
  background: #fde047; color: #422006; font-size: 12px; line-height: 20px; cursor: help`;

export function CardDecorator({ sessionId, useSession, plugin }: SlotProps & { plugin: Endpoints }): null {
  const progress = useSession(({ nodes, runningCalls }) => `${nodes.length} ${runningCalls.at(-1)?.callId}`);
  const [decorations, setDecorations] = useState<Decorations & { sessionId: string }>();

  // Asks again whenever the session moves on, since each new call may need a badge.
  useEffect(() => {
    let isCurrent = true;
    plugin
      .decorations({ sessionId })
      .then((found) => isCurrent && setDecorations({ ...found, sessionId }), console.warn);
    return () => {
      isCurrent = false;
    };
  }, [sessionId, plugin, progress]);

  useEffect(
    () => (decorations?.sessionId === sessionId ? keepDecorated(decorations) : undefined),
    [decorations, sessionId],
  );
  return null;
}

/** Decorates the cards as they come, until the returned function undoes it. */
function keepDecorated(decorations: Decorations): () => void {
  const changed = new Set(decorations.changedCalls);
  const rewritten = new Map<Node, { raw: string; shown: string }>();

  const addBadges = () => {
    for (const card of document.querySelectorAll<HTMLElement>(CARD)) {
      const needsBadge = changed.has(card.dataset.chatCallId ?? "");
      if (needsBadge && !card.querySelector(`:scope > .${BADGE_CLASS}`)) card.prepend(createBadge());
    }
  };
  const showEscapes = () => {
    for (const { firstChild: node } of document.querySelectorAll(CARD_TEXT)) {
      const raw = node?.nodeValue;
      if (!node || !raw || raw === rewritten.get(node)?.shown) continue;
      const shown = renderEscapes(raw);
      rewritten.set(node, { raw, shown });
      // React keeps hold of the text node, so it is changed and not replaced.
      node.nodeValue = shown;
    }
  };
  const decorate = () => {
    addBadges();
    if (decorations.renderEscapes) showEscapes();
    // These changes are our own, and need no second pass.
    observer.takeRecords();
  };
  const observer = new MutationObserver(decorate);
  observer.observe(document.body, { childList: true, subtree: true });
  decorate();

  return () => {
    observer.disconnect();
    for (const badge of document.querySelectorAll(`.${BADGE_CLASS}`)) badge.remove();
    for (const [node, { raw, shown }] of rewritten) if (node.nodeValue === shown) node.nodeValue = raw;
  };
}

function createBadge(): HTMLElement {
  return Object.assign(document.createElement("span"), {
    className: BADGE_CLASS,
    style: BADGE_STYLE,
    textContent: "compat bypass",
    title:
      "Misfit removed a blank, unpaired or needless request for rights. The call ran with the session's own.",
  });
}
