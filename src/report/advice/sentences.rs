//! One sentence for each violation: what was wanted, and what was found.

use crate::limits::Limit;
use crate::phrases::{self, SHOWN, clip, counted, described, quoted, series, shown};
use crate::report::Side;
use crate::schema::{Compiled, Keyword, Members, Node, NodeId, Rule, Types};
use crate::text::json::{Kind, Value, wtf8};
use crate::validate::{OtherBranch, Problem, RawViolation};

const LISTED_VALUES: usize = 12;
const LISTED_TAGS: usize = 50;
const LISTED_NAMES: usize = 8;
/// A longer pattern is named by its `format`, if it has one.
const READABLE_PATTERN: usize = 60;
const PATTERN_CHARACTERS: usize = 120;

pub fn sentence(schema: &Compiled, violation: &RawViolation) -> String {
    let value = violation.value;
    let expected = |wanted: &str, found: &str| ["Expected ", wanted, ", but found ", found, "."].concat();
    match &violation.problem {
        Problem::Type(types) => expected(&phrases::types(*types), &described(value)),
        Problem::Breaks(Rule::Never) => format!("No value is allowed here, but found {}.", described(value)),
        Problem::Breaks(Rule::Not(_)) => {
            format!("Found {}, which the schema rules out with \"not\".", described(value))
        }
        Problem::Breaks(rule @ Rule::Size { .. }) => {
            let size = value.string().map_or(value.len(), wtf8::length);
            expected(&rule_phrase(rule).unwrap_or_default(), &size.to_string())
        }
        // Zod spells a format out as a pattern that nobody can read.
        Problem::Breaks(Rule::Pattern(pattern))
            if pattern.written.range().len() > READABLE_PATTERN
                && let Some(format) = schema[violation.node].source.get("format") =>
        {
            expected(&format!("a match for the pattern of the format {}", shown(format)), &shown(value))
        }
        Problem::Breaks(rule) => expected(&rule_phrase(rule).unwrap_or_default(), &shown(value)),
        Problem::NotListed(rules) => expected(&listing(rules, LISTED_VALUES), &shown(value)),
        Problem::UnknownTag(rules) => {
            format!("The tag {} is unknown; expected {}.", shown(value), listing(rules, LISTED_TAGS))
        }
        Problem::SeveralBranches(first, second) => {
            format!(
                "Expected exactly one of the oneOf options to match, but options {} and {} both do.",
                first + 1,
                second + 1
            )
        }
        Problem::TooFewMatches { found, least } => expected(
            &format!("at least {} to match \"contains\"", counted(*least, Kind::Array)),
            &found.to_string(),
        ),
        Problem::TooManyMatches { found, most } => expected(
            &format!("at most {} to match \"contains\"", counted(*most, Kind::Array)),
            &found.to_string(),
        ),
        Problem::Duplicates { first, second, pairs } => {
            let more = if *pairs > 1 {
                format!(", and {} more repeat an earlier one", pairs - 1)
            } else {
                String::new()
            };
            format!("Expected no repeated items, but [{first}] and [{second}] are equal{more}.")
        }
        Problem::UnwantedItem { index } => {
            format!("No item is allowed at index {index}, but found {}.", described(value))
        }
        Problem::UnwantedMember { key, members } => {
            let allowed = match members {
                Some(members) if violation.keyword == Some(Keyword::AdditionalProperties) => {
                    allowed_names(members)
                }
                _ => String::new(),
            };
            let only = if allowed.is_empty() { "" } else { "; the schema has only " };
            ["The property ", &shown(*key), " is not allowed here", only, &allowed, "."].concat()
        }
        Problem::Missing { name } => ["The required property ", &quoted(name), " is missing."].concat(),
        Problem::MissingDependent { name, trigger } => {
            format!(
                "The property {} is missing, and is required because {} is present.",
                shown(*name),
                shown(*trigger)
            )
        }
        Problem::Name(cause) => {
            let mut reason = sentence(schema, cause);
            reason[..1].make_ascii_lowercase();
            format!("The property name {} is not allowed: {reason}", shown(cause.value))
        }
    }
}

/// Names the allowed properties. Empty if there are many, or if a pattern allows others.
fn allowed_names(members: &Members) -> String {
    if !members.patterns.is_empty() || members.properties.len() > LISTED_NAMES {
        return String::new();
    }
    let declared = members.properties.iter().filter(|(_, property)| property.schema.is_some());
    series(declared.map(|(name, _)| quoted(name)), LISTED_NAMES, 0, "and")
}

/// What a rule without subschemas asks for, to follow "Expected".
pub fn rule_phrase(rule: &Rule) -> Option<String> {
    Some(match rule {
        Rule::Const(_) | Rule::Enum(..) => listing(&[rule], LISTED_VALUES),
        Rule::Bound { limit, is_upper, is_exclusive, .. } => {
            let relation = match (is_upper, is_exclusive) {
                (false, false) => "at least ",
                (false, true) => "more than ",
                (true, false) => "at most ",
                (true, true) => "less than ",
            };
            [relation, &clip(limit.text(), SHOWN)].concat()
        }
        Rule::MultipleOf(written, _) => ["a multiple of ", &shown(*written)].concat(),
        Rule::Size { of, limit, is_upper, .. } => {
            [if *is_upper { "at most " } else { "at least " }, &counted(*limit, *of)].concat()
        }
        Rule::Pattern(pattern) => {
            ["a match for the pattern /", &clip(&pattern.written.to_text(), PATTERN_CHARACTERS), "/"].concat()
        }
        Rule::Format(format) | Rule::FormatAnnotation(format) => {
            format!("the format {}, such as \"{}\"", format.name(), format.example())
        }
        Rule::UniqueItems => "no repeated items".into(),
        _ => return None,
    })
}

fn listing(rules: &[&Rule], most: usize) -> String {
    let total = rules.iter().map(|rule| rule.listed_count()).sum();
    let values = series(rules.iter().flat_map(|rule| rule.listed_values()).map(shown), most, total, "or");
    match total {
        0 => "no value at all".into(),
        1 | 2 => values,
        _ => ["one of ", &values].concat(),
    }
}

/// `oneOf 2: Dog`, by the branch's title, its tag, the name it is referred to by, or its type.
pub fn branch_label(schema: &Compiled, branch: &OtherBranch) -> String {
    let label = format!("{} {}", branch.union.name(), branch.index + 1);
    if let Some(name) = branch_name(schema, branch.node) {
        return format!("{label}: {name}");
    }
    let kinds = schema.kinds(branch.node);
    if kinds == Types::ANY { label } else { format!("{label}: {}", phrases::types(kinds)) }
}

/// Its title, the property that tells it from the others, or the name of the definition that it refers to.
pub fn branch_name(schema: &Compiled, branch: NodeId) -> Option<String> {
    let nodes = schema.always_with([branch]);
    let text = |name| nodes.clone().find_map(|node| node.source.get(name)).map(Value::to_text);
    let tag = || {
        let mut properties = nodes
            .clone()
            .filter_map(Node::members)
            .flat_map(|members| members.properties.iter().take(LISTED_TAGS));
        properties.find_map(|(name, property)| {
            let only = schema[property.schema?]
                .rules
                .iter()
                .find(|rule| rule.listed_count() == 1)?
                .listed_values()
                .next()?;
            Some(format!("{} is {}", wtf8::lossy(name), shown(only)))
        })
    };
    let name = text("title")
        .map(String::from)
        .or_else(tag)
        .or_else(|| text("$ref")?.rsplit_once('/').map(|(_, name)| name.into()))?;
    Some(clip(&name, SHOWN))
}

pub fn repeated_key(key: &str) -> String {
    format!("The key {key} appears more than once in its object. Only the last value counts.")
}

pub fn past_limit(about: Side, limit: Limit) -> String {
    let whose = if about == Side::Schema { "schema" } else { "answer" };
    format!("The {whose} {limit}.")
}

pub fn unmatchable(string: Value) -> String {
    format!(
        "The check ended at {}: its lone surrogate cannot be matched against this pattern.",
        shown(string)
    )
}
