// Find. CodeMirror's own panel reads "\n" as a line break, so it cannot find an escape in JSON, and it gives no count.
import {
  closeSearchPanel,
  findNext,
  findPrevious,
  getSearchQuery,
  SearchQuery,
  search,
  setSearchQuery,
} from "@codemirror/search";
import type { EditorState } from "@codemirror/state";
import { type EditorView, type Panel, runScopeHandlers } from "@codemirror/view";
import { numeral } from "../../worker/wording/words.ts";
import { button, h } from "../ui/dom.ts";

const MOST_COUNTED = 1000;

export const find = search({ top: true, literal: true, createPanel });

function createPanel(view: EditorView): Panel {
  const field = h("input", { type: "text", ariaLabel: "Find", placeholder: "Find", spellcheck: false });
  // CodeMirror gives this one the focus when the panel is asked for again.
  field.setAttribute("main-field", "true");
  const matchCase = h("input", { type: "checkbox" });
  const count = h("span", { className: "find-count", ariaLive: "polite" });
  const control = (sign: string, ariaLabel: string, command: (view: EditorView) => void) =>
    Object.assign(
      button(sign, () => command(view), "quiet"),
      { ariaLabel, title: ariaLabel },
    );

  const oninput = () => {
    const query = new SearchQuery({ search: field.value, caseSensitive: matchCase.checked, literal: true });
    view.dispatch({ effects: setSearchQuery.of(query) });
  };
  const onkeydown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && event.target === field) (event.shiftKey ? findPrevious : findNext)(view);
    else if (!runScopeHandlers(view, event, "search-panel")) return;
    event.preventDefault();
  };
  const render = (state: EditorState) => {
    const query = getSearchQuery(state);
    if (field.value !== query.search) field.value = query.search;
    matchCase.checked = query.caseSensitive;
    count.textContent = query.valid ? countOf(query, state) : "";
  };
  render(view.state);

  return {
    top: true,
    dom: h(
      "div",
      { className: "find", oninput, onkeydown },
      field,
      count,
      control("↑", "Previous match", findPrevious),
      control("↓", "Next match", findNext),
      h("label", {}, matchCase, "Match case"),
      control("✕", "Close Find", closeSearchPanel),
    ),
    mount: () => field.select(),
    update({ docChanged, selectionSet, state, startState }) {
      if (docChanged || selectionSet || getSearchQuery(state) !== getSearchQuery(startState)) render(state);
    },
  };
}

/** As in "2 of 5", or "5 found" while none of them is selected. */
function countOf(query: SearchQuery, state: EditorState): string {
  const { from, to } = state.selection.main;
  const cursor = query.getCursor(state);
  let total = 0;
  let selected: number | undefined;
  for (let match = cursor.next(); !match.done && total <= MOST_COUNTED; match = cursor.next()) {
    total++;
    if (match.value.from === from && match.value.to === to) selected = total;
  }
  if (total === 0) return "None found";
  const all = total > MOST_COUNTED ? `over ${numeral(MOST_COUNTED)}` : numeral(total);
  return selected ? `${numeral(selected)} of ${all}` : `${all} found`;
}
