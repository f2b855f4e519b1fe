import type { Side } from "../../worker/library/types.ts";
import { isBox, type Place, type Values } from "./places.ts";

/** A change that can be undone or redone. */
export interface Step {
  /** What to put into each place that it changed. */
  values: Values;
  /** It was typed or pasted into one box, and replaced nothing. */
  isByHand: boolean;
}

const MOST_STEPS = 500;

/** The steps that can be undone, or those that can be redone. Each place's values stay in their order. */
export class Steps {
  #steps: Step[] = [];

  get latest(): Step | undefined {
    return this.#steps.at(-1);
  }

  add(step: Step): void {
    this.#steps = [...this.#steps.slice(1 - MOST_STEPS), step];
  }

  /**
   * Removes and gives the latest step, or the latest that concerns this box. A place that a later step has changed
   * stays behind: after an example and an edit to its schema, an undo in the answer leaves the schema alone.
   */
  take(side?: Side): Step | undefined {
    const index = this.#steps.findLastIndex((step) => side === undefined || concerns(step, side));
    const step = this.#steps[index];
    if (!step) return undefined;
    const later = this.#steps.slice(index + 1);
    const isFree = (place: Place) => !later.some(({ values }) => values.has(place));
    const values = new Map([...step.values].filter(([place]) => isFree(place)));
    this.#remove(values.keys(), [step]);
    return { ...step, values };
  }

  /** For places that have a new value, which these steps do not follow from. */
  forget(places: Iterable<Place>): void {
    this.#remove(places, this.#steps);
  }

  #remove(places: Iterable<Place>, from: Step[]): void {
    for (const place of places) for (const { values } of from) values.delete(place);
    this.#steps = this.#steps.filter(({ values }) => values.size > 0);
  }
}

/** A step that changes no box, such as supplying a document, counts as the schema's. */
function concerns({ values }: Step, side: Side): boolean {
  return values.has(side) || (side === "schema" && ![...values.keys()].some(isBox));
}
