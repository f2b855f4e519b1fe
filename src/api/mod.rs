//! The ways in: typed functions for Rust, and the same calls as JSON for other languages.

mod batch_command;
mod call;
mod command;
pub mod host;
#[cfg(test)]
mod typescript;

pub use batch_command::{BatchCommand, BatchFormat, Log};
pub use call::{Mistake, call};
pub use command::{Command, NamedText, Printed, Task};

use serde::Serialize;

use crate::assess::prepared::{Prepared, SchemaInputs};
use crate::jobs::batch::{self, Order, Summary, Survey, Tally};
use crate::jobs::explain::{self, Explanation};
use crate::jobs::repair::{Repair, RestoreOffer};
use crate::jobs::schema_of::PlainSchema;
use crate::limits::stack;
use crate::options::Options;
use crate::order::Order as _;
use crate::providers::{NoRewrite, ProviderReport, Rewrite, RewriteRequest, Target, Use};
use crate::read::Text;
use crate::report::{Checked, Report, Verdict};
use crate::text::json::Span;

/// Checks one answer against one schema.
pub fn check<'t>(schema: impl Into<Text<'t>>, answer: impl Into<Text<'t>>, options: &Options) -> Report {
    Schema::new(schema, options.clone()).check(answer)
}

/// Mends the slips that have a single reading. Nothing for an answer that is cut off, refused or doubled.
///
/// ```
/// let schema = r#"{"properties": {"page": {"type": "integer"}}}"#;
/// let repair = misfit::repair(schema, "{'page': '12',}", &Default::default()).unwrap();
/// assert_eq!(repair.text, r#"{"page": 12}"#);
/// ```
pub fn repair<'t>(
    schema: impl Into<Text<'t>>,
    answer: impl Into<Text<'t>>,
    options: &Options,
) -> Option<Repair> {
    Schema::new(schema, options.clone()).repair(answer)
}

/// The plain JSON Schema that a paste stands for. For source code, it is what the library would print. Nothing if
/// the text has no schema, or has several and [`Options::tool`] picks none.
///
/// ```
/// let schema = misfit::schema_of("type: array", &Default::default()).unwrap();
/// assert_eq!(schema.language, misfit::SchemaLanguage::Yaml);
/// ```
pub fn schema_of<'t>(schema: impl Into<Text<'t>>, options: &Options) -> Option<PlainSchema> {
    Schema::new(schema, options.clone()).plain()
}

self_cell::self_cell!(
    struct OwnedPrepared {
        owner: SchemaInputs,
        #[not_covariant]
        dependent: Prepared,
    }
);

/// A schema that is compiled once, for many answers. Threads can share it. A bad schema shows in each report.
///
/// ```
/// use misfit::{Options, Schema, Verdict};
///
/// let schema = Schema::new(r#"{"type": "array"}"#, Options::default());
/// assert_eq!(schema.verdict("[]"), Verdict::Accepted);
/// assert_eq!(schema.check("7").violations.len(), 1);
/// ```
pub struct Schema(OwnedPrepared);

impl Schema {
    /// Reads the schema's text. It is compiled when a call first needs it.
    pub fn new<'t>(text: impl Into<Text<'t>>, options: Options) -> Schema {
        stack::with_room(|| {
            Schema(OwnedPrepared::new(SchemaInputs::new(text.into(), options), |inputs| {
                Prepared::new(inputs)
            }))
        })
    }

    /// Every violation, and the verdict.
    pub fn check<'t>(&self, answer: impl Into<Text<'t>>) -> Report {
        self.with_prepared(|prepared| crate::report::compose::check(prepared, answer.into()))
    }

    /// As [`check`](Self::check), but faster for a binding. Most answers that pass have the same report but for one
    /// number, so for those it gives only that number.
    ///
    /// ```
    /// let schema = misfit::Schema::new(r#"{"items": {"type": "integer"}}"#, Default::default());
    /// assert!(matches!(schema.check_briefly("[1, 2]"), misfit::Checked::UsualPass(3)));
    /// assert_eq!(schema.usual_pass(3), Some(schema.check("[1, 2]")));
    /// ```
    pub fn check_briefly<'t>(&self, answer: impl Into<Text<'t>>) -> Checked {
        self.with_prepared(|prepared| crate::report::compose::check_briefly(prepared, answer.into()))
    }

    /// The report that [`Checked::UsualPass`] stands for. Nothing before there has been one.
    pub fn usual_pass(&self, checked_nodes: u64) -> Option<Report> {
        self.with_prepared(|prepared| {
            Some(Report { checked_nodes, ..prepared.kept_words.usual_pass.get()?.report.clone() })
        })
    }

    /// Ajv's answer on this very text, without the cost of the list. Unlike `check`, it looks inside no wrapper.
    pub fn verdict<'t>(&self, answer: impl Into<Text<'t>>) -> Verdict {
        self.with_prepared(|prepared| crate::report::compose::verdict(prepared, answer.into()))
    }

    /// As [`repair`](fn@repair).
    pub fn repair<'t>(&self, answer: impl Into<Text<'t>>) -> Option<Repair> {
        self.with_prepared(|prepared| crate::jobs::repair::repair(prepared, answer.into()))
    }

    /// Adds the schema's explicit defaults to the answer's text. Nothing unless that is one whole value.
    pub fn fill_defaults<'t>(&self, answer: impl Into<Text<'t>>) -> Option<Repair> {
        self.with_prepared(|prepared| crate::jobs::repair::fill_defaults(prepared, answer.into()))
    }

    /// Checks every record of a log: JSON Lines, an array, values one after another, CSV or TSV.
    ///
    /// ```
    /// let schema = misfit::Schema::new(r#"{"items": {"minimum": 1}}"#, Default::default());
    /// let summary = schema.batch(b"[1]\n[2, 0]\n[0]\n");
    /// assert_eq!((summary.outcome, summary.counts.passed), (misfit::Outcome::Failed, 1));
    /// assert_eq!((&*summary.groups[0].label, &*summary.groups[0].lines), ("$[*] minimum", &[2, 3][..]));
    /// ```
    pub fn batch(&self, log: &[u8]) -> Summary {
        self.with_prepared(|prepared| batch::summarise(prepared, log))
    }

    /// Finds out from the start of a log how it is laid out, and which field holds its answers.
    pub fn survey(&self, start: &[u8]) -> Survey {
        self.with_prepared(|prepared| batch::survey(prepared, start))
    }

    /// Checks the whole records in a block of a log, which starts at the order's cursor, and groups their failures.
    pub fn tally(&self, block: &[u8], order: Order) -> Tally {
        self.with_prepared(|prepared| batch::tally(prepared, block, order))
    }

    /// As [`schema_of`].
    pub fn plain(&self) -> Option<PlainSchema> {
        self.with_prepared(crate::jobs::schema_of::schema_of)
    }

    /// The constraints in plain words.
    pub fn explain(&self) -> Explanation {
        self.with_prepared(explain::explain)
    }

    /// The constraints in plain words, with those that an answer breaks marked.
    /// `part` is an index of [`Report::parts`], or else zero.
    pub fn explain_with<'t>(&self, answer: impl Into<Text<'t>>, part: usize) -> Explanation {
        self.with_prepared(|prepared| explain::explain_with(prepared, answer.into(), part))
    }

    /// What each provider would refuse or ignore. `usage` says what a bare schema is for.
    ///
    /// ```
    /// use misfit::providers::{Acceptance, Target, Use};
    ///
    /// let schema = misfit::Schema::new(r#"{"type": "object", "properties": {}}"#, Default::default());
    /// let openai = &schema.check_providers(Use::Tool).targets[&Target::OpenAi];
    /// assert_eq!((openai.outcome, openai.findings[0].rule), (Acceptance::Refused, "oa-closed"));
    /// ```
    pub fn check_providers(&self, usage: Use) -> ProviderReport {
        self.check_providers_with_error(usage, None)
    }

    /// As [`Schema::check_providers`], but the provider that gave this error refuses, whatever the rules say.
    pub fn check_providers_with_error(&self, usage: Use, error: Option<&str>) -> ProviderReport {
        self.with_prepared(|prepared| crate::jobs::provider_check::check(prepared, usage, error))
    }

    /// The schema, changed as little as this target needs.
    ///
    /// ```
    /// use misfit::providers::{Target, Use};
    ///
    /// let schema = misfit::Schema::new(r#"{"type": "array"}"#, Default::default());
    /// let rewrite = schema.rewrite_for(Target::GeminiOpenApi, Use::Format).unwrap();
    /// assert_eq!(rewrite.text, r#"{"type": "array", "items": {}}"#);
    /// ```
    pub fn rewrite_for(&self, target: Target, usage: Use) -> Result<Rewrite, NoRewrite> {
        self.rewrite(&RewriteRequest::new(&[target], usage))
    }

    /// A whole request, with each of its schemas rewritten for the mode that it is sent in.
    pub fn rewrite_as_sent(&self) -> Result<Rewrite, NoRewrite> {
        self.rewrite(&RewriteRequest::default())
    }

    /// As [`rewrite_for`](Self::rewrite_for), for several targets at once, or for the modes that a request names.
    pub fn rewrite(&self, request: &RewriteRequest) -> Result<Rewrite, NoRewrite> {
        self.with_prepared(|prepared| Ok(crate::jobs::rewrite::rewrite(prepared, request)?.0))
    }

    /// An answer to that rewrite, in the shape of this schema and checked against it. Nothing if there is no rewrite,
    /// or for an answer that is cut off, refused or doubled. Parallel calls give a line of `{"name", "arguments"}` each.
    ///
    /// ```
    /// use misfit::providers::{RewriteRequest, Target, Use};
    ///
    /// let schema = r#"{"type": "object", "additionalProperties": {"type": "integer"}}"#;
    /// let schema = misfit::Schema::new(schema, Default::default());
    /// let request = RewriteRequest::new(&[Target::OpenAi], Use::Format);
    /// let restored = schema.restore(r#"{"value": [{"key": "a", "value": 1}]}"#, &request).unwrap();
    /// assert_eq!((&*restored.text, restored.report.outcome), (r#"{"a": 1}"#, misfit::Outcome::Passed));
    /// ```
    pub fn restore<'t>(&self, answer: impl Into<Text<'t>>, request: &RewriteRequest) -> Option<Repair> {
        self.with_prepared(|prepared| crate::jobs::repair::restore(prepared, answer.into(), request))
    }

    /// As [`restore`](Self::restore), where nobody says which rewrite was sent. Nothing unless the answer has the
    /// shape of one.
    pub fn offer_restore<'t>(&self, answer: impl Into<Text<'t>>) -> Option<RestoreOffer> {
        self.with_prepared(|prepared| crate::jobs::repair::offer_restore(prepared, answer.into()))
    }

    /// Where the schema has a pattern that [`watch_patterns`](crate::watch_patterns) has named.
    pub fn pattern_span(&self, pattern: &str, copy: u32) -> Option<Span> {
        self.with_prepared(|prepared| {
            // A pattern is known only once its schema is compiled.
            for choice in 0..prepared.pasted.choices.len() {
                prepared.compiled(choice);
            }
            let mut copies = prepared.patterns.copies_of(pattern);
            // Ajv may have been running on another form of the schema, as of an OpenAPI document. Any copy then does.
            copies.order_by_key(|written| written.index() != copy);
            copies.into_iter().find_map(|written| prepared.pattern_span(written))
        })
    }

    fn with_prepared<T>(&self, work: impl FnOnce(&Prepared) -> T) -> T {
        stack::with_room(|| self.0.with_dependent(|_, prepared| work(prepared)))
    }
}

/// A result with the name of its file, which tells several results apart. That comes last, so that `outcome` stays first.
#[derive(Serialize)]
struct InFile<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    file: &'a str,
}
