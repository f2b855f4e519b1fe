//! A `Decimal`'s `max_digits` and `decimal_places`, which only source code shows.

use super::Validated;
use crate::gates::parse::Parse;
use crate::gates::print_number;
use crate::schema::Node;
use crate::text::json::Value;

/// The value must be a number, or a string that holds one.
pub fn check_digits(parse: &Parse, node: &Node, value: Value) -> Validated {
    let limit = |fact| parse.fact(node, fact)?.source().parse::<i64>().ok();
    let (most_digits, most_places) = (limit("max_digits"), limit("decimal_places"));
    if most_digits.is_none() && most_places.is_none() {
        return Ok(());
    }
    let (whole, places) = match value.number() {
        // Pydantic reads such a number as a float first.
        Some(number) if !number.is_written_whole() => count_digits(&print_number(number.to_f64())),
        Some(number) => count_digits(number.text()),
        None => count_digits(value.to_text().trim()),
    };
    let most_whole =
        most_digits.zip(most_places).map(|(digits, places)| digits.saturating_sub(places).max(0));
    let limits = [
        (most_digits, whole + places, "decimal_max_digits", "digit", " in total"),
        (most_places, places, "decimal_max_places", "decimal place", ""),
        (most_whole, whole, "decimal_whole_digits", "digit", " before the decimal point"),
    ];
    for (most, found, code, noun, part) in limits {
        if let Some(most) = most.filter(|&most| found > most) {
            let plural = if most == 1 { "" } else { "s" };
            return Err((
                code,
                format!("Decimal input should have no more than {most} {noun}{plural}{part}"),
            ));
        }
    }
    Ok(())
}

/// The digits before the point and after it, without the zeros that change nothing: `012.50` has two and one.
fn count_digits(number: &str) -> (i64, i64) {
    let number = number.replace(['_', '+'], "");
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((&number, "0"));
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [before, after].concat();
    let digits = digits.trim_start_matches(['-', '0']);
    let significant = digits.trim_end_matches('0').len() as i64;
    if significant == 0 {
        return (1, 0);
    }
    let whole = digits.len() as i64 - after.len() as i64 + i64::from(exponent.parse().unwrap_or(i32::MAX));
    (whole.max(0), (significant - whole).max(0))
}
