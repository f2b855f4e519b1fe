//! The size of a set or a dict once its repeats are dropped. For a `set[int]`, `1` and `"1"` are one item.

use hashbrown::HashSet;

use super::is_on;
use super::scalars::to_float;
use crate::gates::form::{Declared, Form, format_of};
use crate::gates::parse::{Abandoned, Parse};
use crate::gates::{Doubt, Leniency, print_number};
use crate::read::source::zod::LARGEST_SAFE_INTEGER;
use crate::text::json::{Exact, Kind, Value, twins};

/// Nothing if it is not known, which leaves a doubt.
type Size = Result<Option<usize>, Abandoned>;

#[inline(never)]
pub fn set_size<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    items: Option<Declared>,
    array: Value<'v>,
    limits: (usize, usize),
) -> Size {
    parse.spend(array.range().len() / 2)?;
    let written = array.len() - twins::<Exact>(array.items().enumerate()).count();
    let size = converted_size(parse, items, &mut array.items(), written, limits)?;
    if size.unwrap_or(written) < array.len() {
        parse.tolerate(array, Leniency::DropsRepeats);
    }
    Ok(size)
}

#[inline(never)]
pub fn dict_size<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    keys: Option<Declared>,
    object: Value<'v>,
    limits: (usize, usize),
) -> Size {
    converted_size(parse, keys, &mut object.members().map(|member| member.key), object.len(), limits)
}

/// `written` is how many of the values differ as JSON.
fn converted_size<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    declared: Option<Declared>,
    values: &mut dyn Iterator<Item = Value<'v>>,
    written: usize,
    (least, most): (usize, usize),
) -> Size {
    // Any size from 1 up to this one would be on the same side of the limits.
    if written <= most.max(1) && !(2..=written).contains(&least) {
        return Ok(Some(written));
    }
    let mut distinct = HashSet::new();
    for value in values {
        parse.spend(1 + value.range().len() / 4)?;
        let Some(converted) = converted(parse, declared, value) else {
            parse.take_on_trust(Doubt::Unmodelled(
                "the size of a set or a dict whose values may turn out equal",
            ));
            return Ok(None);
        };
        distinct.insert(converted);
    }
    Ok(Some(distinct.len()))
}

/// A text that is the same for two values just if Python finds them equal. Nothing for a type such as `date`.
fn converted(parse: &Parse, declared: Option<Declared>, value: Value) -> Option<String> {
    let declared = declared.map(|declared| declared.resolved(parse.schema));
    let is_set = |fact| declared.is_some_and(|declared| is_on(parse, &parse.schema[declared.node], fact));
    let has_format = declared.is_some_and(|declared| format_of(&parse.schema[declared.node]).is_some());
    let reads_numbers_in_text = match declared.map_or(Form::Any, |declared| declared.form(parse.schema)) {
        Form::Any => false,
        Form::String if !has_format && !is_set("coerce_numbers_to_str") => false,
        Form::Listed(listed)
            if listed.lists(value) || listed.listed_values().take(1).all(|first| first.is(Kind::String)) =>
        {
            false
        }
        Form::Integer | Form::Number => true,
        _ => return None,
    };
    match (to_float(value), value.as_str()) {
        (Ok(number), text) if text.is_none() || reads_numbers_in_text => {
            (number.abs() <= LARGEST_SAFE_INTEGER).then(|| print_number(number))
        }
        (_, Some(text)) => {
            let text = if is_set("strip_whitespace") { text.trim() } else { text };
            Some(match (is_set("to_lower"), is_set("to_upper")) {
                (true, _) => format!("'{}", text.to_lowercase()),
                (_, true) => format!("'{}", text.to_uppercase()),
                _ => format!("'{text}"),
            })
        }
        _ => Some(value.to_json()),
    }
}
