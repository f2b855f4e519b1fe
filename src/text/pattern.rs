//! The features of a regular expression that some provider or library cannot compile.

use crate::text::json::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Lookaround,
    Backreference,
    WordBoundary,
    UnicodeProperty,
    /// `(?<name>…)`, which Python writes `(?P<name>…)`.
    NamedGroup,
    /// `{n,m}`, with its larger bound.
    Repeat(usize),
}

pub fn uses(pattern: &str, wanted: &[Feature]) -> bool {
    features(pattern).iter().any(|(feature, _)| wanted.contains(feature))
}

/// Each feature, and for a named group the range of its `?<name>`.
pub fn features(pattern: &str) -> Vec<(Feature, Range)> {
    let bytes = pattern.as_bytes();
    let mut found = Vec::new();
    let (mut at, mut is_in_class) = (0, false);
    while at < bytes.len() {
        let feature = match (&bytes[at..], is_in_class) {
            ([b'\\', b'p' | b'P', ..], _) => Some(Feature::UnicodeProperty),
            ([b'\\', b'b' | b'B', ..], false) => Some(Feature::WordBoundary),
            ([b'\\', b'1'..=b'9', ..] | [b'\\', b'k', b'<', ..] | [b'(', b'?', b'P', b'=', ..], false) => {
                Some(Feature::Backreference)
            }
            ([b'(', b'?', b'=' | b'!', ..] | [b'(', b'?', b'<', b'=' | b'!', ..], false) => {
                Some(Feature::Lookaround)
            }
            ([b'(', b'?', b'<', ..], false) => Some(Feature::NamedGroup),
            ([b'{', ..], false) => repeat_bound(&pattern[at + 1..]).map(Feature::Repeat),
            _ => None,
        };
        if let Some(feature) = feature {
            let name = if feature == Feature::NamedGroup { group_name(bytes, at + 1) } else { None };
            found.push((feature, name.unwrap_or(at..at)));
        }
        match bytes[at] {
            b'\\' => at += 1,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            _ => {}
        }
        at += 1;
    }
    found
}

/// The range of the `?<name>` that starts here, if it is complete.
fn group_name(pattern: &[u8], start: usize) -> Option<Range> {
    let end = start + pattern[start..].iter().position(|byte| b">()\\{".contains(byte))?;
    if pattern[end] == b'>' { Some(start..end + 1) } else { None }
}

fn repeat_bound(after_brace: &str) -> Option<usize> {
    let length = after_brace.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b',').count();
    if !after_brace[length..].starts_with('}') {
        return None;
    }
    after_brace[..length].split(',').filter_map(|bound| bound.parse().ok()).max()
}

pub fn largest_repeat(pattern: &str) -> usize {
    let bound = |(feature, _)| if let Feature::Repeat(bound) = feature { bound } else { 0 };
    features(pattern).into_iter().map(bound).max().unwrap_or(0)
}
