//! Every call that a host can make, as JSON in and JSON out. A binding for another language only moves these texts.
//!
//! To add a call, add a variant with its arm here, and a line in `worker/library/calls.ts`.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::host::Stoppage;
use super::{BatchCommand, Command, Log, Schema};
use crate::gates::GateName;
use crate::jobs::batch::{Comparison, Cursor, FailuresPiece, Layout, Order, Row, Summary, Tally};
use crate::jobs::{choices, tool};
use crate::limits::{self, stack};
use crate::options::Options;
use crate::providers::{RewriteRequest, Target, Use};
use crate::read::Text;
use crate::report::print::phrases::to_json;
use crate::report::{Outcome, Report, compose, print};
use crate::text::json::Span;

/// In JSON, a call is its name, as in `"check"`, or its name and arguments, as in `{"checkProviders": {"use": "tool"}}`.
/// The schema and the text are passed beside it, so that they are never escaped.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Call {
    Check,
    Verdict,
    Repair,
    FillDefaults,
    Explain,
    /// The text is the answer, whose violations in this part are marked.
    ExplainWith {
        part: usize,
    },
    SchemaTraits,
    /// The text is the answer.
    Fields,
    SchemaOf,
    CheckProviders {
        r#use: Option<Use>,
        error: Option<String>,
    },
    AttemptRewrite(RewriteRequest),
    RewriteFor(RewriteRequest),
    Restore(RewriteRequest),
    OfferRestore,
    RetryPrompt(Box<Report>),
    Indent,
    Tool(tool::Call),
    Print(Box<Command>),
    /// The text is the answer. The schema is only quoted.
    Markdown {
        report: Box<Report>,
        schema: String,
        options: Box<Options>,
    },
    /// The text is the schema again, to be quoted.
    ProvidersMarkdown {
        target: Option<Target>,
        r#use: Option<Use>,
    },
    ExitCode(Vec<Outcome>),

    /// Where the schema has this pattern.
    PatternSpan(String, u32),
    /// A sentence or two on why the host ended a call.
    WhyStopped(Stoppage),
    /// The report on a check that the host had to kill.
    Stopped {
        message: String,
        span: Option<Span>,
    },

    /// The text is a whole log.
    Batch,
    /// The text is a log's start. It gives [`Survey::needs`](crate::batch::Survey::needs), an empty summary and the first order.
    BeginBatch,
    Tally(Order),
    /// The text is a block that starts at the cursor, and is not the last.
    CursorAfter(Cursor),
    /// Adds tallies to a summary. The last are `complete`.
    Sum {
        summary: Option<Box<Summary>>,
        tallies: Vec<Tally>,
        complete: bool,
    },
    /// The text is one record of a log with this layout.
    Record(Layout),
    RowName(Row, Layout),
    Percentage(usize, usize),
    Compare(Box<Summary>, Box<Summary>, Option<GateName>),
    /// With a [`BatchCommand`].
    PrintBatch(Vec<Log>, Box<RawValue>),
    BatchCsv(Vec<Log>),
    FailuresCsv(FailuresPiece),
}

/// Carries out a call, and gives its result as JSON. `text` is the answer, or a block of a log. A call that takes
/// no schema or no text ignores it.
///
/// ```
/// use misfit::{Options, Schema};
///
/// let schema = Schema::new(r#"{"type": "array"}"#, Options::from_json(r#"{"formats": true}"#)?);
/// assert_eq!(misfit::call(r#""verdict""#, Some(&schema), "[]".into())?, r#"{"outcome":"accepted"}"#);
/// assert_eq!(misfit::call(r#""indent""#, None, "{ }".into())?, r#""{}""#);
/// # Ok::<(), misfit::Mistake>(())
/// ```
pub fn call(call: &str, schema: Option<&Schema>, text: Text) -> Result<String, Mistake> {
    let schema = || schema.ok_or_else(|| Mistake("This call needs a schema.".into()));
    Ok(match serde_json::from_str(call).map_err(|error| Mistake::from_serde("Bad call", &error))? {
        Call::Check => to_json(&schema()?.check(text)),
        Call::Verdict => to_json(&schema()?.verdict(text)),
        Call::Repair => to_json(&schema()?.repair(text)),
        Call::FillDefaults => to_json(&schema()?.fill_defaults(text)),
        Call::Explain => to_json(&schema()?.explain()),
        Call::SchemaOf => to_json(&schema()?.plain()),
        Call::ExplainWith { part } => to_json(&schema()?.explain_with(text, part)),
        Call::SchemaTraits => to_json(&schema()?.with_prepared(choices::traits)),
        Call::Fields => to_json(&stack::with_room(|| choices::fields(text.decode(limits::ANSWER_BYTES).0))),
        Call::CheckProviders { r#use, error } => {
            to_json(&schema()?.check_providers_with_error(r#use.unwrap_or(Use::Format), error.as_deref()))
        }
        Call::AttemptRewrite(request) => match schema()?.rewrite(&request) {
            Ok(rewrite) => to_json(&rewrite),
            Err(reason) => to_json(&reason),
        },
        Call::RewriteFor(request) => to_json(&schema()?.rewrite(&request).ok()),
        Call::Restore(request) => to_json(&schema()?.restore(text, &request)),
        Call::OfferRestore => to_json(&schema()?.offer_restore(text)),
        Call::RetryPrompt(report) => to_json(&crate::retry_prompt(&report)),
        Call::Indent => match text.decode(limits::ANSWER_BYTES) {
            (text, None) => to_json(&crate::indent(text)),
            _ => return Err(Mistake("The text is too large to lay out, or is not UTF-8.".into())),
        },
        Call::Tool(call) => tool::call(&call),
        Call::Print(command) => to_json(&command.run(schema()?, text)),
        Call::Markdown { report, schema, options } => {
            to_json(&print::markdown(&report, &schema, &String::from_utf8_lossy(bytes_of(text)), &options))
        }
        Call::ProvidersMarkdown { target, r#use } => {
            let (usage, quoted) = (r#use.unwrap_or(Use::Format), String::from_utf8_lossy(bytes_of(text)));
            let report = schema()?.check_providers(usage);
            to_json(&schema()?.with_prepared(|prepared| {
                print::providers_markdown(&report, target, usage, &quoted, prepared.options)
            }))
        }
        Call::ExitCode(outcomes) => {
            to_json(&outcomes.into_iter().max().unwrap_or(Outcome::Unchecked).exit_code())
        }

        Call::PatternSpan(pattern, copy) => to_json(&schema()?.pattern_span(&pattern, copy)),
        Call::WhyStopped(stoppage) => to_json(&stoppage.to_string()),
        Call::Stopped { message, span } => to_json(&compose::stopped(message, span)),

        Call::Batch => to_json(&schema()?.batch(bytes_of(text))),
        Call::BeginBatch => {
            let survey = schema()?.survey(bytes_of(text));
            to_json(&(survey.needs, survey.begin()))
        }
        Call::Tally(order) => to_json(&schema()?.tally(bytes_of(text), order)),
        Call::CursorAfter(cursor) => to_json(&cursor.after(bytes_of(text), false)),
        Call::Sum { summary, tallies, complete } => {
            let mut summary = summary.unwrap_or_default();
            tallies.into_iter().for_each(|tally| summary.add(tally));
            if complete {
                summary.finish();
            }
            to_json(&summary)
        }
        Call::Record(layout) => to_json(&String::from_utf8_lossy(&layout.text_of(bytes_of(text)))),
        Call::RowName(row, layout) => to_json(&row.name(&layout)),
        Call::Percentage(part, whole) => to_json(&crate::report::print::counts::percentage(part, whole)),
        Call::Compare(before, after, gate) => to_json(&Comparison::of([("A", &before), ("B", &after)], gate)),
        Call::PrintBatch(logs, command) => to_json(&read_options::<BatchCommand>(command.get())?.run(&logs)),
        Call::BatchCsv(logs) => to_json(&Log::csv_of(&logs)),
        Call::FailuresCsv(piece) => to_json(&piece.to_csv()),
    })
}

fn bytes_of(text: Text<'_>) -> &[u8] {
    match text {
        Text::Str(text) => text.as_bytes(),
        Text::Bytes(bytes) => bytes,
    }
}

impl Options {
    /// Reads options as the module spells them, such as `{"maxErrors": 5}`. The error names the option at fault.
    pub fn from_json(json: &str) -> Result<Options, Mistake> {
        read_options(json)
    }
}

fn read_options<T: DeserializeOwned>(json: &str) -> Result<T, Mistake> {
    serde_json::from_str(json).map_err(|error| {
        // serde does not say which option has a wrong value, so each is tried alone.
        let given: BTreeMap<&str, &RawValue> = serde_json::from_str(json).unwrap_or_default();
        let culprit = given.into_iter().find_map(|option| {
            let error = serde_json::from_str::<T>(&to_json(&BTreeMap::from([option]))).err()?;
            Some(Mistake::from_serde(&format!("Bad options, at {:?}", option.0), &error))
        });
        culprit.unwrap_or_else(|| Mistake::from_serde("Bad options", &error))
    })
}

/// A call or an option that is malformed. A bad schema or answer is no mistake of the caller's: it shows in the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake(String);

impl Mistake {
    fn from_serde(lead: &str, error: &serde_json::Error) -> Mistake {
        // The position is in JSON that a binding wrote, and that the caller never saw.
        let position = format!(" at line {} column {}", error.line(), error.column());
        Mistake(format!("{lead}: {}.", error.to_string().trim_end_matches(&position)))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Mistake {}
