//! Words for what is wrong or unusual in a schema.

use hashbrown::HashMap;

use super::near::Speller;
use super::{SchemaPlaces, unreadable};
use crate::limits;
use crate::phrases::{SHOWN_ADDRESS, clip, described, shown};
use crate::report::{IssueCode, SchemaIssue};
use crate::schema::{Draft, Issue, IssueKind, Keyword, Types, ValueShape};
use crate::text::json::{Kind, PathBudget, Value};

const LISTED_LOOP_SCHEMAS: usize = 20;

/// The fatal issues first. A key that is no keyword is an issue only if it looks like a misspelt one.
pub fn schema_issues<'a>(issues: &[Issue<'a>], places: &mut SchemaPlaces<'_, 'a>) -> Vec<SchemaIssue> {
    let mut speller = Speller::default();
    // Schemas repeat their own extension keys many times.
    let mut is_misspelt = HashMap::new();
    let is_worth_telling = |issue: &&Issue<'a>| match issue.kind {
        IssueKind::UnknownKeyword => *is_misspelt
            .entry(issue.at.string())
            .or_insert_with(|| meant_keyword(issue.at, &mut speller).is_some()),
        IssueKind::NotInDraft(keyword, _) => keyword.constrains(),
        _ => true,
    };
    let fatal_first =
        issues.iter().filter(|issue| issue.is_fatal).chain(issues.iter().filter(|issue| !issue.is_fatal));
    let told: Vec<_> = fatal_first.filter(is_worth_telling).take(limits::SCHEMA_REMARKS).collect();
    let mut budget = PathBudget::default();
    let described = told.into_iter().map(|issue| describe_issue(issue, places));
    described.take_while(|issue| budget.take(issue.schema_path.len() + issue.message.len())).collect()
}

pub fn describe_issue<'a>(issue: &Issue<'a>, places: &mut SchemaPlaces<'_, 'a>) -> SchemaIssue {
    let (code, message) = code_and_message(issue, places);
    let place = places.of(issue.at);
    let (in_document, missing_document) = match &issue.kind {
        IssueKind::UnreadableDocument(supplied, fault) => {
            let (_, range) = unreadable::cause(fault, &supplied.text);
            (Some(places.within(supplied, range)), Some(supplied.address.clone()))
        }
        IssueKind::MissingDocument(address) => (place.in_document.clone(), Some(address.clone())),
        _ => (place.in_document.clone(), None),
    };
    SchemaIssue {
        code,
        message,
        span: places.span(&place).unwrap_or_else(|| places.start()),
        schema_path: place.path,
        fatal: issue.is_fatal,
        missing_document,
        in_document,
    }
}

/// The keyword that this key is a misspelling of. It has the same initial, and nearly the same length.
fn meant_keyword(key: Value, speller: &mut Speller) -> Option<Keyword> {
    let written = key.as_str()?;
    let initial = |name: &str| name.bytes().find(|&byte| byte != b'$').map(|byte| byte.to_ascii_lowercase());
    // Only a keyword that can make a value fail is missed when it is misspelt.
    let candidates =
        Keyword::ALL.iter().map(|&keyword| (keyword.name(), keyword)).filter(|(name, keyword)| {
            name.len().abs_diff(written.len()) <= 2
                && initial(name) == initial(written)
                && keyword.constrains()
        });
    speller.nearest(written, candidates).map(|near| near.candidate)
}

fn code_and_message<'a>(issue: &Issue<'a>, places: &mut SchemaPlaces<'_, 'a>) -> (IssueCode, String) {
    let at = issue.at;
    match &issue.kind {
        IssueKind::NotASchema => (
            IssueCode::IllegalValue,
            format!("A schema must be an object, true or false, but this is {}.", described(at)),
        ),
        IssueKind::IllegalValue(keyword, draft) => {
            (IssueCode::IllegalValue, illegal_value(*keyword, *draft, at))
        }
        IssueKind::BrokenPattern(fault) => (
            IssueCode::BrokenPattern,
            format!("The pattern {} is not a regular expression: {fault}.", shown(at)),
        ),
        IssueKind::MissingDocument(address) => (
            IssueCode::MissingDocument,
            format!(
                "This reference needs the document {}, and none is ever fetched. Supply it, or copy it under \"$defs\".",
                clip(address, SHOWN_ADDRESS)
            ),
        ),
        IssueKind::UnreadableDocument(supplied, fault) => {
            let subject = format!("The document given for {}", clip(&supplied.address, SHOWN_ADDRESS));
            (IssueCode::UnreadableDocument, unreadable::sentence(&subject, fault, &supplied.text).0)
        }
        IssueKind::BrokenReference => {
            (IssueCode::BrokenReference, format!("The reference {} points at nothing.", shown(at)))
        }
        IssueKind::UnknownVocabulary(uri) => (
            IssueCode::UnknownVocabulary,
            format!("The meta-schema requires the unknown vocabulary {}.", shown(*uri)),
        ),
        IssueKind::Loop(schemas) => {
            let stops: Vec<_> = schemas
                .iter()
                .take(LISTED_LOOP_SCHEMAS)
                .chain(schemas.first())
                .map(|&schema| places.of(schema).path)
                .collect();
            (
                IssueCode::ReferenceLoop,
                format!("These references form a loop, so a check would never end: {}.", stops.join(" → ")),
            )
        }
        IssueKind::Limit(limit) => (IssueCode::Limit, format!("The schema {limit}.")),
        IssueKind::Nullable => {
            (IssueCode::Nullable, "OpenAPI's \"nullable\": true is read as adding null to \"type\".".into())
        }
        IssueKind::Dependencies => (
            IssueCode::Dependencies,
            "\"dependencies\" is from an older draft, and is applied all the same.".into(),
        ),
        IssueKind::UnknownDialect => (
            IssueCode::UnknownDialect,
            format!("The $schema {} is unknown, so the schema is read as draft 2020-12.", shown(at)),
        ),
        IssueKind::RepeatedId => (
            IssueCode::RepeatedId,
            format!("The identifier {} is used more than once. References go to the first.", shown(at)),
        ),
        IssueKind::OlderDraft(draft) => (
            IssueCode::OlderDraft,
            format!(
                "The schema declares no draft and this is not legal in 2020-12, so it is read as {draft}."
            ),
        ),
        IssueKind::LoosePattern(fault) => (
            IssueCode::LoosePattern,
            format!(
                "JavaScript's u flag refuses this pattern ({fault}), so it is read as Python and others would read it."
            ),
        ),
        IssueKind::UnknownKeyword => match meant_keyword(at, &mut Speller::default()) {
            Some(keyword) => (
                IssueCode::MisspeltKeyword,
                format!(
                    "{} is not a keyword, and is ignored. Did you mean \"{}\"?",
                    shown(at),
                    keyword.name()
                ),
            ),
            None => (IssueCode::UnknownKeyword, format!("{} is not a keyword, and is ignored.", shown(at))),
        },
        IssueKind::NotInDraft(keyword, draft) => (
            IssueCode::IgnoredKeyword,
            format!("\"{}\" is not a keyword in {draft}, and is ignored.", keyword.name()),
        ),
        IssueKind::BesideRef(draft) => (
            IssueCode::IgnoredKeyword,
            format!("In {draft}, keywords beside \"$ref\" are ignored. Put both in an \"allOf\"."),
        ),
        IssueKind::NullableWithoutType => (
            IssueCode::IgnoredKeyword,
            "\"nullable\" does nothing without \"type\". Add {\"type\": \"null\"} to an \"anyOf\".".into(),
        ),
    }
}

fn illegal_value(keyword: Keyword, draft: Draft, value: Value) -> String {
    let wanted = match keyword.shape() {
        ValueShape::Boolean => "true or false",
        ValueShape::ExclusiveBound if draft == Draft::V4 => "true or false in draft 4",
        ValueShape::Number | ValueShape::ExclusiveBound => "a number",
        ValueShape::PositiveNumber => "a number above zero",
        ValueShape::Count => "a whole number, zero or more",
        ValueShape::Text => "a string",
        ValueShape::Identifier => "a URI without a fragment",
        ValueShape::Anchor => "a name of letters, digits, \"-\", \"_\" and \".\"",
        ValueShape::Types => &format!(
            "{}, or a list of these without repeats",
            Types::ALL_NAMES.map(|name| format!("\"{name}\"")).join(", ")
        ),
        ValueShape::List => "an array",
        ValueShape::Names => "an array of names without repeats",
        ValueShape::NamesMap => "an object of arrays of names",
        ValueShape::BooleanMap => "an object of booleans",
        ValueShape::SchemaList => "an array of one or more schemas",
        ValueShape::SchemaMap => "an object of schemas",
        ValueShape::SchemaOrNamesMap => "an object of schemas or arrays of names",
        ValueShape::Schema | ValueShape::Items | ValueShape::Anything => "a schema",
    };
    let advice = match (keyword, value.kind()) {
        (Keyword::Required, Kind::Boolean) => {
            " List the property's name in its parent's \"required\" instead."
        }
        (Keyword::Type, _) if value.is(Kind::Null) || value.items().any(|name| name.is(Kind::Null)) => {
            " Write \"null\" in quotes."
        }
        (Keyword::Ref, Kind::Null) => " In YAML it needs quotes, since # starts a comment.",
        (Keyword::Items, Kind::Array) => " In 2020-12 a list of schemas goes in \"prefixItems\".",
        _ => "",
    };
    format!("\"{}\" must be {wanted}, but is {}.{advice}", keyword.name(), shown(value))
}
