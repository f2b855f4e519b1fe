//! URIs as Ajv's resolver treats them. It normalises and refuses in ways of its own, so beyond the
//! ordinary forms there is no verdict.

use super::{NoVerdict, SchemaFault, Unbuilt};
use crate::schema::format::is_made_of;
use crate::schema::uri::{self, is_scheme, is_well_encoded};

pub const UNUSUAL: NoVerdict = NoVerdict::Unmodelled("an unusual URI in $id or $ref");

const LONGEST_URN_NAMESPACE: usize = 32;

/// Drops a final `#` or `#/`.
pub fn trim(reference: &str) -> &str {
    reference.strip_suffix("#/").or(reference.strip_suffix('#')).unwrap_or(reference)
}

pub fn resolve(base: &str, reference: &str) -> Result<String, Unbuilt> {
    let reference = trim(reference);
    let (base, (address, fragment)) = (uri::split(base).0, uri::split(reference));
    if !is_well_encoded(base) || !is_well_encoded(reference) {
        return Err(SchemaFault::Reference.saying("URI contains malformed percent-encoding."));
    }
    if base.is_empty() && address.is_empty() {
        return Ok(reference.into());
    }
    let is_opaque = |uri: &str| scheme(uri).is_some_and(|(_, rest)| !rest.starts_with('/'));
    let is_relative = !address.is_empty() && scheme(address).is_none();
    if !is_ordinary(base) || !is_ordinary(address) || is_relative && is_opaque(base) && address.contains('/')
    {
        return Err(UNUSUAL.into());
    }
    let address = uri::resolve(base, address);
    Ok(if reference.contains('#') { [&address, "#", fragment].concat() } else { address.into_owned() })
}

/// Ajv writes an address out again before it looks it up, which fails for a URN that lacks a part.
pub fn check_printable(reference: &str) -> Result<(), Unbuilt> {
    let Some((scheme, rest)) = scheme(uri::split(reference).0) else { return Ok(()) };
    if scheme.starts_with(' ') {
        return Err(SchemaFault::Identifier.saying("URI scheme is malformed."));
    }
    if !is_scheme(scheme) {
        return Err(UNUSUAL.into());
    }
    if !scheme.eq_ignore_ascii_case("urn") {
        return Ok(());
    }
    let is_part = |text: &str, marks| !text.is_empty() && is_made_of(text, marks);
    match rest.split_once(':') {
        Some((space, name))
            if is_part(space, "-")
                && !space.starts_with('-')
                && space.len() <= LONGEST_URN_NAMESPACE
                && is_part(name, "()+,-.:=@;$_!*'/") =>
        {
            Ok(())
        }
        None if is_part(rest, "-._") => {
            Err(SchemaFault::Identifier.saying("URN without nid cannot be serialized"))
        }
        _ => Err(UNUSUAL.into()),
    }
}

/// Normalises more than Ajv does, so that URIs that still differ are sure to differ for Ajv too.
pub fn coarse(reference: &str) -> String {
    let decoded = uri::decode(reference).unwrap_or(reference.into()).to_lowercase();
    let segments = decoded.split('/').filter(|segment| !matches!(*segment, "" | "." | ".."));
    segments
        .map(|segment| segment.trim_end_matches(":80").trim_end_matches(":443"))
        .collect::<Vec<_>>()
        .join("/")
}

/// Whether normalising would leave it as it is.
pub fn is_normal(address: &str) -> bool {
    is_made_of(address, "-._~:/#")
        && authority(address).is_none_or(|host| !host.contains(|c: char| c.is_ascii_uppercase() || c == ':'))
        && scheme(address).is_none_or(|(scheme, _)| !scheme.contains(|c: char| c.is_ascii_uppercase()))
}

fn scheme(address: &str) -> Option<(&str, &str)> {
    address.split_once(':').filter(|(scheme, _)| !scheme.contains(['/', '?']))
}

fn authority(address: &str) -> Option<&str> {
    scheme(address).map_or(address, |(_, rest)| rest).strip_prefix("//")?.split(['/', '?', '#']).next()
}

fn is_ordinary(address: &str) -> bool {
    let is_host = |authority: &str| {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "0"));
        port.parse::<u16>().is_ok() && is_made_of(host, "-._")
    };
    scheme(address).is_none_or(|(scheme, _)| is_scheme(scheme))
        && authority(address).is_none_or(is_host)
        && !address.contains('\\')
}
