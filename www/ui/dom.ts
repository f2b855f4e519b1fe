export type Child = Node | string | false | undefined;

/** Makes an element. Strings become text nodes, so nothing that a user pasted is ever read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, label);
}

/** The core puts a name from the user's source code in backticks. Here it is set as code instead. */
export function withCode(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? h("code", {}, piece) : piece));
}

export function remark(text: string): HTMLElement {
  return h("p", { className: "remark" }, text);
}

/** An element of index.html. */
export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no element #${id}.`);
  return element as Found;
}

export type Tone = "good" | "bad" | "warning" | "neutral";

/** A symbol for good, bad or a warning, so that colour is never the only signal. */
export function symbol(tone: Tone): HTMLElement {
  return h("span", { className: `symbol ${tone}`, ariaHidden: "true" });
}

/** Where a click changes what is under the pointer, the second half of a double click would hit that too. */
export function ignoreDoubleClicks(area: HTMLElement): void {
  const onClick = (event: MouseEvent) => {
    if (event.detail > 1) event.stopPropagation();
  };
  area.addEventListener("click", onClick, { capture: true });
}
