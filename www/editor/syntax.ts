// Colours, bracket matching and folding. No grammar: the text may be prose, YAML, a stream or cut off.
import {
  bracketMatching,
  codeFolding,
  foldGutter,
  foldService,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { Compartment, type EditorState, type StateEffect } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { SchemaLanguage } from "../../worker/library/types.ts";
import { CODE_TOKENS, LONGEST_COLOURED_LINE } from "./code-tokens.ts";

/** The gutter looks for the end of each block in view, at each key. */
const MOST_FOLDED_LINES = 5000;

const STRING = /^"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)/;
const LITERAL = /^(?:-?\d[\d.]*(?:e[+-]?\d+)?|true|false|null)\b/i;
const YAML_KEY = /^[\w$][\w$.-]*(?=:(?: |$))/;
const BEFORE_YAML_KEY = /^[\s-]*$/;

/** Bracket matching reads these tokens too, and so passes over a bracket in a string. */
const tokens = StreamLanguage.define({
  token(stream) {
    if (stream.string.length > LONGEST_COLOURED_LINE) {
      stream.skipToEnd();
      return null;
    }
    if (stream.match(STRING)) return stream.match(/^\s*:/, false) ? "propertyName" : "string";
    if (BEFORE_YAML_KEY.test(stream.string.slice(0, stream.pos)) && stream.match(YAML_KEY)) {
      return "propertyName";
    }
    if (stream.match(LITERAL)) return "literal";
    if (!stream.match(/^(?:\w[\w-]*|\s+)/)) stream.next();
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: "token-key" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.literal, class: "token-literal" },
  { tag: tags.keyword, class: "token-keyword" },
  { tag: tags.comment, class: "token-comment" },
]);

const tokensInUse = new Compartment();

/** Without a language of source code, the text is coloured as JSON or YAML. */
export function colourAs(language: SchemaLanguage | undefined): StateEffect<unknown> {
  return tokensInUse.reconfigure((language && CODE_TOKENS[language]) ?? tokens);
}

/** The lines below this one that are indented further, up to a closing bracket if one follows them. */
function indentedBlock({ doc }: EditorState, lineStart: number, lineEnd: number) {
  const { text, number } = doc.lineAt(lineStart);
  const ownIndent = text.search(/\S/);
  if (ownIndent < 0 || number === doc.lines) return null;
  let blockEnd = lineEnd;
  let position = lineEnd;
  let count = 0;
  for (const line of doc.iterLines(number + 1)) {
    if (++count > MOST_FOLDED_LINES) return null;
    const indent = line.search(/\S/);
    // YAML lets a list stand level with its key.
    const isOwnItem = indent === ownIndent && text.endsWith(":") && line.startsWith("- ", indent);
    if (indent >= 0 && indent <= ownIndent && !isOwnItem) {
      if (blockEnd > lineEnd && /^\s*[\]}]/.test(line)) blockEnd = position + 1 + indent;
      break;
    }
    position += 1 + line.length;
    if (indent >= 0) blockEnd = position;
  }
  return blockEnd > lineEnd ? { from: lineEnd, to: blockEnd } : null;
}

function foldMarker(isOpen: boolean): HTMLElement {
  const marker = document.createElement("span");
  marker.className = isOpen ? "fold-marker" : "fold-marker folded";
  marker.title = isOpen ? "Fold" : "Unfold";
  return marker;
}

export const syntax = [
  tokensInUse.of(tokens),
  syntaxHighlighting(colours),
  bracketMatching({ brackets: "[]{}" }),
  foldService.of(indentedBlock),
  codeFolding(),
  foldGutter({ markerDOM: foldMarker }),
];
