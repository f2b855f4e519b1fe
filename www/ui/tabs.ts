import { byId } from "./dom.ts";

/** The id of a panel in index.html. Its tab's id is the same, with "-tab" after it. */
type Panel = string;

const PANELS: Panel[] = [...document.querySelectorAll('[role="tabpanel"]')].map(({ id }) => id);
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const tabOf = (panel: Panel) => byId(`${panel}-tab`);

/** The result's views. Emits `change`. */
export class Tabs extends EventTarget {
  selected: Panel = "findings";

  constructor() {
    super();
    for (const panel of PANELS) {
      tabOf(panel).onclick = () => this.select(panel);
      byId(panel).tabIndex = 0;
    }
    byId("tabs").onkeydown = ({ key }) => this.#step(STEPS[key]);
    this.select(this.selected);
  }

  select(selected: Panel): void {
    this.selected = selected;
    tabOf(selected).hidden = false;
    for (const panel of PANELS) {
      tabOf(panel).ariaSelected = String(panel === selected);
      tabOf(panel).tabIndex = panel === selected ? 0 : -1;
      byId(panel).hidden = panel !== selected;
    }
    this.dispatchEvent(new Event("change"));
  }

  close(panel: Panel): void {
    const hadFocus = byId(panel).contains(document.activeElement);
    tabOf(panel).hidden = true;
    if (this.selected === panel) this.select("findings");
    if (hadFocus) tabOf(this.selected).focus();
  }

  #step(step: number | undefined): void {
    if (!step) return;
    const open = PANELS.filter((panel) => !tabOf(panel).hidden);
    this.select(open.at((open.indexOf(this.selected) + step) % open.length) ?? this.selected);
    tabOf(this.selected).focus();
  }
}
