/** The "Check against" picks that a later schema lacked. Each returns when a schema has it again, as after an undo. */
export class DroppedPicks {
  #names: readonly string[];

  constructor(names: readonly string[]) {
    this.#names = names;
  }

  /** The latest is last. */
  get names(): readonly string[] {
    return this.#names;
  }

  /** The pick for a schema with these tools: the current one if it has that, or else one that was dropped. */
  pickAmong(tools: string[], current: string | undefined): string | undefined {
    const returning = this.#names.findLast((name) => tools.includes(name));
    // A name that is on offer again is the user's to pick or not.
    this.#names = this.#names.filter((name) => !tools.includes(name));
    if (current === undefined) return returning;
    if (tools.includes(current)) return current;
    this.#names = [...this.#names, current];
    return returning;
  }

  clear(): void {
    this.#names = [];
  }
}
