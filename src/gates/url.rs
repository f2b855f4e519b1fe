//! Whether a text is a URL by the WHATWG standard, which both Pydantic and Zod go by.
//!
//! Only a scheme, a host or a port can fail. A full parser would bring Unicode's tables for host names,
//! which are larger than the rest of this folder; a host with letters beyond ASCII is taken to be sound.

use std::net::Ipv6Addr;

use percent_encoding::percent_decode_str;

use crate::schema::uri::is_scheme;

const FORBIDDEN_IN_HOSTS: &str = "\0\t\n\r #/:<>?@[\\]^|";

/// The scheme in lower case, or what is wrong in Pydantic's words.
pub fn scheme_of(text: &str) -> Result<String, &'static str> {
    let text = text.trim_matches(|c| c <= ' ').replace(['\t', '\n', '\r'], "");
    let (scheme, rest) = match text.split_once(':') {
        Some((scheme, rest)) if is_scheme(scheme) => (scheme.to_ascii_lowercase(), rest),
        _ => return Err("relative URL without a base"),
    };
    match &*scheme {
        "http" | "https" | "ws" | "wss" | "ftp" => {
            let authority = before(rest.trim_start_matches(['/', '\\']), &['/', '\\', '?', '#']);
            check_authority(authority, check_domain)?;
        }
        "file" => {
            let rest = rest.replace('\\', "/");
            let host = before(rest.strip_prefix("//").unwrap_or_default(), &['/', '?', '#']);
            let is_drive = matches!(host.as_bytes(), [letter, b':' | b'|'] if letter.is_ascii_alphabetic());
            if !host.is_empty() && !is_drive {
                check_host(host, check_domain)?;
            }
        }
        _ => match before(rest.strip_prefix("//").unwrap_or_default(), &['/', '?', '#']) {
            "" => {}
            authority => check_authority(authority, check_opaque_host)?,
        },
    }
    Ok(scheme)
}

fn before<'t>(text: &'t str, ends: &[char]) -> &'t str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

type UrlCheck = Result<(), &'static str>;

fn check_authority(authority: &str, check_name: fn(&str) -> UrlCheck) -> UrlCheck {
    let host_and_port = authority.rsplit('@').next().unwrap_or_default();
    let after_address = if host_and_port.starts_with('[') { host_and_port.find(']') } else { Some(0) };
    let colon = after_address.and_then(|from| Some(from + host_and_port[from..].find(':')?));
    let (host, port) = host_and_port.split_at(colon.unwrap_or(host_and_port.len()));
    check_host(host, check_name)?;
    let port = port.get(1..).unwrap_or_default();
    let is_port = port.is_empty() || !port.starts_with('+') && port.parse::<u16>().is_ok();
    if is_port { Ok(()) } else { Err("invalid port number") }
}

fn check_host(host: &str, check_name: fn(&str) -> UrlCheck) -> UrlCheck {
    match host.strip_prefix('[') {
        None if host.is_empty() => Err("empty host"),
        None => check_name(host),
        Some(rest) if rest.strip_suffix(']').is_some_and(|address| address.parse::<Ipv6Addr>().is_ok()) => {
            Ok(())
        }
        Some(_) => Err("invalid IPv6 address"),
    }
}

fn check_opaque_host(host: &str) -> UrlCheck {
    if host.contains(|c| FORBIDDEN_IN_HOSTS.contains(c)) { Err("invalid domain character") } else { Ok(()) }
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
    let Some((last, leading)) = labels.split_last() else { return Ok(()) };
    let is_decimal = !last.is_empty() && last.bytes().all(|byte| byte.is_ascii_digit());
    if !is_decimal && address_part(last).is_none() {
        return Ok(());
    }
    // A host that ends in a number is an IPv4 address, whose last part fills the bytes that are left.
    let is_address = leading.len() < 4
        && leading.iter().all(|part| address_part(part).is_some_and(|part| part < 256))
        && address_part(last).is_some_and(|last| last < 1 << (8 * (4 - leading.len())));
    if is_address { Ok(()) } else { Err("invalid IPv4 address") }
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
