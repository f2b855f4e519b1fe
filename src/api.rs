//! The ways in.

use serde::Serialize;

use crate::advice::schema_box;
use crate::batch::{self, Order, Survey, Tally};
use crate::paste::{Context, Text};
use crate::prepared::{Prepared, Sources};
use crate::providers::{self, NoRewrite, ProviderReport, Rewrite, RewriteInput, Target, Use};
use crate::tool::{ExplainedNode, explain};
use crate::{Note, Options, Repair, Report, SchemaIssue, Span, Verdict, limits};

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

self_cell::self_cell!(
    struct Cell {
        owner: Sources,
        #[not_covariant]
        dependent: Prepared,
    }
);

/// A schema that is compiled once, for many answers. A bad schema shows in each report.
///
/// ```
/// use misfit::{Options, Schema, Verdict};
///
/// let schema = Schema::new(r#"{"type": "array"}"#, Options::default());
/// assert_eq!(schema.verdict("[]"), Verdict::Accepted);
/// assert_eq!(schema.check("7").violations.len(), 1);
/// ```
pub struct Schema(Cell);

/// A schema as a tree of constraints in plain words.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// Empty if the schema cannot be used, or no tool is chosen.
    pub nodes: Vec<ExplainedNode>,
    /// As in a report.
    pub schema_issues: Vec<SchemaIssue>,
    /// How the schema was read.
    pub notes: Vec<Note>,
    /// The tree is larger than what is given.
    pub truncated: bool,
}

impl Schema {
    /// Reads the schema's text. Each walk compiles it when first used.
    pub fn new<'t>(text: impl Into<Text<'t>>, options: Options) -> Schema {
        Schema(Cell::new(Sources::new(text.into(), options), |sources| Prepared::new(sources)))
    }

    /// Every violation, and the verdict.
    pub fn check<'t>(&self, answer: impl Into<Text<'t>>) -> Report {
        self.0.with_dependent(|_, prepared| crate::check::check(prepared, answer.into()))
    }

    /// Ajv's answer on this very text, without the cost of the list. Unlike `check`, it looks inside no wrapper.
    pub fn verdict<'t>(&self, answer: impl Into<Text<'t>>) -> Verdict {
        self.0.with_dependent(|_, prepared| crate::check::verdict(prepared, answer.into()))
    }

    /// As [`repair`](fn@repair).
    pub fn repair<'t>(&self, answer: impl Into<Text<'t>>) -> Option<Repair> {
        self.0.with_dependent(|_, prepared| crate::repair::repair(prepared, answer.into()))
    }

    /// Adds the schema's explicit defaults to the answer's text. Nothing unless that is one whole value.
    pub fn fill_defaults<'t>(&self, answer: impl Into<Text<'t>>) -> Option<Repair> {
        self.0.with_dependent(|_, prepared| crate::repair::fill_defaults(prepared, answer.into()))
    }

    /// Finds out from the start of a log how it is laid out, and which field holds its answers.
    pub fn survey(&self, start: &[u8]) -> Survey {
        self.0.with_dependent(|_, prepared| batch::survey(prepared, start))
    }

    /// Checks the whole records in a block of a log, which starts at the order's cursor, and groups their failures.
    ///
    /// ```
    /// use misfit::batch::Order;
    ///
    /// let schema = misfit::Schema::new(r#"{"items": {"minimum": 1}}"#, Default::default());
    /// let log = b"[1]\n[2, 0]\n[0]\n";
    /// let cursor = schema.survey(log).cursor;
    /// let tally = schema.tally(&log[cursor.offset as usize..], Order::new(cursor, true));
    /// assert_eq!((tally.counts.total, tally.counts.valid), (3, 1));
    /// assert_eq!((&*tally.groups[0].label, tally.groups[0].rows[0].line), ("$[*] minimum", 2));
    /// ```
    pub fn tally(&self, block: &[u8], order: Order) -> Tally {
        self.0.with_dependent(|_, prepared| batch::tally(prepared, block, order))
    }

    /// The constraints in plain words.
    pub fn explain(&self) -> Explanation {
        self.0.with_dependent(|_, prepared| explanation(prepared))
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
        self.0.with_dependent(|_, prepared| {
            providers::check_providers(prepared.pasted, prepared.options.tool.as_deref(), usage)
        })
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
        self.0.with_dependent(|_, prepared| rewrite(prepared, Some(target), usage))
    }

    /// A whole request, with each of its schemas rewritten for the mode that it is sent in.
    pub fn rewrite_as_sent(&self) -> Result<Rewrite, NoRewrite> {
        self.0.with_dependent(|_, prepared| rewrite(prepared, None, Use::Format))
    }

    /// Where the schema has a pattern that [`watch_patterns`](crate::watch_patterns) has named.
    pub fn pattern_span(&self, pattern: &str) -> Option<Span> {
        self.0.with_dependent(|_, prepared| {
            (0..prepared.pasted.choices.len()).for_each(|choice| _ = prepared.compiled(choice));
            prepared.pattern_span(prepared.patterns.first_written(pattern)?)
        })
    }
}

fn rewrite(prepared: &Prepared, target: Option<Target>, usage: Use) -> Result<Rewrite, NoRewrite> {
    let Prepared { pasted, options, .. } = *prepared;
    providers::rewrite_for(
        &RewriteInput { pasted, options, compiled: &|choice| prepared.compiled(choice) },
        target,
        usage,
    )
}

fn explanation(prepared: &Prepared) -> Explanation {
    if let Some(report) = crate::check::unreadable_schema(prepared.pasted) {
        return Explanation {
            schema_issues: report.schema_issues,
            notes: report.notes,
            ..Explanation::default()
        };
    }
    let bare = Context::default();
    let choice = match prepared.choose_for(&bare) {
        Ok(choice) => choice,
        Err(unchosen) => {
            return Explanation {
                notes: vec![schema_box::of_unchosen(prepared.pasted, unchosen)],
                ..Explanation::default()
            };
        }
    };
    let remarks = prepared.remarks(Some(choice));
    let mut explanation = Explanation {
        schema_issues: remarks.issues.clone(),
        notes: remarks.notes.clone(),
        ..Explanation::default()
    };
    if prepared.compiled(choice).is_usable() {
        let tree = explain::explain(prepared.places(choice), limits::EXPLAINED_NODES, limits::NESTING);
        (explanation.nodes, explanation.truncated) = (tree.nodes, tree.is_truncated);
    }
    explanation
}
