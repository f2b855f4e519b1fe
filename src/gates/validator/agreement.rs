//! Makes one list of a class's errors and the schema's violations.
//!
//! The class decides what is wrong. Where a violation says the same as one of its errors, the violation is kept,
//! since it has a hint, a place in the schema and a repair.

use hashbrown::{HashMap, HashSet};

use super::PlacedError;
use crate::gates::{Estimate, Ruling};
use crate::validate::{Problem, RawViolation};

/// The kinds of fault that both a JSON Schema and Pydantic's own checks can find.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fault<'e> {
    Missing(&'e [u8]),
    Extra,
    Type,
    Constraint,
}

/// What an error shows of whether its option of a union is the one that the model meant. Later ones show more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    #[default]
    None,
    /// The option got as far as a custom validator.
    CustomError,
    /// The violations, which follow the likeliest option, have this error too.
    Violation,
}

impl Estimate<'_> {
    /// Keeps the violations that the class agrees with, and those of its errors that no violation stands for.
    /// If the class gave no answer, nothing changes.
    pub fn reconcile(&mut self, violations: &mut Vec<RawViolation>) {
        let (Some(run), Ruling::Accepted | Ruling::Refused(_)) = (&mut self.run, &self.ruling) else {
            return;
        };
        let mut is_kept = which_to_list(&run.errors, violations).into_iter();
        run.errors.retain(|_| is_kept.next() == Some(true));
    }
}

/// Drops each violation that is none of the errors, and says for each error whether it still has to be listed.
fn which_to_list(errors: &[PlacedError], violations: &mut Vec<RawViolation>) -> Vec<bool> {
    let claims: HashSet<_> = errors.iter().filter_map(claim_of).collect();
    violations.retain(|violation| claims.contains(&claim_in(violation)));
    let shown: HashSet<_> = violations.iter().map(claim_in).collect();
    let evidence_of = |error| match claim_of(error) {
        Some(claim) if shown.contains(&claim) => Evidence::Violation,
        Some(_) => Evidence::None,
        None => Evidence::CustomError,
    };

    // For a union, Pydantic lists the errors of every option. Only the one that was meant is of use.
    let (mut of_options, mut of_unions) = (HashMap::new(), HashMap::new());
    for error in errors {
        let Some(option @ (union, _)) = &error.option else { continue };
        for best in [of_options.entry(option).or_default(), of_unions.entry(union).or_default()] {
            *best = evidence_of(error).max(*best);
        }
    }
    let is_meant = |option @ (union, _): &(u32, String)| of_options[option] == of_unions[union];
    let is_listed = |error| match evidence_of(error) {
        Evidence::Violation => false,
        Evidence::CustomError => true,
        Evidence::None => error.option.as_ref().is_none_or(is_meant),
    };
    errors.iter().map(is_listed).collect()
}

/// The value's index and its fault. Nothing for an error that no schema could show, such as a custom validator's.
fn claim_of<'e>(error: &'e PlacedError) -> Option<(u32, Fault<'e>)> {
    let fault = match (&error.missing, &*error.objection.code) {
        (Some(name), _) => Fault::Missing(name.as_bytes()),
        (_, "extra_forbidden" | "unexpected_keyword_argument") => Fault::Extra,
        (_, "int_parsing" | "float_parsing" | "bool_parsing" | "int_from_float" | "none_required") => {
            Fault::Type
        }
        (_, code) if code.ends_with("_type") => Fault::Type,
        (
            _,
            "greater_than"
            | "greater_than_equal"
            | "less_than"
            | "less_than_equal"
            | "multiple_of"
            | "too_short"
            | "too_long"
            | "string_too_short"
            | "string_too_long"
            | "string_pattern_mismatch"
            | "literal_error"
            | "enum",
        ) => Fault::Constraint,
        _ => return None,
    };
    Some((error.objection.value?.index(), fault))
}

fn claim_in<'a>(violation: &RawViolation<'_, 'a, '_>) -> (u32, Fault<'a>) {
    let fault = match violation.problem {
        Problem::Missing { name } => Fault::Missing(name),
        Problem::UnwantedMember { .. } => Fault::Extra,
        Problem::Type(_) => Fault::Type,
        _ => Fault::Constraint,
    };
    (violation.value.index(), fault)
}
