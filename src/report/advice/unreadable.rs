//! Words for a schema's text that is not JSON, YAML or source code that parses.

use super::slips;
use crate::phrases::capitalised;
use crate::schema::Unreadable;
use crate::text::json::{Positions, Range, Span};
use crate::text::yaml::YamlFaultKind;

/// `subject` starts the sentence: "The schema".
pub fn sentence(subject: &str, fault: &Unreadable, text: &str) -> (String, Span) {
    let (cause, range) = cause(fault, text);
    let span = Positions::new(text).span(range);
    let what = match fault {
        _ if let Some(limit) = fault.limit() => return (format!("{subject} {limit}."), span),
        Unreadable::Json(_) => "is not JSON",
        Unreadable::Yaml(_) => "cannot be read as YAML",
        Unreadable::Code { language, .. } => &format!("cannot be read as {language}"),
    };
    (format!("{subject} {what} at line {}, column {}. {cause}", span.line, span.column), span)
}

pub fn cause(fault: &Unreadable, text: &str) -> (String, Range) {
    let fault = match fault {
        Unreadable::Json(fault) => return slips::fault(*fault, text),
        Unreadable::Yaml(fault) => fault,
        Unreadable::Code { message, range, .. } => {
            return (format!("{}.", capitalised(message.trim_end_matches('.'))), range.clone());
        }
    };
    let cause = match &fault.kind {
        YamlFaultKind::Syntax(words) if words.starts_with("mapping values are not allowed") => {
            "A key cannot stand here. Check the indentation, or put quotes around a text that has \": \" in it.".into()
        }
        YamlFaultKind::Syntax(words) if words.starts_with("tab") => "YAML is indented with spaces, not tabs.".into(),
        YamlFaultKind::Syntax(words) if words.contains("unknown escape") => {
            "In double quotes a backslash starts an escape. Put a pattern in single quotes.".into()
        }
        YamlFaultKind::Syntax(words) => format!("{}.", capitalised(words)),
        YamlFaultKind::CollectionAsKey => "A key in JSON cannot be a list or a mapping.".into(),
        YamlFaultKind::Cycle => "This alias is inside its own anchor. For a schema that recurs, use \"$ref\".".into(),
        YamlFaultKind::BadMerge => "\"<<\" takes a mapping, or a list of mappings.".into(),
        YamlFaultKind::Limit(limit) => format!("The text {limit}."),
    };
    (cause, fault.at..text.ceil_char_boundary(fault.at + 1))
}
