//! Keys that describe and never constrain, so that a strict call need not fail on them.

use crate::schema::{Issue, IssueKind, Keyword};
use crate::text::json::Kind;

/// Pydantic and OpenAPI print the first, OpenAPI the next three, and Zod's printers the last two.
const NAMES: [&str; 6] =
    ["discriminator", "example", "externalDocs", "xml", "errorMessage", "markdownDescription"];

/// Whether the issue is only about such a key.
pub fn is_about_annotation(issue: &Issue) -> bool {
    match issue.kind {
        IssueKind::UnknownKeyword => {
            issue.at.as_str().is_some_and(|name| NAMES.contains(&name) || name.starts_with("x-"))
        }
        // Zod prints the `id` of its registry under every draft.
        IssueKind::NotInDraft(Keyword::LegacyId, _) => issue.at.is(Kind::String),
        IssueKind::NotInDraft(keyword, _) => keyword.is_annotation(),
        _ => false,
    }
}
