//! What lies past a cut, or was left out of a printout, is not known to be wrong.

use crate::read::answers::{Answer, Ending};
use crate::schema::Rule;
use crate::text::json::{Kind, Value};
use crate::validate::{Problem, RawViolation};

/// Takes off the list each violation that the missing part of the answer could have prevented.
pub fn excuse(violations: &mut Vec<RawViolation>, answer: &Answer, root: Value) {
    if answer.ending() == Ending::CutOff && answer.context.is_value {
        violations.retain(|violation| !may_be_past_the_cut(violation, root));
    }
    if answer.elision().is_some() {
        let elided = root.elided_values();
        let overlaps = |value: Value| {
            let next = elided.partition_point(|elided| elided.range().end <= value.range().start);
            elided.get(next).is_some_and(|elided| elided.range().start < value.range().end)
        };
        violations.retain(|violation| !overlaps(violation.value));
    }
}

/// Some providers close the brackets of arguments that were cut off. What the last values lack is then no fault.
fn may_be_past_the_cut(violation: &RawViolation, root: Value) -> bool {
    let lacks_something = matches!(
        violation.problem,
        Problem::Missing { .. }
            | Problem::MissingDependent { .. }
            | Problem::TooFewMatches { .. }
            | Problem::Breaks(Rule::Size { is_upper: false, .. })
    );
    let may_go_on = violation.value.is(Kind::String)
        && !matches!(violation.problem, Problem::Type(_) | Problem::UnwantedMember { .. });
    (lacks_something || may_go_on) && violation.value.is_last_in(root)
}
