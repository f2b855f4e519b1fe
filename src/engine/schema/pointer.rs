//! Follows a `$ref` within one document, such as `#/$defs/Line`. Only the model of Ajv has a way of its own.

use std::borrow::Cow;

use super::uri;
use crate::text::json::pointer_name;

/// The JSON Pointer of a reference into its own document. Nothing for an anchor, or another document.
pub fn of_reference(reference: &str) -> Option<Cow<'_, str>> {
    uri::decode(reference.strip_prefix('#')?).filter(|pointer| pointer.is_empty() || pointer.starts_with('/'))
}

/// The value at the end of a pointer. `child` finds a member by its name, or an item by its number.
pub fn follow<V>(pointer: &str, root: V, mut child: impl FnMut(V, &str) -> Option<V>) -> Option<V> {
    pointer.split('/').skip(1).try_fold(root, |here, segment| child(here, &pointer_name(segment)))
}
