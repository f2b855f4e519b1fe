//! Messages about Ajv: why it has no verdict, what to change so that it compiles a schema, and why it disagrees
//! with the specification.

use crate::gates::ajv::{AjvOutcome, NoVerdict, Oddity, SchemaFault, Unbuilt, WordedError};
use crate::phrases::shown;
use crate::report::Verdict;
use crate::schema::{Compiled, Draft, Issue, IssueKind, Keyword, Rule};
use crate::text::json::{EXACT_DIGITS, Kind, Number, Value};
use crate::validate::{Problem, RawViolation};

pub fn verdict_of(outcome: &AjvOutcome) -> Verdict {
    match outcome {
        AjvOutcome::Accepted(_) => Verdict::Accepted,
        AjvOutcome::Refused(refusal) => {
            Verdict::refused(refusal.instance_path.clone(), refusal.keyword, refusal.message.clone())
        }
        AjvOutcome::Unbuilt(Unbuilt::Refused(_, message)) => {
            Verdict::SchemaRefused { message: message.clone() }
        }
        AjvOutcome::Unbuilt(Unbuilt::None(reason)) | AjvOutcome::None(reason) => {
            Verdict::None { message: no_verdict(*reason) }
        }
    }
}

pub fn no_verdict(reason: NoVerdict) -> String {
    match reason {
        NoVerdict::Promise => "With \"$async\", Ajv returns a promise, which code such as if (validate(data)) mistakes for a pass.".into(),
        NoVerdict::Overflow => "Ajv would run out of stack here, or nearly: the references loop, or nest too deeply.".into(),
        NoVerdict::NearOverflow => "The schema is so large that Ajv may run out of stack while compiling it.".into(),
        NoVerdict::Throws => {
            "Ajv would throw a TypeError: \"patternProperties\" matches a key after a branch that was not taken.".into()
        }
        NoVerdict::Steps => "Working out Ajv's verdict takes more steps than Misfit allows for input of this size.".into(),
        NoVerdict::Hangs(_) => "Ajv would hang: a pattern backtracks on this answer for far longer than ten seconds.".into(),
        NoVerdict::PatternOverflow => {
            "Ajv may throw a RangeError: a pattern repeats over millions of characters, which can fill JavaScript's stack.".into()
        }
        NoVerdict::Unmodelled(what) => format!("Ajv's answer is not certain for {what}."),
    }
}

pub fn would_hang(pattern: Value) -> String {
    format!(
        "JavaScript backtracks on the pattern {} for far longer than ten seconds with a string of this answer, so Ajv would hang. Write the pattern so that a text can match in only one way, as a+ does and (a+)+ does not, or add \"maxLength\".",
        shown(pattern)
    )
}

pub fn what_to_change(fault: SchemaFault, schema: &Compiled) -> String {
    let is_older = || schema.issues.iter().any(|issue| matches!(issue.kind, IssueKind::OlderDraft(_)));
    let change = match fault {
        SchemaFault::BooleanRoot => "write it as an object",
        SchemaFault::Dialect => {
            "remove \"$schema\", or set it to \"https://json-schema.org/draft/2020-12/schema\", or have your generator target 2020-12"
        }
        SchemaFault::Identifier => "give each \"$id\" and anchor a valid name that no other has",
        SchemaFault::IllegalValue if is_older() => {
            "write it as 2020-12, with \"prefixItems\" for a list of items, numbers in \"exclusiveMinimum\" and \"exclusiveMaximum\", and no fragment in \"$id\""
        }
        SchemaFault::IllegalValue => {
            "correct the value that the verdict names, with types in lower case and counts as numbers"
        }
        SchemaFault::LegacyId => "rename \"id\" to \"$id\", or remove it",
        SchemaFault::Nullable => {
            "replace \"nullable\" with \"null\" in \"type\", or with {\"type\": \"null\"} in an \"anyOf\""
        }
        SchemaFault::EmptyEnum => "replace the empty \"enum\" with {\"not\": {}}",
        SchemaFault::Async => "remove \"$async\"",
        SchemaFault::Reference => "copy the target under \"$defs\", and refer to it as \"#/$defs/name\"",
        SchemaFault::DynamicReference => "use \"$ref\", or a bare fragment such as \"#name\"",
        SchemaFault::Pattern => {
            "write the pattern for JavaScript's u flag, without needless escapes such as \\- or Python's (?P<name> and (?i)"
        }
    };
    format!(
        "Misfit can check answers against this schema, but Ajv 2020 will not compile it. To fix that, {change}."
    )
}

/// The part of the schema that Ajv refuses, if Misfit's own compiler found that part too.
pub fn culprit<'a>(fault: SchemaFault, schema: &Compiled<'a>) -> Option<Value<'a>> {
    let is_cause = |issue: &&Issue| {
        matches!(
            (fault, &issue.kind),
            (SchemaFault::Pattern, IssueKind::LoosePattern(_))
                | (SchemaFault::Nullable, IssueKind::NullableWithoutType)
                | (SchemaFault::IllegalValue, IssueKind::OlderDraft(_))
                | (SchemaFault::Identifier, IssueKind::RepeatedId)
                | (SchemaFault::LegacyId, IssueKind::NotInDraft(Keyword::LegacyId, _))
        )
    };
    if fault == SchemaFault::Dialect {
        return schema.source().get("$schema");
    }
    schema.issues.iter().find(is_cause).map(|issue| issue.at)
}

/// The answer is valid, and Ajv refuses it.
pub fn why_refused(refusal: &WordedError, oddity: Option<Oddity>, schema: &Compiled) -> String {
    let value = shown(refusal.value);
    match (refusal.keyword, oddity) {
        ("multipleOf", _) => {
            let divisor = refusal.message.trim_start_matches("must be multiple of ");
            format!("{value} is a multiple of {divisor}, but Ajv divides in floating point and will refuse it. Use whole units, such as cents.")
        }
        ("const" | "enum", _) if refusal.value.any_key(&|name| name == b"constructor") => {
            "Ajv never finds two objects equal when their \"constructor\" holds an object or array, so it will refuse this.".into()
        }
        (keyword, Some(oddity)) if !is_about_rounding(keyword, refusal.value, schema) => format!("The answer is valid, but Ajv will refuse it: {}", cause(oddity)),
        _ => format!("The answer is valid, but Ajv will refuse it: {}", general_cause(refusal.value, schema)),
    }
}

/// The answer is invalid, and Ajv accepts it.
pub fn why_accepted(first: &RawViolation, oddity: Option<Oddity>, schema: &Compiled) -> String {
    let cause = match (&first.problem, oddity) {
        (Problem::Breaks(Rule::Format(_)), _) => "it does not check formats in these settings.",
        (Problem::Breaks(Rule::MultipleOf(..)), _) => {
            "Ajv divides in floating point, where the remainder is lost."
        }
        (Problem::Duplicates { .. }, _) if first.value.any_key(&|name| name == b"constructor") => {
            "Ajv never finds two objects equal when their \"constructor\" holds an object or array."
        }
        (_, Some(oddity)) if !is_about_rounding(first.keyword_name(), first.value, schema) => cause(oddity),
        _ if matches!(first.keyword, Some(Keyword::UnevaluatedItems | Keyword::UnevaluatedProperties)) => {
            cause(Oddity::EvaluatedRecord)
        }
        _ if first.keyword == Some(Keyword::AdditionalItems) => "2020-12 has no \"additionalItems\".",
        _ => general_cause(first.value, schema),
    };
    format!("The answer is invalid, but Ajv will accept it: {cause}")
}

fn cause(oddity: Oddity) -> &'static str {
    match oddity {
        Oddity::InheritedName => {
            "it finds names such as \"constructor\" and \"toString\" in every object, as JavaScript does. Rename the property."
        }
        Oddity::ProtoKey => "it ignores \"__proto__\" as a key of the schema. Rename the property.",
        Oddity::EmptyName => {
            "it does not notice that the property named \"\" is missing. Rename the property."
        }
        Oddity::StaleFlag => {
            "on an empty or short array, \"prefixItems\" and \"contains\" reuse an earlier result or skip what follows. Add \"minItems\"."
        }
        Oddity::TypedUniqueItems => {
            "its \"uniqueItems\" compares only items of the type that \"items\" names."
        }
        Oddity::DynamicReference => {
            "it does not resolve \"$dynamicRef\" or \"$recursiveRef\" as the specification does. Use \"$ref\"."
        }
        Oddity::EvaluatedRecord => {
            "it counts other properties or items as evaluated than the specification does, after a union, \"if\" or \"contains\". Use \"additionalProperties\" or \"items\" instead of \"unevaluated…\"."
        }
    }
}

/// Whether the keyword compares numbers that a double cannot hold. If so, rounding is a likelier cause of a
/// disagreement than an oddity of Ajv at the same value.
fn is_about_rounding(keyword: &str, value: Value, schema: &Compiled) -> bool {
    match keyword {
        "additionalProperties" | "unevaluatedProperties" | "unevaluatedItems" => false,
        "const" | "enum" | "uniqueItems" | "contains" if has_inexact_number(value) => true,
        _ => value.is(Kind::Number) && (has_inexact_number(value) || has_inexact_number(schema.source())),
    }
}

fn general_cause(value: Value, schema: &Compiled) -> &'static str {
    if has_inexact_number(value) || has_inexact_number(schema.source()) {
        "it rounds numbers to doubles, about 16 digits, where the specification compares them exactly. Send such numbers as strings."
    } else if schema.source().any_key(&|name| name == b"multipleOf") && schema.draft() == Draft::V2020 {
        "it divides in floating point for \"multipleOf\". Use whole units, such as cents."
    } else {
        "it reads every schema as draft 2020-12 and ignores Misfit's options for the draft, for formats and for other documents."
    }
}

/// Whether a double would not give back the digits that were written.
fn has_inexact_number(value: Value) -> bool {
    let is_inexact = |number: Number| {
        let double = number.to_f64();
        let decimal = number.to_decimal();
        let vanishes = double == 0.0 && decimal.sign().is_ne();
        !double.is_finite() || decimal.significant_digits() > EXACT_DIGITS || vanishes
    };
    value.number().is_some_and(is_inexact) || value.values().any(has_inexact_number)
}
