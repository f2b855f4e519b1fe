// An underline's sentence, shown under the pointer and at the caret.
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip, showTooltip, type Tooltip, tooltips } from "@codemirror/view";
import { button, type Child, h } from "../ui/dom.ts";
import { highlight, underlines } from "./marks.ts";

/** The most sentences in one tooltip. The list of violations has the rest. */
const MOST_SENTENCES = 3;
const MARGIN_PIXELS = 6;

/** A place that was shown from the list also offers `goBack`. */
export function sentences(goBack: () => void): Extension {
  const atCaret = showTooltip.compute([underlines, highlight, "selection"], (state) => {
    const { from, empty } = state.selection.main;
    const isShown = state.field(highlight).size > 0;
    const messages = empty || isShown ? messagesAt(state, from) : [];
    if (messages.length === 0 && !isShown) return null;
    return tooltipOf(from, "at-caret", messages, isShown && wayBack(goBack));
  });
  const underPointer = hoverTooltip(({ state, hasFocus }, position) => {
    const alreadyShown = hasFocus ? messagesAt(state, state.selection.main.from) : [];
    const messages = messagesAt(state, position).filter((message) => !alreadyShown.includes(message));
    return messages.length > 0 ? tooltipOf(position, "", messages) : null;
  });
  // A sentence stays within its own box, so that it covers neither the result nor the buttons above line 1.
  const space = tooltips({
    tooltipSpace: ({ scrollDOM }) => {
      const { left, right, top } = scrollDOM.getBoundingClientRect();
      return {
        left: left + MARGIN_PIXELS,
        right: right - MARGIN_PIXELS,
        top: Math.max(0, top),
        bottom: innerHeight,
      };
    },
  });
  return [atCaret, underPointer, space];
}

function messagesAt(state: EditorState, position: number): string[] {
  const messages = new Set<string>();
  state.field(underlines).between(position, position, (_from, _to, { spec }) => {
    messages.add(spec.mark.message);
  });
  return [...messages].slice(0, MOST_SENTENCES);
}

function wayBack(goBack: () => void): HTMLElement {
  const back = button("Back to the list", goBack, "link");
  back.tabIndex = -1;
  // The tooltip lasts only while the editor has the focus.
  back.onmousedown = (event) => event.preventDefault();
  return h("p", { className: "way-back" }, back, h("kbd", {}, "Esc"));
}

function tooltipOf(position: number, className: string, messages: string[], last?: Child): Tooltip {
  const paragraphs = messages.map((message) => h("p", {}, message));
  return {
    pos: position,
    above: true,
    create(view) {
      const dom = h("div", { className: `sentences ${className}` }, ...paragraphs, last);
      dom.style.maxWidth = `${view.dom.clientWidth - 2 * MARGIN_PIXELS}px`;
      return { dom, offset: { x: -MARGIN_PIXELS, y: MARGIN_PIXELS / 2 } };
    },
  };
}
