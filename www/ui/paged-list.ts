import { numeral } from "../../worker/wording/words.ts";
import { button, h } from "./dom.ts";

/** A list that builds its rows a page at a time, so that a long one cannot stall the page. */
export class PagedList<Item> {
  readonly element: HTMLElement;
  readonly #list: HTMLElement;
  readonly #more = button("", () => this.#showMore(), "link more");
  readonly #items: Item[];
  readonly #pageSize: number;
  readonly #row: (item: Item) => HTMLLIElement;

  constructor(className: string, items: Item[], row: (item: Item) => HTMLLIElement, pageSize = 100) {
    this.#items = items;
    this.#pageSize = pageSize;
    this.#row = row;
    this.#list = h("ul", { className });
    this.element = h("div", { hidden: items.length === 0 }, this.#list, this.#more);
    this.buildUpTo(pageSize);
  }

  get builtCount(): number {
    return this.#list.childElementCount;
  }

  /** The item's row, which is built if need be. */
  rowOf(item: Item): Element | undefined {
    const index = this.#items.indexOf(item);
    this.buildUpTo(index + 1);
    return this.#list.children[index];
  }

  #showMore(): void {
    const built = this.#list.childElementCount;
    this.buildUpTo(built + 10 * this.#pageSize);
    // The button that had the focus may be gone now, so the focus needs a new home.
    this.#list.children[built]?.querySelector<HTMLElement>("summary, button")?.focus();
  }

  buildUpTo(count: number): void {
    this.#list.append(...this.#items.slice(this.#list.childElementCount, count).map(this.#row));
    const left = this.#items.length - this.#list.childElementCount;
    this.#more.hidden = left === 0;
    if (left > 0) this.#more.textContent = `Show ${numeral(Math.min(left, 10 * this.#pageSize))} more`;
  }
}
