// A line that wraps goes on under its own start, not at the margin, so that the nesting can still be seen.
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** Deeper than this, a narrow box would have no room left for the text. */
const MOST_COLUMNS = 16;

const HANGING = Array.from({ length: MOST_COLUMNS + 1 }, (_, columns) =>
  Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }),
);

function hangingLines({ state, viewportLineBlocks }: EditorView): DecorationSet {
  const lines = viewportLineBlocks.flatMap(({ from }) => {
    const indent = /^ */.exec(state.sliceDoc(from, from + MOST_COLUMNS))?.[0].length;
    return indent ? (HANGING[indent]?.range(from) ?? []) : [];
  });
  return Decoration.set(lines);
}

export const wrapping = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      decorations: hangingLines(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.decorations = hangingLines(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  ),
];
