//! Finds the code in a copy of Python's REPL or of IPython, without the prompts and what was printed.

use crate::text::json::Range;

/// The line without `>>> `, `... `, `In [1]: ` or `   ...: `. Nothing if it has no prompt.
pub fn after_prompt(line: &str) -> Option<&str> {
    let line = line.trim_start_matches([' ', '\t']);
    let numbered = || line.strip_prefix("In [")?.trim_start_matches(char::is_numeric).strip_prefix("]:");
    let rest =
        [">>>", "...:", "..."].iter().find_map(|prompt| line.strip_prefix(prompt)).or_else(numbered)?;
    rest.strip_prefix(' ').or(rest.trim().is_empty().then_some(rest))
}

/// The code in these lines. They stay as they are if the prompts are only an example in a docstring.
pub fn code_lines(text: &str, lines: Vec<Range>) -> Vec<Range> {
    let each = || lines.iter().map(|line| &text[line.clone()]);
    let opens_class = |line: &str| line.trim_start().starts_with("class ");
    let starts_with_prompt = each()
        .find(|line| !line.trim().is_empty())
        .is_some_and(|line| !line.trim_start().starts_with("...") && after_prompt(line).is_some());
    let has_only_prompted_classes =
        each().filter_map(after_prompt).any(opens_class) && !each().any(opens_class);
    if !starts_with_prompt && !has_only_prompted_classes {
        return lines;
    }
    let (mut code, mut is_code) = (Vec::new(), false);
    for range in lines {
        let line = &text[range.clone()];
        let typed = after_prompt(line);
        // A block that was pasted into the REPL may have one prompt for all its lines. Output starts at the left.
        let goes_on = is_code && line.starts_with([' ', '\t', '\r', '\n', ')', ']', '}', '#']);
        is_code = typed.is_some() || goes_on || opens_class(line) || line.starts_with('@');
        if is_code {
            code.push(range.end - typed.unwrap_or(line).len()..range.end);
        }
    }
    code
}
