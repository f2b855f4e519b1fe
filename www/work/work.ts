import type { Options } from "../../worker/ts/types.ts";

export type Settings = Pick<Options, "unwrap" | "draft" | "tool" | "formats" | "documents">;

/** All that the user has put in. It is what a tab keeps and a link carries. */
export interface Work {
  schema: string;
  answer: string;
  options: Settings;
}

const DRAFTS = ["4", "6", "7", "2019-09", "2020-12"] as const;

export function draftNamed(name: unknown): Settings["draft"] {
  return DRAFTS.find((draft) => draft === name);
}

/** Anyone can write a link, so only known fields of the right type are taken. */
export function workFrom(value: unknown): Work | undefined {
  const { schema, answer, options } = Object(value) as Record<string, unknown>;
  if (typeof schema !== "string" || typeof answer !== "string") return undefined;
  const { unwrap, draft, tool, formats, documents } = Object(options) as Record<string, unknown>;
  const texts = Object.entries(Object(documents)).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );
  return {
    schema,
    answer,
    options: {
      unwrap: unwrap === false ? false : undefined,
      draft: draftNamed(draft),
      tool: typeof tool === "string" ? tool : undefined,
      formats: formats === true || undefined,
      documents: texts.length > 0 ? Object.fromEntries(texts) : undefined,
    },
  };
}

export function hasSameTexts(one: Work, other: Work): boolean {
  return one.schema === other.schema && one.answer === other.answer;
}
