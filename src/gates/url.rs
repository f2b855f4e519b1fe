//! Whether a text is a URL by the WHATWG standard, which both Pydantic and Zod go by.
//!
//! Only a scheme, a host or a port can fail. A full parser would bring Unicode's tables for host names,
//! which are larger than the rest of this folder. So some international host names are left in doubt.

use std::net::{Ipv4Addr, Ipv6Addr};

use percent_encoding::percent_decode_str;

use crate::schema::uri::is_scheme;

const FORBIDDEN_IN_HOSTS: &str = "\0\t\n\r #/:<>?@[\\]^|";

pub struct Url {
    /// In lower case.
    pub scheme: String,
    /// In lower case. Absent if there is none, or if a parser would write it otherwise, as it does `0x7f.1`.
    host: Option<String>,
}

impl Url {
    /// An error is what is wrong, in Pydantic's words.
    pub fn parse(text: &str) -> Result<Url, &'static str> {
        let text = text.trim_matches(|c| c <= ' ').replace(['\t', '\n', '\r'], "");
        let (scheme, rest) = match text.split_once(':') {
            Some((scheme, rest)) if is_scheme(scheme) => (scheme.to_ascii_lowercase(), rest),
            _ => return Err("relative URL without a base"),
        };
        let host = match &*scheme {
            "http" | "https" | "ws" | "wss" | "ftp" => {
                let authority = before(rest.trim_start_matches(['/', '\\']), &['/', '\\', '?', '#']);
                check_authority(authority, check_domain)?
            }
            "file" => {
                let rest = rest.replace('\\', "/");
                let host = before(rest.strip_prefix("//").unwrap_or_default(), &['/', '?', '#']);
                let is_drive =
                    matches!(host.as_bytes(), [letter, b':' | b'|'] if letter.is_ascii_alphabetic());
                if host.is_empty() || is_drive { None } else { check_host(host, check_domain)? }
            }
            _ => match before(rest.strip_prefix("//").unwrap_or_default(), &['/', '?', '#']) {
                "" => None,
                authority => check_authority(authority, check_opaque_host)?,
            },
        };
        Ok(Url { scheme, host })
    }

    /// The host, if a parser would give it back as it is.
    pub fn plain_host(&self) -> Option<&str> {
        self.host.as_deref().filter(|host| host.is_ascii())
    }

    /// Whether it takes Unicode's tables to tell if the host is valid. `münchen.de` is, and `xn--a.com` is not.
    pub fn has_doubtful_host(&self) -> bool {
        // Latin, Greek, Cyrillic and East Asian letters. Others may have rules on what stands beside them.
        let is_plain = |c: char| c.is_ascii() || c.is_alphabetic() && matches!(c, 'À'..='ԯ' | 'ぁ'..='힣');
        let mut labels = self.host.iter().flat_map(|host| host.split('.'));
        labels.any(|label| label.starts_with("xn--") || !label.chars().all(is_plain))
    }
}

fn before<'t>(text: &'t str, ends: &[char]) -> &'t str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

/// With what [`Url::host`] is to hold.
type UrlCheck = Result<Option<String>, &'static str>;

fn check_authority(authority: &str, check_name: fn(&str) -> UrlCheck) -> UrlCheck {
    let host_and_port = authority.rsplit('@').next().unwrap_or_default();
    let after_address = if host_and_port.starts_with('[') { host_and_port.find(']') } else { Some(0) };
    let colon = after_address.and_then(|from| Some(from + host_and_port[from..].find(':')?));
    let (host, port) = host_and_port.split_at(colon.unwrap_or(host_and_port.len()));
    let host = check_host(host, check_name)?;
    let port = port.get(1..).unwrap_or_default();
    let is_port = port.is_empty() || !port.starts_with('+') && port.parse::<u16>().is_ok();
    if is_port { Ok(host) } else { Err("invalid port number") }
}

fn check_host(host: &str, check_name: fn(&str) -> UrlCheck) -> UrlCheck {
    match host.strip_prefix('[') {
        None if host.is_empty() => Err("empty host"),
        None => check_name(host),
        Some(rest) if let Some(Ok(address)) = rest.strip_suffix(']').map(str::parse::<Ipv6Addr>) => {
            Ok(Some(format!("[{address}]")))
        }
        Some(_) => Err("invalid IPv6 address"),
    }
}

fn check_opaque_host(host: &str) -> UrlCheck {
    if host.contains(|c| FORBIDDEN_IN_HOSTS.contains(c)) { Err("invalid domain character") } else { Ok(None) }
}

fn check_domain(host: &str) -> UrlCheck {
    let domain = percent_decode_str(host).decode_utf8_lossy().to_ascii_lowercase();
    let is_forbidden = |c: char| {
        FORBIDDEN_IN_HOSTS.contains(c)
            || c.is_control()
            || c.is_whitespace()
            || matches!(c, '%' | '…' | '\u{FFFD}')
    };
    if domain.contains(is_forbidden) {
        return Err("invalid international domain name");
    }
    let labels: Vec<&str> = domain.strip_suffix('.').unwrap_or(&domain).split('.').collect();
    let Some((last, leading)) = labels.split_last() else { return Ok(None) };
    let is_decimal = !last.is_empty() && last.bytes().all(|byte| byte.is_ascii_digit());
    if !is_decimal && address_part(last).is_none() {
        return Ok(Some(domain));
    }
    // A host that ends in a number is an IPv4 address, whose last part fills the bytes that are left.
    let is_address = leading.len() < 4
        && leading.iter().all(|part| address_part(part).is_some_and(|part| part < 256))
        && address_part(last).is_some_and(|last| last < 1 << (8 * (4 - leading.len())));
    if is_address {
        Ok(domain.parse::<Ipv4Addr>().ok().map(|address| address.to_string()))
    } else {
        Err("invalid IPv4 address")
    }
}

/// One part of an IPv4 address, which may be written in hexadecimal or octal too.
fn address_part(part: &str) -> Option<u64> {
    let (digits, radix) = match part.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None if part.is_empty() => return None,
        None if part.starts_with('0') => (part, 8),
        None => (part, 10),
    };
    let append = |number: u64, digit: char| {
        Some(number.saturating_mul(radix.into()).saturating_add(digit.to_digit(radix)?.into()))
    };
    digits.chars().try_fold(0, append)
}
