//! The formats of the plug-in ajv-formats 3, which are a little looser or stricter than the RFCs.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::NoVerdict;
use crate::schema::format::{fields, is_date, is_digits, is_hostname, is_made_of, is_uuid};
use crate::schema::uri::{is_scheme, is_well_encoded};
use crate::text::json::{Kind, Value};

#[derive(Clone, Copy)]
pub enum FormatTest {
    String(fn(&str) -> bool),
    Number(fn(f64) -> bool),
    /// The plug-in checks these strings, in a way that is not modelled.
    Unmodelled,
}

impl FormatTest {
    /// Nothing for a format that the plug-in does not know, or that every value has.
    pub fn named(name: &[u8]) -> Option<FormatTest> {
        Some(match name {
            b"date" => FormatTest::String(is_date),
            b"time" => FormatTest::String(|text| is_time(text, Zone::Required)),
            b"iso-time" => FormatTest::String(|text| is_time(text, Zone::Optional)),
            b"date-time" => FormatTest::String(|text| is_date_time(text, Zone::Required)),
            b"iso-date-time" => FormatTest::String(|text| is_date_time(text, Zone::Optional)),
            b"duration" => FormatTest::String(is_duration),
            b"email" => FormatTest::String(is_email),
            b"hostname" => FormatTest::String(|text| is_hostname(text.strip_suffix('.').unwrap_or(text))),
            b"ipv4" => FormatTest::String(|text| text.parse::<Ipv4Addr>().is_ok()),
            b"ipv6" => FormatTest::String(|text| text.parse::<Ipv6Addr>().is_ok()),
            b"uuid" => FormatTest::String(|text| {
                let lower = text.to_ascii_lowercase();
                is_uuid(lower.strip_prefix("urn:uuid:").unwrap_or(&lower))
            }),
            b"uri" => FormatTest::String(is_uri),
            b"uri-reference" => FormatTest::String(is_uri_reference),
            b"json-pointer" => FormatTest::String(is_json_pointer),
            b"byte" => {
                FormatTest::String(|text| text.split(['\n', '\r', '\u{2028}', '\u{2029}']).any(is_base64))
            }
            b"int32" => FormatTest::Number(|number| f64::from(number as i32) == number),
            b"int64" => FormatTest::Number(|number| number.fract() == 0.0),
            b"url" | b"uri-template" | b"regex" | b"relative-json-pointer" | b"json-pointer-uri-fragment" => {
                FormatTest::Unmodelled
            }
            _ => return None,
        })
    }

    /// The kind of value that it applies to.
    pub fn kind(self) -> Kind {
        match self {
            FormatTest::Number(_) => Kind::Number,
            FormatTest::String(_) | FormatTest::Unmodelled => Kind::String,
        }
    }

    #[inline(never)]
    pub fn admits(self, value: Value) -> Result<bool, NoVerdict> {
        match self {
            FormatTest::String(admits) => Ok(admits(&value.to_text())),
            FormatTest::Number(admits) => Ok(value.number().is_some_and(|number| admits(number.to_f64()))),
            FormatTest::Unmodelled => Err(NoVerdict::Unmodelled("a string under one of the rarer formats")),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Required,
    Optional,
}

fn is_date_time(text: &str, zone: Zone) -> bool {
    let is_separator = |c: char| matches!(c, 'T' | 't' | '\u{FEFF}') || c.is_whitespace() && c != '\u{85}';
    text.split_once(is_separator).is_some_and(|(date, time)| is_date(date) && is_time(time, zone))
}

fn is_time(text: &str, zone: Zone) -> bool {
    let (local, offset) = text.split_at(text.find(['Z', 'z', '+', '-']).unwrap_or(text.len()));
    let (clock, fraction) = local.split_once('.').unwrap_or((local, "0"));
    let Some([hour, minute, second]) = fields(clock, ':', [2, 2, 2]) else { return false };
    let Some((hours_ahead, minutes_ahead)) = read_offset(offset) else { return false };
    if !is_digits(fraction) || offset.is_empty() && zone == Zone::Required {
        return false;
    }
    if hour < 24 && minute < 60 && second < 60 {
        return true;
    }
    // What is left must be a leap second. The plug-in looks only at what it comes to in UTC.
    let utc_minute = minute - minutes_ahead;
    let utc_hour = if utc_minute < 0 { hour - hours_ahead - 1 } else { hour - hours_ahead };
    matches!(utc_hour, 23 | -1) && matches!(utc_minute, 59 | -1) && second <= 60
}

/// The signed hours and minutes of `Z`, `+01`, `+0130` or `+01:30`.
fn read_offset(offset: &str) -> Option<(i32, i32)> {
    let (sign, digits) = match offset.split_at_checked(1) {
        None | Some(("Z" | "z", "")) => return Some((0, 0)),
        Some(("+", digits)) => (1, digits),
        Some(("-", digits)) => (-1, digits),
        Some(_) => return None,
    };
    let [hours, minutes] = match digits.len() {
        2 => [fields(digits, ':', [2])?[0], 0],
        4 => fields(digits, ':', [4]).map(|[both]| [both / 100, both % 100])?,
        _ => fields(digits, ':', [2, 2])?,
    };
    (hours < 24 && minutes < 60).then_some((sign * hours, sign * minutes))
}

fn is_duration(text: &str) -> bool {
    // Whole counts with units in this order, any of which may be left out.
    let is_run = |part: &str, units: &str| {
        let mut units = units.chars();
        part.split_inclusive(|c: char| !c.is_ascii_digit())
            .all(|field| units.any(|unit| field.strip_suffix(unit).is_some_and(is_digits)))
    };
    text.strip_prefix('P').is_some_and(|text| match text.split_once('T') {
        Some((date, time)) => is_run(date, "YMD") && !time.is_empty() && is_run(time, "HMS"),
        None => !text.is_empty() && (is_run(text, "YMD") || is_run(text, "W")),
    })
}

fn is_email(text: &str) -> bool {
    let is_atom = |atom: &str| !atom.is_empty() && is_made_of(atom, "!#$%&'*+/=?^_`{|}~-");
    let is_label =
        |label: &str| !label.is_empty() && label.trim_matches('-') == label && is_made_of(label, "-");
    text.split_once('@').is_some_and(|(local, domain)| {
        local.split('.').all(is_atom) && domain.contains('.') && domain.split('.').all(is_label)
    })
}

/// RFC 3986's characters, with every `%` followed by two hex digits.
fn is_uri_text(text: &str, more: &str) -> bool {
    let is_allowed =
        |c: char| c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=%".contains(c) || more.contains(c);
    text.chars().all(is_allowed) && is_well_encoded(text)
}

fn after_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once(':')?;
    is_scheme(scheme).then_some(rest)
}

fn is_uri(text: &str) -> bool {
    after_scheme(text).is_some_and(|rest| {
        let has_path = !rest.is_empty() && !rest.starts_with(['?', '#']);
        has_path && is_uri_after_scheme(rest, ":@/?")
    })
}

fn is_uri_reference(text: &str) -> bool {
    is_uri_after_scheme(after_scheme(text).unwrap_or(text), ":@/?\"")
}

/// The plug-in's pattern lets anything that an authority may hold pass as a path too, except an address in brackets.
fn is_uri_after_scheme(text: &str, marks: &str) -> bool {
    let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
    let path = after_bracketed_host(text).unwrap_or(text);
    is_uri_text(path, marks) && is_uri_text(fragment, marks)
}

/// The path and query of `//user@[::1]:80/path?query`.
fn after_bracketed_host(text: &str) -> Option<&str> {
    let text = text.strip_prefix("//").or_else(|| text.strip_prefix('/'))?;
    let (user, rest) = text.split_once('[')?;
    let (address, rest) = rest.split_once(']')?;
    let (port, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let is_user = user.is_empty() || user.strip_suffix('@').is_some_and(|user| is_uri_text(user, ":"));
    let is_port = matches!(port, "" | ":") || port.strip_prefix(':').is_some_and(is_digits);
    (is_user && is_port && address.parse::<Ipv6Addr>().is_ok()).then_some(path)
}

fn is_json_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']))
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && is_made_of(digits, "+/")
}
