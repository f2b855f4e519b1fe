//! What one schema asks for, in a sentence.

use crate::phrases::{self, capitalised, clip, counted, quoted, series, shown};
use crate::read::source::Unread;
use crate::report::advice::rule_phrase;
use crate::schema::{Compiled, Keyword, Members, NodeId, Rule, Types};
use crate::text::json::Kind;

const LISTED_NAMES: usize = 12;
const DESCRIPTION_CHARACTERS: usize = 200;

/// The chain ends in the schema with the rules. Those before it may add a description or a default.
/// `gap` is the place in the source code that this schema stands for, if that was not read.
pub fn summary(schema: &Compiled, chain: &[NodeId], gap: Option<&Unread>) -> String {
    let node = &schema[chain[chain.len() - 1]];
    let annotation = |name| chain.iter().find_map(|&node| schema[node].source.get(name));
    let mut phrases = Vec::new();
    if node.types != Types::ANY {
        phrases.push(phrases::types(node.types));
    }
    let mut rules = node.rules.iter().filter(|rule| !matches!(rule, Rule::FormatAnnotation(_)));
    phrases.extend(
        rules.clone().filter_map(|rule| rule_phrase(rule).or_else(|| structure_phrase(schema, rule))),
    );
    if phrases.is_empty() {
        phrases.push(match (rules.next(), gap) {
            (Some(_), _) => "as below".into(),
            (None, Some(gap)) => format!("not known, since {}", gap.finding),
            (None, None) => "any value".into(),
        });
    }
    if !node.rules.iter().any(|rule| matches!(rule, Rule::Format(_))) {
        phrases.extend(annotation("format").map(|name| format!("format {} (not checked)", shown(name))));
    }
    phrases.extend(annotation("default").map(|default| format!("default {}", shown(default))));
    format!("{}.{}", capitalised(&phrases.join("; ")), description(schema, chain))
}

/// The first that these schemas have, in quotes and after a space.
pub fn description(schema: &Compiled, chain: &[NodeId]) -> String {
    let text = chain.iter().find_map(|&node| schema[node].source.get("description"));
    text.map(|text| format!(" “{}”", clip(&text.to_text(), DESCRIPTION_CHARACTERS))).unwrap_or_default()
}

fn structure_phrase(schema: &Compiled, rule: &Rule) -> Option<String> {
    let is_never = |node: &NodeId| schema[*node].is_never();
    Some(match rule {
        Rule::Never => "no value is allowed".into(),
        Rule::Union(Keyword::OneOf, branches) => format!("exactly one of {} options", branches.len()),
        Rule::Union(_, branches) => format!("at least one of {} options", branches.len()),
        Rule::Items(items) if items.rest.as_ref().is_some_and(is_never) => {
            format!("at most {}", counted(items.prefix.len(), Kind::Array))
        }
        Rule::Contains { least, most: usize::MAX, .. } => {
            format!("at least {} matching", counted(*least, Kind::Array))
        }
        Rule::Contains { least, most, .. } => format!("{least} to {} matching", counted(*most, Kind::Array)),
        Rule::Members(members) => return members_phrase(schema, members),
        Rule::DependentNames { trigger, names, .. } if names.len() > 0 => {
            format!(
                "with {} it needs {}",
                shown(*trigger),
                series(names.items().map(shown), LISTED_NAMES, names.len(), "and")
            )
        }
        Rule::Unevaluated(_, rest) if is_never(rest) => "nothing beyond what is described".into(),
        _ => return None,
    })
}

fn members_phrase(schema: &Compiled, members: &Members) -> Option<String> {
    let mut phrases = Vec::new();
    if members.required_count > 0 {
        let required = members.properties.iter().filter(|(_, property)| property.is_required);
        let names = required.map(|(name, _)| quoted(name));
        phrases.push(format!("needs {}", series(names, LISTED_NAMES, members.required_count, "and")));
    }
    if members.additional.is_some_and(|additional| schema[additional].is_never()) {
        phrases.push("no other properties".into());
    }
    if phrases.is_empty() { None } else { Some(phrases.join("; ")) }
}
