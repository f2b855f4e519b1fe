import { byId } from "../ui/dom.ts";
import { EXAMPLES } from "./examples.ts";
import { hasSameTexts, type Work } from "./work.ts";
import type { Workspace } from "./workspace.ts";

/** Keeps the user's own text whenever a link, an example or a batch's row takes its place. */
export class SetAside {
  /** The latest is last. */
  readonly works: Work[];
  readonly #workspace: Workspace;

  constructor(workspace: Workspace, works: Work[]) {
    this.#workspace = workspace;
    this.works = works;
    byId("bring-back").onclick = () => this.#bringBack();
    byId("discard").onclick = () => {
      works.pop();
      this.#render();
      workspace.answer.focus();
    };
    this.#render();
  }

  replaceWith(work: Work): void {
    const own = this.#ownWork(work);
    if (own) this.works.push(own);
    this.#workspace.load(work);
    this.#render();
  }

  #bringBack(): void {
    const work = this.works.pop();
    if (!work) return;
    const own = this.#ownWork(work);
    if (own) this.works.unshift(own);
    this.#workspace.load(work);
    this.#render();
    this.#workspace.answer.focus();
  }

  /** What is in the editors, unless it can be had again anyway. */
  #ownWork(incoming: Work): Work | undefined {
    const { work } = this.#workspace;
    const known = [incoming, ...this.works, ...EXAMPLES.map((example) => example.work)];
    return this.#workspace.size === 0 || known.some((other) => hasSameTexts(work, other)) ? undefined : work;
  }

  #render(): void {
    const count = this.works.length;
    byId("set-aside").hidden = count === 0;
    byId("set-aside-text").textContent =
      `The text that was here before is set aside${count > 1 ? `, with ${count - 1} more behind it` : ""}.`;
  }
}
