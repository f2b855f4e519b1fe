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

  /** Which of these tools to check against: the current choice if it is among them, or else an earlier one. */
  pickAmong(tools: string[], current: string | undefined): string | undefined {
    const returning = this.#names.findLast((name) => tools.includes(name));
    // Once the menu offers a name again, it is forgotten here, so that the user can choose another.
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
