//! Reads a pattern that JavaScript's `u` flag refuses, as its author meant it.

use std::sync::Arc;

use super::{AutomatonRoom, Matcher, Modes, syntax};

pub fn build(source: &str, room: &AutomatonRoom) -> Option<Matcher> {
    let (flags, source) = leading_flags(source);
    let modes = Modes { ignores_case: flags.contains('i'), is_multiline: flags.contains('m') };
    let source = rewrite(source, flags);
    let tree = syntax::parse(source.as_bytes()).ok().map(Arc::new);
    match &tree {
        Some(tree) if !modes.ignores_case && !modes.is_multiline => {
            return Matcher::new(tree, source.as_bytes(), room);
        }
        Some(tree) if !tree.root.needs_backtracking() => return Some(Matcher::sweeping(tree, modes)),
        _ => {}
    }
    let with_flags = |flags: &str| Matcher::backtracking(tree.as_deref(), source.as_bytes(), flags);
    // With the `u` flag if it can be had, so that `\p{L}` and emoji keep their meaning.
    match with_flags(&format!("{flags}u")) {
        None if !needs_foreign_engine(&source) => with_flags(flags),
        matcher => matcher,
    }
}

/// Python's `(?i)` at the start.
fn leading_flags(source: &str) -> (&str, &str) {
    let split = source.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    split
        .filter(|(flags, _)| !flags.is_empty() && flags.chars().all(|flag| "ims".contains(flag)))
        .unwrap_or(("", source))
}

/// Without the `u` flag these would quietly be read as plain letters, which nobody means.
fn needs_foreign_engine(source: &str) -> bool {
    let unescaped = source.replace(r"\\", "");
    [r"\p{", r"\P{", ":]]"].iter().any(|syntax| unescaped.contains(syntax))
}

/// Spells Python's groups, anchors and `(?s)` as JavaScript does, and escapes punctuation by its code.
fn rewrite(source: &str, flags: &str) -> String {
    // Under the `m` flag, `^` and `$` also match at line breaks, where Python's `\A` and `\Z` do not.
    let (start, end) = if flags.contains('m') { ("(?<![^])", "(?![^])") } else { ("^", "$") };
    let mut out = String::with_capacity(source.len());
    let mut in_class = false;
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let mut taken = first.len_utf8();
        match (first, rest[taken..].chars().next()) {
            ('\\', Some(escaped)) => {
                taken += escaped.len_utf8();
                match escaped {
                    'A' if !in_class => out.push_str(start),
                    'Z' | 'z' if !in_class => out.push_str(end),
                    '\\' => out.push_str(r"\\"),
                    _ if escaped.is_ascii_alphanumeric() => out.push_str(&rest[..taken]),
                    _ if escaped.is_ascii() => out.push_str(&format!(r"\x{:02x}", escaped as u8)),
                    _ => out.push(escaped),
                }
                // A class such as `\w` cannot start a range, so the dash after it is a dash.
                if in_class && "dDsSwW".contains(escaped) && rest[taken..].starts_with('-') {
                    out.push_str(r"\x2d");
                    taken += 1;
                }
            }
            ('.', _) if !in_class && flags.contains('s') => out.push_str("[^]"),
            ('(', _) if !in_class && rest.starts_with("(?P<") => {
                out.push_str("(?<");
                taken = "(?P<".len();
            }
            ('(', _)
                if !in_class
                    && let Some((name, _)) = rest.strip_prefix("(?P=").and_then(|r| r.split_once(')')) =>
            {
                out.extend([r"\k<", name, ">"]);
                taken = "(?P=)".len() + name.len();
            }
            _ => {
                in_class = first == '[' || in_class && first != ']';
                out.push(first);
            }
        }
        rest = &rest[taken..];
    }
    out
}
