// Reads and removes the members of a JSON object, in its text.
import { parseTree } from "jsonc-parser";

/** None, unless the text is a JSON object. */
export function membersOf(text: string): Record<string, unknown> {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : {};
  } catch {
    return {};
  }
}

/** The other members keep their exact text: parsing and printing would round numbers and respell escapes. */
export function withoutMembers(text: string, names: string[]): string {
  if (names.length === 0) return text;
  const members = (parseTree(text)?.children ?? []).map(({ offset, length, children }) => ({
    name: children?.[0]?.value,
    start: offset,
    end: offset + length,
  }));
  const kept = members
    .map((member, index) => ({
      ...member,
      comma: text.slice(members[index - 1]?.end ?? member.start, member.start),
    }))
    .filter(({ name }) => !names.includes(name))
    .map(({ comma, start, end }, index) => (index > 0 ? comma : "") + text.slice(start, end));
  return text.slice(0, members[0]?.start) + kept.join("") + text.slice(members.at(-1)?.end ?? text.length);
}
