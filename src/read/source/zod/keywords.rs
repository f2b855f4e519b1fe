//! The keywords that Zod prints for a type's checks. Each points at the check that it came from.

use hashbrown::HashSet;

use super::types::{Check, Test};
use crate::read::source::javascript::{Place, Regex, numeral, placed};
use crate::text::tree::Json;

/// A limit, and the check that sets it.
type Limit<T> = Option<(T, Place)>;

/// Keeps the tighter of two limits.
fn narrow<T: PartialOrd + Copy>(kept: &mut Limit<T>, limit: T, is_upper: bool, place: Place) {
    if kept.is_none_or(|(kept, _)| if is_upper { limit < kept } else { limit > kept }) {
        *kept = Some((limit, place));
    }
}

pub fn length_limits(checks: &[Check]) -> (Limit<usize>, Limit<usize>) {
    let (mut shortest, mut longest) = (None, None);
    for check in checks {
        if let Test::Length { least, most } = check.test {
            least.into_iter().for_each(|least| narrow(&mut shortest, least, false, check.place));
            most.into_iter().for_each(|most| narrow(&mut longest, most, true, check.place));
        }
    }
    (shortest, longest)
}

/// `noun` is `Length` or `Items`.
pub fn add_lengths(schema: &mut Json<'static>, checks: &[Check], noun: &str) {
    let (least, most) = length_limits(checks);
    for (side, limit) in [("min", least), ("max", most)] {
        if let Some((limit, place)) = limit {
            schema.set(&format!("{side}{noun}"), placed(Json::integer(limit as i64), place));
        }
    }
}

pub fn string(checks: &[Check]) -> Json<'static> {
    let mut schema = Json::of_type("string");
    add_lengths(&mut schema, checks, "Length");
    let formats = || {
        checks.iter().filter_map(|check| {
            if let Test::Format(it) = &check.test { Some((it, check.place)) } else { None }
        })
    };
    // The last one wins, even a `.regex()`, which has no keyword.
    if let Some((format, place)) = formats().next_back()
        && let Some(keyword) = &format.keyword
    {
        schema.push("format", placed(Json::string(keyword), place));
    }
    let mut keywords = formats().filter_map(|(format, _)| format.keyword.as_deref());
    if let Some(encoding) = keywords.rfind(|keyword| keyword.starts_with("base64")) {
        schema.push("contentEncoding", Json::string(encoding));
    }
    match &patterns(checks)[..] {
        [] => {}
        [(only, place)] => schema.push("pattern", placed(Json::string(&only.source), *place)),
        several => {
            let each = several.iter().map(|(regex, place)| {
                placed(Json::object().with("pattern", Json::string(&regex.source)), *place)
            });
            schema.push("allOf", Json::array(each.collect()));
        }
    }
    schema
}

pub fn patterns(checks: &[Check]) -> Vec<(&Regex, Place)> {
    let mut cases = HashSet::new();
    let each = checks.iter().filter_map(|check| match &check.test {
        // Each of these two is a single object in Zod, which lists it once.
        Test::Format(format)
            if let Some(case @ ("lowercase" | "uppercase")) = format.keyword.as_deref()
                && !cases.insert(case) =>
        {
            None
        }
        Test::Format(format) => Some((format.pattern.as_ref()?, check.place)),
        _ => None,
    });
    each.collect()
}

pub fn number(checks: &[Check]) -> Json<'static> {
    let mut schema = Json::of_type("number");
    // By whether it is upper, and then by whether it is exclusive.
    let mut limits: [[Limit<f64>; 2]; 2] = Default::default();
    let mut divisors: Vec<(f64, Place)> = Vec::new();
    for &Check { ref test, place, .. } in checks {
        let mut bound = |limit: f64, is_upper: bool, is_exclusive: bool| {
            if limit.is_finite() {
                narrow(&mut limits[usize::from(is_upper)][usize::from(is_exclusive)], limit, is_upper, place);
            }
        };
        match *test {
            Test::Bound { limit, is_upper, is_exclusive } => bound(limit, is_upper, is_exclusive),
            Test::NumberFormat { least, most, is_integer } => {
                bound(least, false, false);
                bound(most, true, false);
                if is_integer {
                    schema.set("type", placed(Json::string("integer"), place));
                }
            }
            Test::MultipleOf(divisor) if divisors.iter().all(|(known, _)| *known != divisor.abs()) => {
                divisors.push((divisor.abs(), place));
            }
            _ => {}
        }
    }
    let names = [["minimum", "exclusiveMinimum"], ["maximum", "exclusiveMaximum"]];
    for (is_upper, [inclusive, exclusive]) in [false, true].into_iter().zip(limits) {
        let mut tightest = exclusive;
        inclusive.into_iter().for_each(|(limit, place)| narrow(&mut tightest, limit, is_upper, place));
        if let Some((limit, place)) = tightest {
            let name = names[usize::from(is_upper)][usize::from(tightest == exclusive)];
            schema.push(name, placed(numeral(limit), place));
        }
    }
    let mut divisors = divisors.into_iter().map(|(divisor, place)| placed(numeral(divisor), place));
    if let Some(first) = divisors.next() {
        schema.push("multipleOf", first);
    }
    if divisors.len() > 0 {
        schema.push(
            "allOf",
            Json::array(divisors.map(|more| Json::object().with("multipleOf", more)).collect()),
        );
    }
    schema
}
