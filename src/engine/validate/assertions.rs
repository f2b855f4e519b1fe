//! The rules that have no subschemas.

use std::cmp::Ordering;

use super::walk::{BYTES_PER_STEP, Flow, Walk};
use super::{Halt, Problem};
use crate::limits::Limit;
use crate::schema::{Keyword, NodeId, Pattern, Rule, Unmatchable};
use crate::text::json::{Kind, Value, wtf8};

/// Counting characters is quicker than other scans.
const COUNTED_BYTES_PER_STEP: usize = 16;
/// What it costs to start a pattern's engine.
const STEPS_PER_MATCH: usize = 4;

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    /// Whether the value satisfies the rule. One that is about another kind of value always holds.
    #[inline(never)]
    pub(super) fn holds(&mut self, rule: &Rule<'a>, value: Value<'v>) -> Flow<bool> {
        Ok(match (rule, value.kind()) {
            (Rule::Never, _) => false,
            (Rule::Const(_) | Rule::Enum(..), _) => {
                self.spend(if value.is_container() { value.range().len() / BYTES_PER_STEP } else { 0 })?;
                rule.lists(value)
            }
            (&Rule::Bound { limit, double, is_upper, is_exclusive, .. }, Kind::Number) => {
                let order = value.number().map_or(Ordering::Equal, |number| number.compare(limit, double));
                if order.is_eq() { !is_exclusive } else { order.is_lt() == is_upper }
            }
            (Rule::MultipleOf(_, divisor), Kind::Number) => {
                self.spend(value.range().len() + divisor.significant_digits())?;
                value.number().is_some_and(|number| number.to_decimal().is_multiple_of(divisor))
            }
            (&Rule::Size { of, limit, is_upper, .. }, kind) if kind == of => {
                let string = value.string();
                self.spend(string.map_or(0, |string| string.len().min(limit) / COUNTED_BYTES_PER_STEP))?;
                let order = match string {
                    Some(string) => wtf8::compare_length(string, limit),
                    None => value.len().cmp(&limit),
                };
                if is_upper { order.is_le() } else { order.is_ge() }
            }
            (Rule::Pattern(pattern), Kind::String) => self.matches(pattern, value)?,
            (Rule::Format(format), Kind::String) => {
                self.spend(value.range().len() / BYTES_PER_STEP)?;
                value.as_str().is_some_and(|text| format.admits(text))
            }
            (Rule::FormatAnnotation(format), Kind::String) => {
                self.spend(value.range().len() / BYTES_PER_STEP)?;
                let fits = value.as_str().is_some_and(|text| format.admits(text));
                self.found.has_format_mismatch |= !fits;
                fits || !self.asserts_every_format
            }
            _ => true,
        })
    }

    #[inline(never)]
    pub(super) fn breaks(&mut self, id: NodeId, rule: &'s Rule<'a>, value: Value<'v>) -> Flow {
        let keyword = match rule {
            Rule::Bound { keyword, .. } | Rule::Size { keyword, .. } => Some(*keyword),
            Rule::Const(_) => Some(Keyword::Const),
            Rule::Enum(..) => Some(Keyword::Enum),
            Rule::MultipleOf(..) => Some(Keyword::MultipleOf),
            Rule::Pattern(_) => Some(Keyword::Pattern),
            Rule::Format(_) | Rule::FormatAnnotation(_) => Some(Keyword::Format),
            Rule::Not(_) => Some(Keyword::Not),
            _ => None,
        };
        self.report(id, keyword, value, || match rule {
            Rule::Const(_) | Rule::Enum(..) => Problem::NotListed(vec![rule]),
            _ => Problem::Breaks(rule),
        })
    }

    #[inline(never)]
    pub(super) fn matches(&mut self, pattern: &Pattern, string: Value<'v>) -> Flow<bool> {
        self.spend(STEPS_PER_MATCH + string.range().len() / BYTES_PER_STEP)?;
        pattern.matches_within(string, &mut self.pattern_steps).map_err(|cause| {
            self.halt(match cause {
                Unmatchable::TooLarge => Halt::Limit(Limit::PatternSize),
                Unmatchable::EmptyRounds => Halt::Limit(Limit::EmptyRounds),
                Unmatchable::Steps => Halt::Limit(Limit::Steps),
                Unmatchable::LoneSurrogate => Halt::Unmatchable(string),
            })
        })
    }
}
