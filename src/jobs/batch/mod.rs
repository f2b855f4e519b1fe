//! Checks a log's records a block at a time, groups the failures, and adds the blocks up to a [`Summary`].
//!
//! [`Schema::batch`](crate::Schema::batch) does it all in one call. A host that streams a log, or that must be able to
//! kill a check, takes the steps itself: [`Survey::begin`], a [`Tally`] for each block, and [`Summary::add`].

mod cases;
mod compare;
mod csv;
mod damage;
mod fields;
mod groups;
mod html;
mod judged;
mod labels;
pub(crate) mod markdown;
mod objection;
mod pairs;
mod phrases;
pub(crate) mod print;
mod summary;
mod survey;

use std::cell::LazyCell;
use std::collections::BTreeMap;

pub use cases::Cases;
pub use compare::{Comparison, Difference, GroupCount, Rate, Run, Trend, compare};
pub use csv::FailuresPiece;
pub use fields::Field;
pub use groups::{Group, GroupKind};
use judged::{Judged, Ledger};
use labels::Labels;
use misfit_engine::host;
pub use objection::Objection;
pub use pairs::{CaseList, Ids, ListedCase, Pairs};
use serde::{Deserialize, Serialize};
use summary::MOST_RUNS;
pub use summary::{NamedRun, Summary};
pub use survey::Survey;
pub(crate) use survey::survey;

use crate::assess;
use crate::assess::choose::Unwrapping;
use crate::assess::prepared::Prepared;
use crate::gates::GateName;
use crate::read::Text;
use crate::read::logs::Records;
pub use crate::read::logs::{Cursor, Layout, Row};
use crate::report::Cause;
use crate::text::json::{self, JsonPath};

/// As much as hosts read at a time.
pub const BLOCK_BYTES: usize = 256 * 1024;

/// What to do with a block of a log.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Order {
    /// Where the block starts.
    pub cursor: Cursor,
    /// The log ends with this block.
    pub is_last: bool,
    /// Take only the first record, as a host does to find the one that is slow.
    pub only_first: bool,
    /// Count the records under this cause and sentence, and do not check them.
    pub unchecked: Option<(Cause, String)>,
    /// Fill in [`Tally::failures`].
    pub lists_failures: bool,
    /// Fill in [`Tally::cases`], which only a comparison of runs needs.
    pub lists_cases: bool,
}

impl Order {
    /// Checks every record of the block.
    pub fn new(cursor: Cursor, is_last: bool) -> Order {
        Order {
            cursor,
            is_last,
            only_first: false,
            unchecked: None,
            lists_failures: false,
            lists_cases: true,
        }
    }
}

/// How the records of one block fared.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Tally {
    /// How many records came out each way.
    pub counts: Counts,
    /// For each library, such as Pydantic, whose answer was estimated.
    pub gates: BTreeMap<GateName, GateCounts>,
    /// In the order of their first records.
    pub groups: Vec<Group>,
    /// On request: every record that does not pass.
    pub failures: Vec<Failure>,
    /// Why the first record that is not in `counts.compared` is not: no usable schema, or a missing field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The first damage to the file that leaves more than one record in doubt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<String>,
    /// The records that have an id, in order.
    pub cases: Cases,
    /// With the option `by`: the same records again, for each value that they have there.
    pub runs: Vec<(Option<String>, Tally)>,
    /// Where the next block starts. The bytes after it are of a record that is not whole yet.
    pub cursor: Cursor,
}

/// How many records came out each way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Counts {
    /// All records. A blank line or an empty row is not a record.
    pub total: usize,
    /// Those that are valid by the specification.
    pub valid: usize,
    /// Those that Ajv accepts.
    pub accepted: usize,
    /// Those that Ajv refuses. For the rest it refuses the schema, or there is no verdict.
    pub refused: usize,
    /// Those whose outcome is `passed`.
    pub passed: usize,
    /// Those whose outcome is `failed`.
    pub failed: usize,
    /// Those whose outcome is `unchecked`. They count against the pass rate too.
    #[serde(default)]
    pub unchecked: usize,
    /// Those for which there was a usable schema, and the field that `at` names.
    pub compared: usize,
    /// The failed ones that would pass after a repair.
    pub repairable: usize,
}

/// What one library, such as Pydantic, would make of the records.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GateCounts {
    /// Those that arrived whole, and that it accepts.
    pub accepted: usize,
    /// Those for which it has no estimate.
    pub unknown: usize,
}

/// One record that does not pass.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Failure {
    /// Where it is.
    #[serde(flatten)]
    pub row: Row,
    /// As in its report.
    pub cause: Cause,
    /// The JSONPath of the first violation, if that is the cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// One sentence on the cause.
    pub message: String,
    /// Its value at the option `by`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
}

/// Goes a block at a time, so that the memory for failures does not grow with the log.
pub(crate) fn summarise(prepared: &Prepared, log: &[u8]) -> Summary {
    let (mut summary, mut order) = survey(prepared, log).begin();
    let mut end: usize = 0;
    while !order.is_last {
        let start = order.cursor.offset as usize;
        // What the last block left is the start of one record. Doubling keeps the work on a long one linear.
        end = log.len().min(start + BLOCK_BYTES.max(2 * end.saturating_sub(start)));
        order.is_last = end == log.len();
        let tally = tally(prepared, &log[start..end], order.clone());
        order.cursor = tally.cursor.clone();
        summary.add(tally);
    }
    summary.finish();
    summary
}

pub(crate) fn tally(prepared: &Prepared, block: &[u8], order: Order) -> Tally {
    let (options, layout) = (prepared.options, &order.cursor.layout);
    let mut records = Records::new(block, order.is_last, order.cursor.clone());
    let (mut whole, mut runs) = (Ledger::default(), Vec::new());
    let (mut failures, mut first_damage) = (Vec::new(), None);
    let in_record = options.at.as_ref().and_then(|at| layout.path_in_record(at));
    // Under `$.outputs[*]`, an item that is a string is the model's text, as a field would be.
    let in_string = in_record.clone().or(options.at.as_ref().map(|_| JsonPath::default()));
    for record in records.by_ref().take(if order.only_first { 1 } else { usize::MAX }) {
        let text = layout.text_of(record.bytes);
        let decoded = assess::decode(Text::Bytes(&text));
        let reading = decoded.0.starts_with('{').then(|| json::read_record(decoded.0));
        let labels = LazyCell::new(|| Labels::of(decoded.0, reading.as_ref(), options));
        let run = options.by.as_ref().and_then(|_| ledger_of_run(&mut runs, &labels.run));
        let mut judged = Judged::new(&mut whole, run, order.lists_failures);
        match (record.flaw, &order.unchecked) {
            (Some(flaw), _) => {
                let loss = damage::of_record(flaw, record.row.line, layout);
                judged.give_up(loss.cause, &loss.sentence);
                first_damage = first_damage.or(loss.spoils_rate.then_some(loss.sentence));
            }
            (None, Some((cause, sentence))) => judged.give_up(*cause, sentence),
            (None, None) => {
                let at = if text.starts_with(b"\"") { &in_string } else { &in_record };
                let how = Unwrapping { at: at.as_ref(), record: reading.as_ref(), ..Unwrapping::of(options) };
                if let Err(sentence) = host::check_record(&mut || judged.check(prepared, decoded, how)) {
                    judged.give_up(Cause::Stopped, &sentence);
                }
            }
        }
        failures.extend(judged.close(record.row, order.lists_cases, || &*labels));
    }
    let finish = |ledger: Ledger| ledger.into_tally(&options.gates, records.cursor.clone());
    let runs = runs.into_iter().map(|(name, ledger)| (name, finish(ledger))).collect();
    Tally { failures, damage: first_damage, runs, ..finish(whole) }
}

/// It keeps one run more than a summary does, from which the summary can tell that there are too many.
fn ledger_of_run<'r>(
    runs: &'r mut Vec<(Option<String>, Ledger)>,
    name: &Option<String>,
) -> Option<&'r mut Ledger> {
    let position = runs.iter().position(|(known, _)| known == name).unwrap_or(runs.len());
    if position == runs.len() && position <= MOST_RUNS {
        runs.push((name.clone(), Ledger::default()));
    }
    runs.get_mut(position).map(|(_, ledger)| ledger)
}
