//! A scalar's type, by YAML 1.2's core schema. Numbers keep every digit.

use saphyr_parser::{ScalarStyle, Tag};

use crate::text::json::wtf8;

pub fn to_json(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> String {
    let may_have_a_type = match tag {
        Some(tag) => tag.is_yaml_core_schema() && matches!(&*tag.suffix, "null" | "bool" | "int" | "float"),
        None => style == ScalarStyle::Plain,
    };
    if may_have_a_type && let Some(json) = literal(text).map(String::from).or_else(|| number(text)) {
        return json;
    }
    wtf8::quote(text.as_bytes())
}

fn literal(text: &str) -> Option<&'static str> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some("null"),
        "true" | "True" | "TRUE" => Some("true"),
        "false" | "False" | "FALSE" => Some("false"),
        _ => None,
    }
}

/// JSON has no `.inf` or `.nan`, so they stay strings, which no keyword takes for a number.
fn number(text: &str) -> Option<String> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+')) {
            return u128::from_str_radix(digits, radix).ok().map(|number| number.to_string());
        }
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = without_sign(text);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_mantissa = are_digits(&[whole, fraction].concat());
    let is_exponent = exponent.is_empty() || are_digits(without_sign(&exponent[1..]));
    if !is_mantissa || !is_exponent {
        return None;
    }
    let whole = match whole.trim_start_matches('0') {
        "" => "0",
        digits => digits,
    };
    let point = if fraction.is_empty() { "" } else { "." };
    Some([sign, whole, point, fraction, exponent].concat())
}

fn without_sign(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
