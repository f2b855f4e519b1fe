//! Strings, and the types that are printed as a string with a `format`.

use std::net::{IpAddr, Ipv6Addr};

use uuid::{Uuid, Variant};

use super::{Validated, email, is_on, patterns, python, times};
use crate::gates::form::{format_of, pattern_of, size_limits};
use crate::gates::parse::{Parse, Parsed};
use crate::gates::url::Url;
use crate::gates::{Doubt, Leniency};
use crate::phrases::counted;
use crate::schema::{Format, Node};
use crate::text::json;
use crate::text::json::{Kind, Value, wtf8};
use crate::text::tree::quote;

/// In a schema, only this `maxLength` tells `HttpUrl` from Pydantic's other URL types, which are all read as `AnyUrl`.
const HTTP_URL_LENGTH: usize = 2083;
const NOT_A_STRING: &str = "Input should be a valid string";

#[inline(never)]
pub fn string<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, value: Value<'v>) -> Parsed {
    let format = match format_of(node) {
        None if node.source.get("contentMediaType").is_some() && value.is(Kind::String) => {
            parse.take_on_trust(Doubt::Unmodelled("JSON within a string"));
            return Ok(());
        }
        None | Some("password") => return plain_string(parse, node, value),
        Some(format) => format,
    };
    let is_strict = is_on(parse, node, "strict");
    let has_zone = parse.fact(node, "has_zone").and_then(Value::boolean);
    let (type_name, checked) = match format {
        "date" | "date-time" | "time" | "duration"
            if is_strict && let Err(error) = times::strictly(value, format) =>
        {
            ("", Err(error))
        }
        "ipv4" | "ipv6" if is_strict && !value.is(Kind::String) => {
            ("", Err(("string_type", NOT_A_STRING.into())))
        }
        "date" => ("a date", times::date(value)),
        "date-time" => ("a datetime", times::datetime(value, has_zone)),
        "time" => ("a time", times::time(value)),
        "duration" => ("a timedelta", times::timedelta(value)),
        "uri" => ("a URL", any_url(parse, node, value)),
        "email" => ("an email address", email_address(value)),
        "uuid" | "uuid1" | "uuid3" | "uuid4" | "uuid5" | "uuid6" | "uuid7" | "uuid8" => {
            ("a UUID", uuid(value, format["uuid".len()..].parse().ok()))
        }
        "ipv4" | "ipv6" | "ipvanyaddress" => ("an IP address", ip_address(value, format)),
        "binary" if !value.is(Kind::String) => {
            return parse.refuse(value, "bytes_type", "Input should be a valid bytes");
        }
        "path" if !value.is(Kind::String) => {
            return parse.refuse(value, "path_type", "Input is not a valid path for <class 'pathlib.Path'>");
        }
        "binary" | "path" => return plain_string(parse, node, value),
        _ => {
            parse.take_on_trust(Doubt::Format(format.into()));
            return Ok(());
        }
    };
    if let Err((code, message)) = checked {
        return parse.refuse(value, code, message);
    }
    let fits_the_rfc = |text| Format::named(format).is_none_or(|format| format.admits(text));
    if !value.as_str().is_some_and(fits_the_rfc) {
        if is_strict && format == "uri" {
            parse.take_on_trust(Doubt::Unmodelled("an irregular URL in strict mode"));
        }
        parse.tolerate(value, Leniency::ReadsAs(type_name));
    }
    if format == "email" { plain_string(parse, node, value) } else { Ok(()) }
}

fn plain_string<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, value: Value<'v>) -> Parsed {
    let converted = match value.number() {
        Some(number) if is_on(parse, node, "coerce_numbers_to_str") && !is_on(parse, node, "strict") => {
            Some(python::number_as_text(number))
        }
        _ if is_on(parse, node, "strip_whitespace") => value.as_str().map(|text| text.trim().into()),
        _ => None,
    };
    let Some(converted) = converted.filter(|text| value.as_str() != Some(text)).map(|text| quote(&text))
    else {
        return check_string(parse, node, value, value);
    };
    let errors_before = parse.error_count;
    check_string(parse, node, value, json::read(&converted).value().unwrap_or(value))?;
    if parse.error_count == errors_before {
        parse.tolerate(value, Leniency::Converts(converted));
    }
    Ok(())
}

/// `string` is what Pydantic has made of the value.
fn check_string<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, value: Value<'v>, string: Value) -> Parsed {
    let Some(text) = string.string() else { return parse.refuse(value, "string_type", NOT_A_STRING) };
    let (least, most) = size_limits(node, Kind::String);
    if least > 0 && wtf8::compare_length(text, least).is_lt() {
        let message = format!("String should have at least {}", counted(least, Kind::String));
        return parse.refuse(value, "string_too_short", message);
    }
    if most < text.len() && wtf8::compare_length(text, most).is_gt() {
        let message = format!("String should have at most {}", counted(most, Kind::String));
        return parse.refuse(value, "string_too_long", message);
    }
    let Some(pattern) = pattern_of(node) else { return Ok(()) };
    let is_python_re = parse.fact(node, "regex_engine").and_then(Value::as_str) == Some("python-re");
    patterns::check(parse, pattern, is_python_re, value, string)
}

fn any_url(parse: &mut Parse, node: &Node, value: Value) -> Validated {
    let text = value.as_str().ok_or_else(|| ("url_type", "URL input should be a string or URL".into()))?;
    let (least, most) = size_limits(node, Kind::String);
    if text.len() > most {
        return Err(("url_too_long", format!("URL should have at most {}", counted(most, Kind::String))));
    }
    let url = if text.is_empty() { Err("input is empty") } else { Url::parse(text) };
    let url = url.map_err(|cause| ("url_parsing", format!("Input should be a valid URL, {cause}")))?;
    // An empty list allows any scheme.
    let allowed: Vec<&str> = match parse.fact(node, "schemes") {
        Some(schemes) => schemes.items().filter_map(Value::as_str).collect(),
        None if most == HTTP_URL_LENGTH => vec!["http", "https"],
        None => Vec::new(),
    };
    if !allowed.is_empty() && !allowed.contains(&&*url.scheme) {
        return Err(("url_scheme", format!("URL scheme should be '{}'", allowed.join("' or '"))));
    }
    // `Field(max_length=…)` measures the URL as Pydantic writes it, perhaps with a slash added and `é` as `%C3%A9`.
    let escaped = text.bytes().filter(|byte| !byte.is_ascii_alphanumeric() && !b":/?#.-_=&%".contains(byte));
    let may_grow_too_long = most != HTTP_URL_LENGTH && text.len() + 2 * escaped.count() + 1 > most;
    if url.has_doubtful_host() {
        parse.take_on_trust(Doubt::Unmodelled("an international host name"));
    } else if least > 1 || may_grow_too_long {
        parse.take_on_trust(Doubt::Unmodelled("the length of a URL once it is normalised"));
    }
    Ok(())
}

fn email_address(value: Value) -> Validated {
    let text = value.as_str().ok_or_else(|| ("string_type", NOT_A_STRING.into()))?;
    email::check(text)
        .map_err(|cause| ("value_error", format!("value is not a valid email address: {cause}")))
}

fn uuid(value: Value, version: Option<usize>) -> Validated {
    let Some(text) = value.as_str() else {
        return Err(("uuid_type", "UUID input should be a string, bytes or UUID object".into()));
    };
    let uuid = Uuid::parse_str(text)
        .map_err(|cause| ("uuid_parsing", format!("Input should be a valid UUID, {cause}")))?;
    match version {
        Some(version) if uuid.get_version_num() != version || uuid.get_variant() != Variant::RFC4122 => {
            Err(("uuid_version", format!("UUID version {version} expected")))
        }
        _ => Ok(()),
    }
}

/// Python's `ipaddress` also takes the address as a whole number, and an IPv6 one with its zone.
fn ip_address(value: Value, format: &str) -> Validated {
    let address = match (value.as_str(), value.boolean()) {
        (Some(text), _) => match text.split_once('%') {
            Some((address, zone)) if !zone.is_empty() && !zone.contains(['%', '/']) => {
                address.parse::<Ipv6Addr>().ok().map(IpAddr::V6)
            }
            _ => text.parse().ok(),
        },
        (_, Some(_)) => return Ok(()),
        _ => match value.source().parse::<u128>() {
            Ok(number) if format != "ipv4" || number <= u32::MAX.into() => return Ok(()),
            _ => None,
        },
    };
    let (code, message) = match (format, address) {
        ("ipv4", None | Some(IpAddr::V6(_))) => ("ip_v4_address", "Input is not a valid IPv4 address"),
        ("ipv6", None | Some(IpAddr::V4(_))) => ("ip_v6_address", "Input is not a valid IPv6 address"),
        (_, None) => ("ip_any_address", "value is not a valid IPv4 or IPv6 address"),
        (_, Some(_)) => return Ok(()),
    };
    Err((code, message.into()))
}
