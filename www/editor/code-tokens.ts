// Tokens for Python and TypeScript. They are only for colours: the core has the real parsers.
import { StreamLanguage, type StringStream } from "@codemirror/language";
import type { SchemaLanguage } from "../../worker/library/types.ts";

/** The browser lays out a whole line at each key, and thousands of elements in one make that slow. */
export const LONGEST_COLOURED_LINE = 5000;

interface Block {
  opener: RegExp;
  /** The rest of it, if that ends on this line. */
  rest: RegExp;
  token: string;
}

interface Lexicon {
  /** The strings and comments that can span lines. */
  blocks: Block[];
  /** The first pattern that matches gives the token. */
  tokens: [pattern: RegExp, token: string][];
}

const words = (list: string) => new RegExp(`^(?:${list.replaceAll(" ", "|")})\\b`);
const QUOTED = /^(?:"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?)/;
const NUMBER = /^\d[\w.]*/;
/** A field's name is tried before the keywords, since a field may well be called `type`. */
const FIELD = /^(?!(?:else|try|finally|except):)[\p{L}_$][\p{L}\d_$]*(?=\??:)/u;

const PYTHON: Lexicon = {
  blocks: [
    { opener: /^[rbf]{0,2}"""/i, rest: /^(?:\\.|[^\\])*?"""/, token: "string" },
    { opener: /^[rbf]{0,2}'''/i, rest: /^(?:\\.|[^\\])*?'''/, token: "string" },
  ],
  tokens: [
    [/^#.*/, "comment"],
    [/^[rbf]{1,2}(?=["'])/i, "string"],
    [QUOTED, "string"],
    [NUMBER, "literal"],
    [words("True False None"), "literal"],
    // A capital letter is left out, or `-> Self:` would look like a field.
    [new RegExp(`^(?![A-Z])${FIELD.source}(?=: )`, "u"), "propertyName"],
    [/^@[\w.]+/, "keyword"],
    [
      words(
        "class def from import as return raise if elif else for in is not and or lambda pass with async await",
      ),
      "keyword",
    ],
  ],
};

const TYPESCRIPT: Lexicon = {
  blocks: [
    { opener: /^\/\*/, rest: /^.*?\*\//, token: "comment" },
    { opener: /^`/, rest: /^(?:\\.|[^`\\])*`/, token: "string" },
  ],
  tokens: [
    [/^\/\/.*/, "comment"],
    // A regular expression, as opposed to a division, which has a space after its slash.
    [/^\/(?! )(?:\\.|[^/\\])+\/[a-z]*/, "string"],
    [QUOTED, "string"],
    [NUMBER, "literal"],
    [FIELD, "propertyName"],
    [words("true false null undefined"), "literal"],
    [
      words(
        "import export from as const let type interface enum extends typeof keyof readonly function return new async await",
      ),
      "keyword",
    ],
  ],
};

/** With its dot, so that the `enum` of `z.enum` is no keyword. */
const PLAIN = /^(?:\.?[\p{L}\d_$]+|\s+)/u;

function languageOf({ blocks, tokens }: Lexicon): StreamLanguage<{ block?: Block }> {
  return StreamLanguage.define<{ block?: Block }>({
    startState: () => ({}),
    token(stream: StringStream, state) {
      if (stream.string.length > LONGEST_COLOURED_LINE) {
        stream.skipToEnd();
        return null;
      }
      state.block ??= blocks.find(({ opener }) => stream.match(opener));
      if (state.block) {
        const { rest, token } = state.block;
        if (stream.match(rest)) state.block = undefined;
        else stream.skipToEnd();
        return token;
      }
      const [, token = null] = tokens.find(([pattern]) => stream.match(pattern)) ?? [];
      if (!token && !stream.match(PLAIN)) stream.next();
      return token;
    },
  });
}

const typescript = languageOf(TYPESCRIPT);

export const CODE_TOKENS: Partial<Record<SchemaLanguage, StreamLanguage<unknown>>> = {
  pydantic: languageOf(PYTHON),
  zod: typescript,
  typescript,
};
