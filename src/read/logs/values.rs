//! Finds where a line, an indented value or an array's item ends. A broken one never swallows the rest.

use super::{FENCE, Flaw, Scan};

fn blank_length(bytes: &[u8]) -> usize {
    // Logs that were joined have a byte-order mark at the start of each.
    let mark = if bytes.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    mark + bytes[mark..].iter().take_while(|byte| byte.is_ascii_whitespace()).count()
}

pub fn next_line(bytes: &[u8], is_last: bool) -> Scan {
    let blank = blank_length(bytes);
    if blank > 0 {
        return Scan::Gap(blank);
    }
    let line = match memchr::memchr(b'\n', bytes) {
        Some(end) => bytes[..end].trim_ascii_end(),
        None if is_last => bytes.trim_ascii_end(),
        None => return Scan::Unfinished,
    };
    let is_separator = line.len() >= 3 && line.iter().all(|byte| matches!(byte, b'-' | b'='));
    if is_separator { Scan::Gap(line.len()) } else { Scan::Record(0..line.len()) }
}

/// Commas between the values are passed over, as when they were copied out of an array.
pub fn next_value(bytes: &[u8], is_last: bool) -> Scan {
    let start = blank_length(bytes);
    match bytes.get(start) {
        None => only_blanks(bytes, is_last),
        Some(b',') => Scan::Gap(start + 1),
        Some(b'{' | b'[') => value_and_tail(bytes, start, start, is_last),
        Some(_) => match next_line(bytes, is_last) {
            Scan::Record(line) => from_line(bytes, line.end, is_last),
            other => other,
        },
    }
}

/// A line of text is a record, or the label or the fence of the value that follows it.
fn from_line(bytes: &[u8], line_end: usize, is_last: bool) -> Scan {
    let next = after_blanks(bytes, line_end);
    match bytes[line_end - 1] {
        b'{' | b'[' => value_and_tail(bytes, 0, line_end - 1, is_last),
        _ if bytes.starts_with(FENCE) => fenced(bytes, line_end, is_last),
        b':' => match (&bytes[next..], memchr::memchr(b'\n', &bytes[next..])) {
            ([b'{' | b'[', ..], _) => value_and_tail(bytes, 0, next, is_last),
            (_, None) if !is_last => Scan::Unfinished,
            (rest, Some(length)) if rest.starts_with(FENCE) => fenced(bytes, next + length, is_last),
            _ => Scan::Record(0..line_end),
        },
        _ => Scan::Record(0..line_end),
    }
}

/// The record from `from` to the end of the value at `start`, with any words or stray brackets on its last line.
fn value_and_tail(bytes: &[u8], from: usize, start: usize, is_last: bool) -> Scan {
    let Scan::Record(value) = container(bytes, start, is_last) else { return Scan::Unfinished };
    let rest = &bytes[value.end..];
    let end = match rest.iter().find(|byte| !matches!(byte, b' ' | b'\t')) {
        Some(b'{' | b'[' | b',' | b'\r' | b'\n') => value.end,
        _ => match end_of_tail(rest, &bytes[value.clone()]) {
            Some(length) => value.end + rest[..length].trim_ascii_end().len(),
            None if is_last => value.end + rest.trim_ascii_end().len(),
            None => return Scan::Unfinished,
        },
    };
    Scan::Record(from..end)
}

/// The end of the line, or where a value starts as this one did, which is the next record.
fn end_of_tail(tail: &[u8], value: &[u8]) -> Option<usize> {
    let opening = opening_of(value);
    let ends_here =
        |&at: &usize| tail[at] == b'\n' || opening.is_some_and(|opening| tail[at..].starts_with(opening));
    memchr::memchr2_iter(b'\n', value[0], tail).find(ends_here)
}

/// Up to the end of a first key on the first line, as in `{"id"`. A log's records mostly have the same.
fn opening_of(value: &[u8]) -> Option<&[u8]> {
    let colon = memchr::memchr2(b':', b'\n', value).filter(|&at| value[at] == b':')?;
    Some(&value[..colon])
}

fn after_blanks(bytes: &[u8], at: usize) -> usize {
    bytes.len() - bytes[at..].trim_ascii_start().len()
}

/// A fence with its value, and its closing line if it has one.
fn fenced(bytes: &[u8], opening_end: usize, is_last: bool) -> Scan {
    let mut end = opening_end;
    if matches!(bytes.get(after_blanks(bytes, end)), Some(b'{' | b'[')) {
        let Scan::Record(value) = container(bytes, after_blanks(bytes, end), is_last) else {
            return Scan::Unfinished;
        };
        end = value.end;
    }
    let rest = &bytes[after_blanks(bytes, end)..];
    match rest.strip_prefix(FENCE) {
        _ if rest.len() <= FENCE.len() && !is_last => Scan::Unfinished,
        Some([] | [b'\r' | b'\n', ..]) => Scan::Record(0..after_blanks(bytes, end) + FENCE.len()),
        _ => Scan::Record(0..end),
    }
}

pub fn next_item(bytes: &[u8], is_last: bool, is_in_array: &mut bool) -> Scan {
    let start = blank_length(bytes);
    match (bytes.get(start), *is_in_array) {
        (Some(b'['), false) | (Some(b']'), true) => {
            *is_in_array = !*is_in_array;
            Scan::Gap(start + 1)
        }
        (Some(b'{' | b'['), true) => container_item(bytes, start, is_last, is_in_array),
        (Some(b',') | None, _) | (_, false) => next_value(bytes, is_last),
        (Some(_), true) => scalar(bytes, start, is_last),
    }
}

fn container_item(bytes: &[u8], start: usize, is_last: bool, is_in_array: &mut bool) -> Scan {
    let Scan::Record(mut item) = container(bytes, start, is_last) else { return Scan::Unfinished };
    // A brace too many belongs to this item, and is no item of its own.
    item.end += bytes[item.end..].iter().take_while(|&&byte| byte == b'}').count();
    if !bytes[item.end..].trim_ascii_start().is_empty() {
        return Scan::Record(item);
    } else if !is_last {
        return Scan::Unfinished;
    }
    // A cut-off last item already shows that the array is cut off, so no record is added for that.
    *is_in_array = matches!(container(&bytes[item.clone()], 0, false), Scan::Record(_));
    if holds_its_like(&bytes[item.clone()]) {
        Scan::Flawed(item, Flaw::OpenBracket)
    } else {
        Scan::Record(item)
    }
}

/// Whether an item that runs to the end of the file has others within it that start as it does.
fn holds_its_like(item: &[u8]) -> bool {
    item.ends_with(b"]")
        && opening_of(item).is_some_and(|opening| memchr::memmem::find(&item[1..], opening).is_some())
}

/// The last line's blanks are kept for the next block, since they are a value's indentation.
fn only_blanks(bytes: &[u8], is_last: bool) -> Scan {
    match memchr::memrchr(b'\n', bytes) {
        _ if is_last => Scan::Gap(bytes.len()),
        Some(end_of_line) if end_of_line > 0 => Scan::Gap(end_of_line),
        _ => Scan::Unfinished,
    }
}

fn scalar(bytes: &[u8], start: usize, is_last: bool) -> Scan {
    let from = if bytes[start] == b'"' { end_of_item_string(bytes, start) } else { start + 1 };
    // A key shows an object that has lost its opening brace.
    if bytes[start] == b'"' && bytes.get(from) == Some(&b':') {
        return container(bytes, start, is_last);
    }
    match bytes[from..].iter().position(|byte| matches!(byte, b',' | b']' | b'\n')) {
        Some(length) => Scan::Record(start..bytes[..from + length].trim_ascii_end().len()),
        None if is_last => Scan::Record(start..bytes.len()),
        None => Scan::Unfinished,
    }
}

/// A string that is not closed ends with its line.
pub fn end_of_string(bytes: &[u8], quote: usize) -> usize {
    let mut at = quote + 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr3(bytes[quote], b'\\', b'\n', rest))
    {
        at += found;
        match bytes[at] {
            b'\n' => return at,
            b'\\' if bytes.get(at + 1) == Some(&b'\n') => at += 1,
            b'\\' => at += 2,
            _ => return at + 1,
        }
    }
    bytes.len()
}

/// With a quote too many or too few, text and brackets would change places for the rest of the line. So a quote
/// ends a string only if what follows it can follow a string.
fn end_of_damaged_string(bytes: &[u8], opening: usize) -> usize {
    let mut quote = opening;
    loop {
        let end = end_of_string(bytes, quote);
        match bytes[end..].iter().find(|byte| !matches!(byte, b' ' | b'\t')) {
            None => return bytes.len(),
            Some(b',' | b':' | b'}' | b']' | b')' | b'/' | b'\r' | b'\n') => return end,
            Some(_) => {}
        }
        // In `"x},{"key"`, the quote opens the first key of the next object.
        let text = bytes[quote + 1..end - 1].trim_ascii_end();
        if let Some(before) =
            text.strip_suffix(b"{").and_then(|text| text.trim_ascii_end().strip_suffix(b","))
        {
            let closers = before.iter().rev().take_while(|byte| matches!(byte, b'}' | b']' | b' ')).count();
            return quote + 1 + before.len() - closers;
        }
        quote = end - 1;
    }
}

/// Where a damaged string ends, if it is an array's item. In `"x,"y"`, the second quote opens the next item.
fn end_of_item_string(bytes: &[u8], opening: usize) -> usize {
    let end = end_of_string(bytes, opening);
    let next = bytes[end..].iter().find(|byte| !matches!(byte, b' ' | b'\t'));
    let is_followed_well = matches!(next, None | Some(b',' | b']' | b'\r' | b'\n'));
    match bytes[opening..end - 1].trim_ascii_end().strip_suffix(b",") {
        Some(text) if !is_followed_well => opening + text.len(),
        _ => end_of_damaged_string(bytes, opening),
    }
}

/// Ends at the closing bracket, or where a line opens a value with no more indentation than this one has.
fn container(bytes: &[u8], start: usize, is_last: bool) -> Scan {
    let line_start = memchr::memrchr(b'\n', &bytes[..start]).map_or(0, |end_of_line| end_of_line + 1);
    let indentation = blank_length(&bytes[line_start..]);
    let mut is_indented = false;
    let (opening, mut open) =
        if bytes[start] == b'"' { (b'{', vec![b'{']) } else { (bytes[start], Vec::new()) };
    let mut at = start;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'"' => at = end_of_damaged_string(bytes, at - 1),
            // Python's strings start only where a key or a value may. Elsewhere this is an apostrophe.
            b'\'' if matches!(bytes[..at - 1].trim_ascii_end(), [.., b'{' | b'[' | b',' | b':']) => {
                at = end_of_string(bytes, at - 1)
            }
            // An object's comma is followed by a key. Before a brace, it shows that the object was not closed.
            b',' if open.last() == Some(&b'{') && bytes[at..].trim_ascii_start().starts_with(b"{") => {
                open.pop();
                if open.is_empty() {
                    return Scan::Record(start..at - 1);
                }
            }
            // The same among values that stand side by side, with no comma.
            b'{' if open == b"{" && bytes[..at - 1].ends_with(b"}") => return Scan::Record(start..at - 1),
            b'{' | b'[' => open.push(byte),
            b'}' | b']' if open.len() == 1 => return Scan::Record(start..at),
            b'}' | b']' => open.truncate(open.len() - 1),
            b'\n' => {
                let next_indentation =
                    bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
                if bytes.get(at + next_indentation) == Some(&opening) && next_indentation <= indentation {
                    let so_far = bytes[..at].trim_ascii_end();
                    let awaits_value = matches!(so_far.last(), Some(b'[' | b':'))
                        || so_far.ends_with(b",") && open.last() == Some(&b'[');
                    if is_indented || !awaits_value {
                        return Scan::Record(start..so_far.len());
                    }
                }
                if bytes[at..].starts_with(FENCE) {
                    return Scan::Record(start..bytes[..at].trim_ascii_end().len());
                }
                is_indented |= next_indentation > indentation;
            }
            _ => {}
        }
    }
    if is_last { Scan::Record(start..bytes.trim_ascii_end().len()) } else { Scan::Unfinished }
}
