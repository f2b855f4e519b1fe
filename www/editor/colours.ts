// Colours JSON's tokens on the visible lines only. No parser: the text may be prose, a stream or cut off.
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const KEY = Decoration.mark({ class: "token-key" });
const STRING = Decoration.mark({ class: "token-string" });
const LITERAL = Decoration.mark({ class: "token-literal" });

/** The browser lays out a whole line at each key, and thousands of elements in one make that slow. */
const LONGEST_COLOURED_LINE = 5000;

const tokens = new MatchDecorator({
  regexp: /("[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$))(\s*:)?|-?\b\d[\d.]*(?:e[+-]?\d+)?\b|\b(?:true|false|null)\b/gi,
  decorate(add, from, to, [, string, colon], view) {
    if (view.state.doc.lineAt(from).length > LONGEST_COLOURED_LINE) return;
    if (string === undefined) add(from, to, LITERAL);
    else add(from, from + string.length, colon ? KEY : STRING);
  },
});

export const colours = ViewPlugin.define(
  (view) => ({
    decorations: tokens.createDeco(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.decorations = tokens.createDeco(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
