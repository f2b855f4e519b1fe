//! Zod's string formats. The patterns are those of Zod 4.6 (MIT, Colin McDonnell), since it prints them.

use std::net::{IpAddr, Ipv6Addr};

use super::types::{Format, Judge};
use crate::read::source::javascript::{Regex, Value, escape};

const DATE: &str = r"(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))";
const HOURS_AND_MINUTES: &str = r"(?:[01]\d|2[0-3]):[0-5]\d";
const OCTET: &str = "25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9]";
const IPV6: &str = "((H{1,4}:){7}H{1,4}|(H{1,4}:){1,7}:|(H{1,4}:){1,6}:H{1,4}|(H{1,4}:){1,5}(:H{1,4}){1,2}|(H{1,4}:){1,4}(:H{1,4}){1,3}|(H{1,4}:){1,3}(:H{1,4}){1,4}|(H{1,4}:){1,2}(:H{1,4}){1,5}|H{1,4}:((:H{1,4}){1,6})|:((:H{1,4}){1,7}|:))";
const DOMAIN: &str = r"^(?=.{1,253}$)([a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?\.)+[a-zA-Z]{2,63}$";
pub const HTTP_PROTOCOL: &str = "^https?$";

/// The formats that are one fixed pattern: the name in code, the printed `format`, what follows "Invalid", and the pattern.
#[rustfmt::skip]
const FIXED: &[(&str, &str, &str, &str)] = &[
    ("base64", "base64", "base64-encoded string", "^$|^(?:[0-9a-zA-Z+/]{4})*(?:(?:[0-9a-zA-Z+/]{2}==)|(?:[0-9a-zA-Z+/]{3}=))?$"),
    ("base64url", "base64url", "base64url-encoded string", "^(?:[A-Za-z0-9_-]{4})*(?:[A-Za-z0-9_-]{2,3})?$"),
    ("cuid", "cuid", "cuid", "^[cC][0-9a-z]{6,}$"),
    ("cuid2", "cuid2", "cuid2", "^[0-9a-z]+$"),
    ("duration", "duration", "ISO duration", r"^P(?:(\d+W)|(?!.*W)(?=\d|T\d)(\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+([.,]\d+)?S)?)?)$"),
    ("e164", "e164", "E.164 number", r"^\+[1-9]\d{6,14}$"),
    ("email", "email", "email address", r"^(?:[A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_'+\-]*[A-Za-z0-9_+-]@(?:[A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$"),
    ("emoji", "emoji", "emoji", r"^(?=[\s\S]*[\p{Extended_Pictographic}\p{Regional_Indicator}\u20E3])[\p{Extended_Pictographic}\p{Emoji_Component}]+$"),
    ("guid", "uuid", "GUID", "^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12})$"),
    ("hex", "hex", "hex", "^[0-9a-fA-F]*$"),
    ("hostname", "hostname", "hostname", r"^(?=.{1,253}\.?$)[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(?:\.[a-zA-Z0-9](?:[-0-9a-zA-Z]{0,61}[0-9a-zA-Z])?)*\.?$"),
    ("ksuid", "ksuid", "KSUID", "^[A-Za-z0-9]{27}$"),
    ("lowercase", "lowercase", "lowercase", "^[^A-Z]*$"),
    ("mac", "mac", "MAC address", "^(?:[0-9A-F]{2}:){5}[0-9A-F]{2}$|^(?:[0-9a-f]{2}:){5}[0-9a-f]{2}$"),
    ("nanoid", "nanoid", "nanoid", "^[a-zA-Z0-9_-]{21}$"),
    ("ulid", "ulid", "ULID", "^[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}$"),
    ("uppercase", "uppercase", "uppercase", "^[^a-z]*$"),
    ("xid", "xid", "XID", "^[0-9a-vA-V]{20}$"),
];

/// A format's options, such as `{ offset: true }`. It remembers which were asked for, so that none is ignored.
pub struct Options<'a> {
    left: Vec<(&'a str, Value<'a>)>,
    has_unreadable: bool,
}

impl<'a> Options<'a> {
    pub fn new(given: Value<'a>) -> Self {
        let left = given.entries().unwrap_or_default().iter().map(|entry| (entry.key, entry.value));
        let left = left.filter(|(key, _)| !matches!(*key, "message" | "error" | "abort")).collect();
        // A name from elsewhere may be a sentence, or options.
        Options { left, has_unreadable: given.entries().is_none() && given.unknown().is_some() }
    }

    fn take<T>(&mut self, key: &str, read: fn(Value<'a>) -> Option<T>) -> Option<T> {
        let (_, value) = self.left.swap_remove(self.left.iter().position(|(name, _)| *name == key)?);
        let read = read(value);
        self.has_unreadable |= read.is_none() && !matches!(value, Value::Undefined | Value::Null);
        read
    }

    fn is_set(&mut self, key: &str) -> bool {
        self.take(key, Value::boolean) == Some(true)
    }

    pub fn are_all_read(&self) -> bool {
        self.left.is_empty() && !self.has_unreadable
    }
}

/// The format of `z.NAME()`, `z.iso.NAME()` and `z.string().NAME()`.
pub fn named(name: &str, options: &mut Options) -> Option<Format> {
    let ipv6 = || IPV6.replace('H', "[0-9a-fA-F]");
    let judged = |fits, format| Format { judge: Judge::Function(fits), ..format };
    Some(match name {
        "date" => format("date", "ISO date", &format!("^{DATE}$")),
        "time" => {
            format("", "ISO time", &format!("^{}$", time(options.take("precision", Value::number), false)))
        }
        "datetime" => date_time(options),
        "uuid" => uuid(options.take("version", Value::text).and_then(|version| version.strip_prefix('v'))),
        "uuidv4" | "uuidv6" | "uuidv7" => uuid(name.strip_prefix("uuidv")),
        "url" | "httpUrl" => url(name == "httpUrl", options),
        "ip" => match options.take("version", Value::text) {
            Some(version) => named(&format!("ip{version}"), options)?,
            None => judged(|text| text.parse::<IpAddr>().is_ok(), format("", "IP address", "")),
        },
        "ipv4" => format("ipv4", "IPv4 address", &format!(r"^(?:(?:{OCTET})\.){{3}}(?:{OCTET})$")),
        "ipv6" => judged(is_ipv6, format("ipv6", "IPv6 address", &format!("^{}$", ipv6()))),
        "cidrv4" => format(
            "cidrv4",
            "IPv4 range",
            &format!(r"^(({OCTET})\.){{3}}({OCTET})\/([0-9]|[1-2][0-9]|3[0-2])$"),
        ),
        "cidrv6" => {
            let pattern = format!(r"^{}\/(12[0-8]|1[01][0-9]|[1-9]?[0-9])$", ipv6());
            judged(is_ipv6_range, format("cidrv6", "IPv6 range", &pattern))
        }
        "jwt" => Format { judge: Judge::Jwt, ..format("jwt", "JWT", "") },
        _ => {
            let &(_, keyword, noun, pattern) = FIXED.iter().find(|row| row.0 == name)?;
            let fixed = format(keyword, noun, pattern);
            let own = if name == "email" { options.take("pattern", Value::regex) } else { None };
            Format { pattern: own.or(fixed.pattern), ..fixed }
        }
    })
}

/// The format that Zod prints with this `format`, as it is without options.
pub fn format_printed_as(keyword: &str) -> Option<Format> {
    let name = match keyword {
        "date-time" => "datetime",
        "uri" => "url",
        _ => keyword,
    };
    named(name, &mut Options::new(Value::Undefined))
}

fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

fn is_ipv6_range(text: &str) -> bool {
    text.split_once('/').is_some_and(|(address, prefix)| {
        is_ipv6(address) && prefix.parse().is_ok_and(|bits: u8| bits <= 128 && bits.to_string() == prefix)
    })
}

/// An empty `keyword` or `pattern` is not printed.
fn format(keyword: &str, noun: &str, pattern: &str) -> Format {
    let flags = if pattern.contains(r"\p{") { "u" } else { "" };
    Format {
        keyword: (!keyword.is_empty()).then(|| keyword.into()),
        pattern: (!pattern.is_empty()).then(|| Regex::new(pattern, flags)),
        judge: Judge::Pattern,
        complaint: format!("Invalid {noun}"),
    }
}

pub fn matching(pattern: &Regex) -> Format {
    let complaint = format!("Invalid string: must match pattern /{}/{}", pattern.source, pattern.flags);
    Format { keyword: None, pattern: Some(pattern.clone()), judge: Judge::Pattern, complaint }
}

/// `.startsWith()`, `.endsWith()` and `.includes()`.
pub fn containing(method: &str, text: &str) -> Format {
    let escaped = escape(text);
    let (keyword, verb, pattern) = match method {
        "startsWith" => ("starts_with", "start with", format!("^{escaped}.*")),
        "endsWith" => ("ends_with", "end with", format!(".*{escaped}$")),
        _ => ("includes", "include", escaped),
    };
    let complaint = format!("Invalid string: must {verb} \"{text}\"");
    Format { keyword: Some(keyword.into()), complaint, ..matching(&Regex::new(&pattern, "")) }
}

fn time(precision: Option<f64>, needs_seconds: bool) -> String {
    let seconds = match precision {
        Some(-1.0) => String::new(),
        Some(0.0) => r":[0-5]\d".into(),
        Some(digits) => format!(r":[0-5]\d\.\d{{{digits}}}"),
        None if needs_seconds => r":[0-5]\d(?:\.\d+)?".into(),
        None => r"(?::[0-5]\d(?:\.\d+)?)?".into(),
    };
    format!("{HOURS_AND_MINUTES}{seconds}")
}

fn date_time(options: &mut Options) -> Format {
    let (precision, may_be_local) = (options.take("precision", Value::number), options.is_set("local"));
    let offset = if options.is_set("offset") { format!("|([+-]{HOURS_AND_MINUTES})") } else { String::new() };
    let local = if may_be_local { format!("|{}", time(precision, false)) } else { String::new() };
    // Zod leaves the keyword out where it takes more than the keyword allows.
    let keyword = if may_be_local || precision == Some(-1.0) { "" } else { "date-time" };
    format(keyword, "ISO datetime", &format!("^{DATE}T(?:{}(?:Z{offset}){local})$", time(precision, true)))
}

fn uuid(version: Option<&str>) -> Format {
    let nil_or_max = "|00000000-0000-0000-0000-000000000000|ffffffff-ffff-ffff-ffff-ffffffffffff";
    let (digit, others) = version.map_or(("[1-8]", nil_or_max), |digit| (digit, ""));
    let pattern = format!("^(H{{8}}-H{{4}}-{digit}H{{3}}-[89abAB]H{{3}}-H{{12}}{others})$");
    format("uuid", "UUID", &pattern.replace('H', "[0-9a-fA-F]"))
}

fn url(is_http: bool, options: &mut Options) -> Format {
    let mut part =
        |key, for_http| options.take(key, Value::regex).or_else(|| is_http.then(|| Regex::new(for_http, "")));
    let judge = Judge::Url { protocol: part("protocol", HTTP_PROTOCOL), hostname: part("hostname", DOMAIN) };
    Format { judge, ..format("uri", "URL", "") }
}

/// `z.regexes.NAME`.
pub fn pattern_named(name: &str) -> Option<&'static str> {
    match name {
        "domain" => Some(DOMAIN),
        "httpProtocol" => Some(HTTP_PROTOCOL),
        "emoji" | "mac" => None,
        _ => FIXED.iter().find(|row| row.0 == name).map(|row| row.3),
    }
}
