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

/// Undoes percent-encoding. Nothing if the result is not UTF-8.
pub fn decode(fragment: &str) -> Option<Cow<'_, str>> {
    if !fragment.as_bytes().contains(&b'%') {
        return Some(fragment.into());
    }
    percent_encoding::percent_decode_str(fragment).decode_utf8().ok()
}
