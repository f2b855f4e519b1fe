import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../dist/misfit.js";
import { seeded } from "../support/random.js";

const PATTERNS = Number(process.env.PATTERNS ?? 20_000);
const ATOMS =
  String.raw`a b c 1 - _ é 😀 . \d \D \w \W \s \S \. \n \x61 \u0062 \u{1F600} [a-c] [^a] [\w-] [^\s\d] [é-😀] [] [^] [-a]`.split(
    " ",
  );
const OPERATORS =
  String.raw`* + ? *? {2} {1,2} {2,} {0} | ( ) ( ) (?: ^ $ \b \B (?= (?! (?<= (?<! (?<n> \1 \k<n> \p{L} \P{Lu}`.split(
    " ",
  );
const HAZARDS =
  String.raw`{ } [ ] [ ] \ \- \_ \0 \00 \2 \8 \c \cA \k \x1 \u12 \u{ \ud83d \ude00 \p \p{Nope} {2,1} {,2} (? (?<1> (?P< , z`.split(
    " ",
  );
const CHARACTERS = ["a", "a", "b", "c", "1", "-", "_", " ", "é", "😀", "\n", "\u2028", "\u00a0", "A", "."];

/** Later versions of Node accept two groups of one name. */
const repeatsName = (source) => source.split("(?<n>").length > 2;

function engine(source) {
  try {
    return new RegExp(source, "u");
  } catch (error) {
    return error;
  }
}

test("random patterns compile and match as the JavaScript engine has them", () => {
  let matched = 0;
  for (let seed = 0; seed < PATTERNS; seed++) {
    const { pick, chance, times } = seeded(seed);
    const body = times(1, 7, () => pick(chance(0.1) ? HAZARDS : chance(0.35) ? OPERATORS : ATOMS)).join("");
    const source = `${chance(0.5) ? "^" : ""}${body}${chance(0.4) ? "$" : ""}`;
    // The engine cannot read a high surrogate's escape before `\u{`, and then there is no verdict.
    if (repeatsName(source) || source.includes(String.raw`\ud83d\u{`)) continue;
    const [regex, schema] = [engine(source), compile(JSON.stringify({ pattern: source }))];
    if (regex instanceof Error) {
      const { outcome, message } = schema.verdict('""');
      assert.equal(outcome, "schema-refused", source);
      // The wording is Node 20's.
      if (process.versions.node.startsWith("20.")) assert.equal(message, regex.message);
    } else {
      for (const string of times(8, 8, () => times(0, 4, () => pick(CHARACTERS)).join(""))) {
        // V8 tries an empty match between the halves of a surrogate pair, which the standard does not.
        if (/\\B|\(\?<?!/.test(source) && string.includes("😀")) continue;
        const expected = regex.test(string) ? "accepted" : "refused";
        assert.equal(
          schema.verdict(JSON.stringify(string)).outcome,
          expected,
          `/${source}/ on ${JSON.stringify(string)}`,
        );
        matched += Number(expected === "accepted");
      }
    }
    schema.free();
  }
  assert.ok(matched > PATTERNS / 4);
});

const QUANTIFIERS = ["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{0,2}", "{2,}"];
const LEAVES = [
  ...ATOMS,
  ...String.raw`a a b \p{L} [^\P{Lu}\d] [\D] [^\W_] \ud800 [\ud800-\udbff]`.split(" "),
];

/** Groups within groups, with repeats that can match nothing. */
function nested(random, depth) {
  const { pick, chance, times } = random;
  const term = () => {
    if (chance(0.1)) return pick(["^", "$", String.raw`\b`]);
    return (depth > 0 && chance(0.4) ? `(${nested(random, depth - 1)})` : pick(LEAVES)) + pick(QUANTIFIERS);
  };
  return times(1, 2, () => times(0, 3, term).join("")).join("|");
}

test("nested patterns match as the JavaScript engine has them, in each of our engines", () => {
  const outcomes = { accepted: 0, refused: 0, none: 0 };
  for (let seed = 0; seed < PATTERNS / 10; seed++) {
    const random = seeded(seed);
    const depth = 1 + (seed % 2);
    const source = `^(?:${nested(random, depth)})$`;
    // A look-ahead that always holds sends the pattern to regress, which can loop on three repeats within each other.
    const backtracked = depth === 1 ? [`(?=)${source}`] : [];
    // A branch that no short string takes leaves it too large for an automaton, so it is swept.
    const schemas = [source, `${source}|x{100001}`, ...backtracked].map((pattern) =>
      compile(JSON.stringify({ pattern })),
    );
    const regex = new RegExp(source, "u");
    for (let round = 0; round < 12; round++) {
      const string = random.times(0, 4, () => random.pick([...CHARACTERS, "\ud800"])).join("");
      for (const schema of schemas) {
        const { outcome } = schema.verdict(JSON.stringify(string));
        outcomes[outcome]++;
        if (outcome === "none" && !string.isWellFormed()) continue;
        assert.equal(
          outcome,
          regex.test(string) ? "accepted" : "refused",
          `/${source}/ on ${JSON.stringify(string)}`,
        );
      }
    }
    for (const schema of schemas) schema.free();
  }
  assert.ok(Math.min(outcomes.accepted, outcomes.refused) > 2 * outcomes.none, JSON.stringify(outcomes));
});
