/** Gives a function that makes deep copies of this JSON value, many times as fast as parsing or `structuredClone`. */
export function copier<T>(original: T): () => T {
  if (typeof original !== "object" || original === null) return () => original;
  if (Array.isArray(original)) {
    const items = original.map(copier);
    return items.length === 0 ? () => [] as T : () => items.map((copy) => copy()) as T;
  }
  const inner = Object.entries(original)
    .filter(([, value]) => typeof value === "object" && value !== null)
    .map(([name, value]) => ({ name, copy: copier(value) }));
  return () => {
    const object = { ...original } as Record<string, unknown>;
    for (const { name, copy } of inner) object[name] = copy();
    return object as T;
  };
}
