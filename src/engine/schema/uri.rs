//! References as URIs.

use std::borrow::Cow;

use oxiri::IriRef;

/// The document's address and the fragment, which is empty if there is none.
pub fn split(uri: &str) -> (&str, &str) {
    uri.bytes().position(|byte| byte == b'#').map_or((uri, ""), |at| (&uri[..at], &uri[at + 1..]))
}

/// Resolves an address without a fragment. Real schemas have spaces in theirs, so none is refused.
pub fn resolve<'u>(base: &'u str, address: &'u str) -> Cow<'u, str> {
    if address.is_empty() {
        return base.into();
    }
    IriRef::parse_unchecked(base).resolve_unchecked(&IriRef::parse_unchecked(address)).into_inner().into()
}

/// The address of the document that a reference names, in the one spelling that [`normalise`] gives.
pub fn locate(base: &str, address: &str) -> String {
    let is_relative_path =
        |uri: &str| !uri.starts_with('/') && IriRef::parse_unchecked(uri).scheme().is_none();
    // RFC 3986 resolves only against an absolute base, but files that refer to each other have none.
    if !address.is_empty() && is_relative_path(base) && is_relative_path(address) {
        let folder = base.rfind('/').map_or("", |slash| &base[..=slash]);
        return normalise(&[folder, address].concat());
    }
    normalise(&resolve(base, address))
}

/// One spelling for the addresses of one document: `./a/../My%20node.json` is `My node.json`.
pub fn normalise(address: &str) -> String {
    let parsed = IriRef::parse_unchecked(address);
    let mut normal = String::with_capacity(address.len());
    if let Some(scheme) = parsed.scheme() {
        normal.extend([&scheme.to_ascii_lowercase(), ":"]);
    }
    if let Some(authority) = parsed.authority() {
        normal.extend(["//", &authority.to_ascii_lowercase()]);
    }
    let path = parsed.path();
    let is_rooted = path.starts_with('/');
    if is_rooted {
        normal.push('/');
    }
    normal.push_str(&plain_segments(path.strip_prefix('/').unwrap_or(path), is_rooted).join("/"));
    if let Some(query) = parsed.query() {
        normal.extend(["?", query]);
    }
    normal
}

/// Without "." and "..", except where a relative path climbs above its start.
fn plain_segments(path: &str, is_rooted: bool) -> Vec<Cow<'_, str>> {
    let mut segments: Vec<Cow<str>> = Vec::new();
    for segment in path.split('/') {
        match segment {
            "." => {}
            ".." if segments.last().is_some_and(|last| last != "..") => _ = segments.pop(),
            ".." if is_rooted => {}
            _ => {
                let keeps_meaning = |decoded: &Cow<str>| !decoded.contains(['/', '?', '#', '%', ':']);
                segments.push(decode(segment).filter(keeps_meaning).unwrap_or(segment.into()));
            }
        }
    }
    if matches!(path.rsplit('/').next(), Some("." | "..")) {
        segments.push("".into());
    }
    segments
}

/// Undoes percent-encoding. Nothing if the result is not UTF-8.
pub fn decode(fragment: &str) -> Option<Cow<'_, str>> {
    if !fragment.as_bytes().contains(&b'%') {
        return Some(fragment.into());
    }
    percent_encoding::percent_decode_str(fragment).decode_utf8().ok()
}

pub fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && super::format::is_made_of(text, "+-.")
}

/// Whether every `%` is followed by two hex digits.
pub fn is_well_encoded(text: &str) -> bool {
    let is_escape =
        |rest: &str| rest.get(..2).is_some_and(|pair| pair.bytes().all(|byte| byte.is_ascii_hexdigit()));
    !text.as_bytes().contains(&b'%') || text.split('%').skip(1).all(is_escape)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_document_has_one_address() {
        let cases = [
            ("", "./node.json", "node.json"),
            ("node.json", "./node.json", "node.json"),
            ("a/node.json", "../a/./node.json", "a/node.json"),
            ("../shared/a.json", "../../b.json", "../../b.json"),
            ("a.json", "", "a.json"),
            ("a.json", "My%20b.json", "My b.json"),
            ("a.json", "b%2Fc.json?v=./1", "b%2Fc.json?v=./1"),
            ("a/b.json", "/c/../../d.json", "/d.json"),
            ("https://example.com/a/b", "../c/.", "https://example.com/c/"),
            ("a.json", "HTTPS://Example.com/a/../B", "https://example.com/B"),
            ("a.json", "urn:uuid:AB", "urn:uuid:AB"),
        ];
        for (base, address, expected) in cases {
            assert_eq!(super::locate(base, address), expected, "{address} from {base}");
        }
    }
}
