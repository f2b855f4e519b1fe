// Tells the user's own edits from the page's, and which of them make one undo step.
import { type Extension, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { EditByHand } from "../work/workspace.ts";

export const BY_PROGRAM: TransactionSpec = { annotations: Transaction.remote.of(true) };
export const REFORMAT = "input.format";

/** A longer pause between two keys starts a new undo step. */
const SAME_STEP_MS = 500;

export function onEditsByHand(onEdit: (edit: EditByHand) => void): Extension {
  let lastKeyAt = -Infinity;
  return EditorView.updateListener.of((update) => {
    if (!update.docChanged && !update.selectionSet) return;
    const isKey = update.docChanged && isAny(update, "input.type", "delete.backward", "delete.forward");
    // Composing a character, as with an input method, is one step however long it takes.
    const isComposing = isAny(update, "input.type.compose") && !isAny(update, "input.type.compose.start");
    const continues = isComposing || (isKey && performance.now() - lastKeyAt < SAME_STEP_MS);
    lastKeyAt = isKey ? performance.now() : -Infinity;
    if (!update.docChanged || update.transactions.some((step) => step.annotation(Transaction.remote))) return;
    onEdit({ before: update.startState.doc, isNewText: bringsNewText(update), continues });
  });
}

/** The one change that makes `to` of `from`, without what they have in common at either end. */
export function differenceOf(from: string, to: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(from.length, to.length);
  let start = 0;
  while (start < shorter && from[start] === to[start]) start++;
  let tail = 0;
  while (tail < shorter - start && from[from.length - 1 - tail] === to[to.length - 1 - tail]) tail++;
  // The caret goes after the change, which must not be between the two halves of an emoji.
  if (tail > 0 && /[\uDC00-\uDFFF]/.test(to.charAt(to.length - tail))) tail--;
  return { from: start, to: from.length - tail, insert: to.slice(start, to.length - tail) };
}

function isAny({ transactions }: ViewUpdate, ...events: string[]): boolean {
  return transactions.some((step) => events.some((event) => step.isUserEvent(event)));
}

function bringsNewText(update: ViewUpdate): boolean {
  if (isAny(update, "input.type", REFORMAT)) return false;
  let isWhole = false;
  update.changes.iterChangedRanges((from, to) => {
    isWhole = from === 0 && to === update.startState.doc.length;
  });
  return isWhole;
}
