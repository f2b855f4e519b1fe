//! The limits on what a check reads and on how much it returns, each with its reason.
//!
//! A bound on one algorithm's own effort, or on how much one sentence quotes, stands beside that code.

pub mod stack;

use std::fmt;

use crate::text::numeral;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Far above any real schema, and compiled in about a second.
pub const SCHEMA_BYTES: usize = 16 * MIB;
/// The text and its nodes stay under 1 GiB, and offsets fit in 28 bits.
pub const ANSWER_BYTES: usize = 128 * MIB;
/// Arrays, objects and a pattern's groups are read recursively.
pub const NESTING: usize = 256;
/// Source code is parsed whole. Few files that people write are a tenth of this.
pub const SOURCE_BYTES: usize = MIB;
/// Brackets within each other in source code, and types that a reader follows at once. The parsers recurse.
pub const SOURCE_NESTING: usize = 100;
/// Subschemas that one definition in source code may stand for. Aliases that double would otherwise have no end.
pub const SOURCE_NODES: usize = 200_000;
/// Schemas entered at once: six for each level of nesting. A browser's worker has a small stack.
pub const WALK_DEPTH: usize = 6 * NESTING + 16;
/// The pattern engine recurses over a pattern's alternatives.
pub const PATTERN_ALTERNATIVES: usize = 4_000;
/// Terms of one pattern, once its counted repeats are written out: `a{500}` has 500. A larger one gets no automaton.
pub const PATTERN_TERMS: usize = 100_000;
/// What writing out may add to all of a schema's patterns together, at some 150 bytes a term.
pub const SCHEMA_PATTERN_TERMS: usize = 500_000;
/// Rounds of repeats that read nothing, as in `(a?){5000}`, in one match. The backtracking engine remembers each.
pub const EMPTY_ROUNDS: usize = 1_000_000;
/// Keeps exponents within an `i128`.
pub const EXPONENT_DIGITS: usize = 30;
/// Exact division takes the product of the two numbers' lengths.
pub const DIVISOR_DIGITS: usize = 1_000;
/// Violations kept unless the caller asks otherwise, and notes of one kind.
pub const VIOLATIONS: usize = 1_000;
/// Departures from JSON that are remembered for a repair, at some forty bytes each.
pub const SLIPS: usize = 1_000_000;
/// How many values that Pydantic or Zod converts or drops are remembered, for notes such as `turns "2" into 2`.
pub const TOLERATED: usize = 1_000_000;
/// Issues, and unchecked formats, that a report lists for one schema.
pub const SCHEMA_REMARKS: usize = 10_000;
/// The paths of one entry of a list are free up to this length.
pub const USUAL_PATH_BYTES: usize = 256;
/// What they may add up to beyond that, in one list. Each entry repeats the keys above it.
pub const LONG_PATH_BYTES: usize = 8 * MIB;
/// Calls, choices or values in one answer. More than this is a batch.
pub const PARTS: usize = 1_000;
/// How often the JSON in one long string is decoded for a hint. Thousands of rules may refuse the same string.
pub const DECODINGS: usize = 16;
/// Lines in the page's explanation of a schema, where references can multiply them.
pub const EXPLAINED_NODES: usize = 10_000;
/// Rounds of one rewrite, each of which applies one remedy throughout the schema. Real ones take about ten.
pub const REWRITE_ROUNDS: usize = 400;
/// How much of a provider's error is read, and how many of the faults that it lists.
pub const ERROR_BYTES: usize = 256 * KIB;
/// See [`ERROR_BYTES`].
pub const ERROR_LINES: usize = 100;

/// The bytes that a rewrite may copy. Inlining references that double would otherwise have no end.
pub fn rewrite_growth(schema_bytes: usize) -> usize {
    32 * KIB + 10 * schema_bytes
}

/// The steps that one walk may take. References that branch in two at each level can ask for more work than any machine
/// has; real schemas take a few steps for each value.
pub fn step_budget(input_bytes: usize) -> u64 {
    25_000_000 + 100 * input_bytes as u64
}

/// The steps of one walk over the part of a paste that has this `number`, from 1. The second part has half of what does
/// not come from its own size, the third a third, and so on. So a thousand parts have less than eight times what one has.
pub fn part_step_budget(schema_bytes: usize, part_bytes: usize, number: usize) -> u64 {
    let shared = step_budget(schema_bytes);
    shared / number as u64 + (step_budget(schema_bytes + part_bytes) - shared)
}

/// The most steps of one walk over a record of a log. They depend on no other record, so that its result is the same
/// wherever the log is cut. The share of the schema lets it go through a `oneOf` of thousands of constants many times.
pub fn record_step_budget(schema_bytes: usize, record_bytes: usize) -> u64 {
    (100_000 + 10 * schema_bytes as u64 + 1_000 * record_bytes as u64)
        .min(step_budget(schema_bytes + record_bytes))
}

/// The steps that the patterns of one walk may take besides. The first string to reach a state of an automaton pays for
/// building it, so with a part's or a record's small budget, a result would depend on what was checked before.
pub fn pattern_step_budget(walk_steps: u64) -> u64 {
    walk_steps.max(step_budget(0))
}

/// The bytes of decoded text in one report. Each of the values in one reply comes with all of that reply's text.
pub fn decoded_budget(answer_bytes: usize) -> usize {
    8 * MIB + 2 * answer_bytes
}

/// The bytes of schema that one report goes through to find where providers' errors point. Each error takes it whole.
pub fn diagnosis_budget(schema_bytes: usize) -> usize {
    MIB + schema_bytes
}

/// The bytes of JSON that a YAML text may stand for. Real aliases multiply a text a few times at most.
pub fn yaml_budget(yaml_bytes: usize) -> usize {
    (MIB + 20 * yaml_bytes).min(2 * SCHEMA_BYTES)
}

/// The limits of the tool that agents call, whose input and output pass through a model's context.
pub mod tool {
    use super::{KIB, MIB};

    /// The schema's text, and the data's.
    pub const TEXT_BYTES: usize = 256 * KIB;
    /// Arrays and objects within each other.
    pub const NESTING: usize = 64;
    /// References followed without moving into the data.
    pub const REFERENCE_CHAIN: usize = 64;
    /// Subschemas in the schema.
    pub const SCHEMA_NODES: usize = 10_000;
    /// Pairs of a subschema and a value.
    pub const VISITS: u64 = 100_000;
    /// Steps of the walk, which bound the work that visits do not count.
    pub const STEPS: u64 = 20_000_000;
    /// Errors kept unless the caller asks otherwise.
    pub const DEFAULT_ERRORS: usize = 100;
    /// Errors that a caller may ask for.
    pub const MAX_ERRORS: usize = 1_000;
    /// The result, as JSON.
    pub const OUTPUT_BYTES: usize = MIB;
}

/// A limit that the input went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Bytes(usize),
    Nesting(usize),
    PatternSize,
    EmptyRounds,
    WalkDepth,
    Steps,
    ExponentDigits,
    DivisorDigits,
    Parts,
    Aliases,
    ReferenceChain(usize),
    SchemaNodes(usize),
    Visits(u64),
}

/// Completes a sentence that starts with "The schema" or "The answer".
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Limit::Bytes(most) if most >= MIB => write!(f, "is larger than the limit of {} MiB", most / MIB),
            Limit::Bytes(most) => write!(f, "is larger than the limit of {} KiB", most / KIB),
            Limit::Nesting(most) => write!(f, "has nesting deeper than the limit of {most} levels"),
            Limit::PatternSize => {
                write!(
                    f,
                    "has a pattern past the limit of {NESTING} nested groups or {} alternatives",
                    numeral(PATTERN_ALTERNATIVES)
                )
            }
            Limit::EmptyRounds => write!(
                f,
                "has a pattern that could repeat an empty match more than the limit of {} times",
                numeral(EMPTY_ROUNDS)
            ),
            Limit::WalkDepth => {
                write!(f, "leads through more than the limit of {} nested schemas", numeral(WALK_DEPTH))
            }
            Limit::Steps => write!(f, "takes more steps to check than the limit for input of this size"),
            Limit::ExponentDigits => {
                write!(f, "has an exponent longer than the limit of {EXPONENT_DIGITS} digits")
            }
            Limit::DivisorDigits => {
                write!(f, "has a multipleOf longer than the limit of {} digits", numeral(DIVISOR_DIGITS))
            }
            Limit::Parts => {
                write!(f, "holds more than the limit of {} values; check it as a batch", numeral(PARTS))
            }
            Limit::Aliases => {
                write!(f, "has YAML aliases that expand past the limit for a text of this size")
            }
            Limit::ReferenceChain(most) => write!(f, "has a $ref chain longer than the limit of {most}"),
            Limit::SchemaNodes(most) => write!(f, "has more than the limit of {} subschemas", numeral(most)),
            Limit::Visits(most) => {
                write!(f, "needs more than the limit of {} nodes visited", numeral(most as usize))
            }
        }
    }
}
