//! Takes code as people copy it: out of a chat's fences, from a REPL, or from the inside of a function.

use super::{Language, repl};
use crate::text::excerpt::{Excerpt, ExcerptBuilder};
use crate::text::json::Range;

pub fn take(pasted: &Excerpt, language: Language) -> Excerpt<'static> {
    let text = &*pasted.text;
    let mut code = ExcerptBuilder::default();
    for block in blocks(text, language) {
        let mut lines: Vec<Range> = lines_in(text, block.clone()).collect();
        if language == Language::Pydantic {
            lines = repl::code_lines(text, lines);
        }
        let margin = margin(lines.iter().map(|line| &text[line.clone()]));
        for line in lines {
            let cut = margin.min(indentation(&text[line.clone()]));
            code.copy(text, line.start + cut..line.end);
        }
    }
    code.finish(&pasted.origin)
}

/// The insides of the fences that hold this language. The whole text if the code stands outside them, as it does
/// when a docstring has a fenced example.
fn blocks(text: &str, language: Language) -> Vec<Range> {
    let (mut blocks, mut outside) = (Vec::new(), String::new());
    let mut open: Option<(&str, usize)> = None;
    let mut close = |label: &str, inside: Range| {
        let is_labelled = language.fence_labels().contains(&&*label.to_ascii_lowercase());
        if is_labelled || Language::of(&text[inside.clone()]) == Some(language) {
            blocks.push(inside);
        }
    };
    let mut fence_indentation = 0;
    for range in lines_in(text, 0..text.len()) {
        let line = &text[range.clone()];
        match (line.trim().strip_prefix("```"), open) {
            (Some(label), None) => {
                (open, fence_indentation) =
                    (Some((label.trim_matches(['`', ' ']), range.end)), indentation(line));
            }
            // A deeper fence is in a docstring of the code.
            (Some(_), Some((label, start))) if indentation(line) <= fence_indentation => {
                close(label, start..range.start);
                open = None;
            }
            (_, None) => outside.push_str(line),
            (_, Some(_)) => {}
        }
    }
    if let Some((label, start)) = open {
        close(label, start..text.len());
    }
    let is_code_outside = Language::of(&outside) == Some(language) && outside.lines().any(is_like_code);
    if blocks.is_empty() || is_code_outside { std::iter::once(0..text.len()).collect() } else { blocks }
}

/// Prose may mention `z.object()`, but its lines do not start as statements do.
fn is_like_code(line: &str) -> bool {
    let starts = ["class ", "const ", "let ", "export ", "import ", "interface ", "type ", "z."];
    starts.iter().any(|start| line.trim_start().starts_with(start))
}

/// With their line breaks.
fn lines_in(text: &str, range: Range) -> impl Iterator<Item = Range> {
    text[range.clone()].split_inclusive('\n').scan(range.start, |start, line| {
        *start += line.len();
        Some(*start - line.len()..*start)
    })
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The indentation to take off each line. It is the first line's, unless the user began the selection at that line's
/// first word, and so left its indentation behind. Then it is that of a later `class`, if no line stands further left.
fn margin<'t>(lines: impl Iterator<Item = &'t str>) -> usize {
    let mut lines = lines.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let Some(first) = lines.next() else { return 0 };
    let rest: Vec<&str> = lines.collect();
    let least = rest.iter().map(|line| indentation(line)).min().unwrap_or(0);
    let opens_block = first.trim_end().ends_with([':', '(', '{']);
    let is_first_further_left =
        !opens_block || rest.first().is_some_and(|second| indentation(second) > least);
    let has_class_at_least =
        rest.iter().any(|line| indentation(line) == least && line[least..].starts_with("class "));
    if indentation(first) == 0 && is_first_further_left && has_class_at_least {
        least
    } else {
        indentation(first)
    }
}
