//! The checks that have no subschemas.

use super::{COMPARED_BYTES_PER_STEP, ErrorMode, Interpreter, MATCH_WORK_PER_STEP, Passed, STEPS_PER_MATCH};
use crate::ajv::NoVerdict;
use crate::ajv::javascript::{self, DeepEqual, double};
use crate::ajv::program::{Assertion, Check, Section};
use crate::ajv::sentence::Reason;
use crate::schema::{Forecast, Keyword, Pattern, Unmatchable};
use crate::text::json::{Equality, Value, wtf8};

impl Section<'_> {
    /// Whether the value passes for sure, as most scalars show without a run. If not, the run finds the error.
    #[inline(always)]
    pub(super) fn passes_at_once(&self, value: Value) -> bool {
        self.passes_unchecked(value) || self.is_simple && self.passes_simple_checks(value)
    }

    #[inline(never)]
    fn passes_simple_checks(&self, value: Value) -> bool {
        // A longer value costs steps.
        if value.range().len() >= COMPARED_BYTES_PER_STEP || !self.early_types.admits(value, |_| false) {
            return false;
        }
        let kind = value.kind();
        self.instructions.iter().all(|instruction| match &instruction.check {
            check if instruction.group.is_some_and(|group| group != kind) => {
                !matches!(check, Check::DeferredType)
            }
            Check::Assert(Assertion::Limit(keyword, limit)) => is_within(*keyword, *limit, value),
            Check::Assert(Assertion::Enum(allowed)) => allowed.contains(value),
            Check::Assert(Assertion::Const(wanted)) => DeepEqual::equal(*wanted, value),
            check => matches!(check, Check::DeferredType),
        })
    }
}

impl<'a: 'v, 'v> Interpreter<'_, 'a, 'v> {
    #[inline(never)]
    pub(super) fn assert(&mut self, assertion: &Assertion<'a>, value: Value<'v>, mode: ErrorMode) -> Passed {
        let is_real = self.phantom.is_none();
        let is_quick = value.is_container() && matches!(assertion, Assertion::Limit(..));
        self.spend(if is_quick { 0 } else { value.range().len() / COMPARED_BYTES_PER_STEP })?;
        let reason = match assertion {
            Assertion::False => Reason::False,
            Assertion::Const(wanted) if !(is_real && DeepEqual::equal(*wanted, value)) => {
                Reason::Plain(Keyword::Const)
            }
            Assertion::Enum(allowed) if !(is_real && allowed.contains(value)) => Reason::Plain(Keyword::Enum),
            Assertion::Limit(keyword, limit) if !is_within(*keyword, *limit, value) => {
                Reason::Limit(*keyword, *limit)
            }
            Assertion::Pattern(pattern) if !self.matches(pattern, value)? => Reason::Pattern(pattern.written),
            Assertion::Format(name, test)
                if !test.admits(value).map_err(|reason| self.give_up(reason))? =>
            {
                Reason::Format(*name)
            }
            _ => return Ok(true),
        };
        self.fail(reason, value, mode)
    }

    #[inline(never)]
    pub(super) fn matches(&mut self, pattern: &Pattern, string: Value) -> Passed {
        self.spend(STEPS_PER_MATCH + string.range().len() / MATCH_WORK_PER_STEP)?;
        match pattern.forecast(string) {
            Forecast::Answers(work) => self.spend(work / MATCH_WORK_PER_STEP)?,
            Forecast::Hangs => return Err(self.give_up(NoVerdict::Hangs(pattern.written.id()))),
            Forecast::MayOverflow => return Err(self.give_up(NoVerdict::PatternOverflow)),
        }
        pattern.matches_within(string, &mut self.pattern_budget).map_err(|cause| {
            self.give_up(match cause {
                Unmatchable::TooLarge => NoVerdict::NearOverflow,
                Unmatchable::EmptyRounds => {
                    NoVerdict::Unmodelled("a pattern that repeats an empty match so often")
                }
                Unmatchable::Steps => NoVerdict::Steps,
                Unmatchable::LoneSurrogate => NoVerdict::Unmodelled("a lone surrogate under this pattern"),
            })
        })
    }
}

#[inline]
fn is_within(keyword: Keyword, limit: f64, value: Value) -> bool {
    let length_against =
        |limit: f64| wtf8::compare_length(value.string().unwrap_or_default(), limit as usize);
    match keyword {
        Keyword::Maximum => double(value) <= limit,
        Keyword::Minimum => double(value) >= limit,
        Keyword::ExclusiveMaximum => double(value) < limit,
        Keyword::ExclusiveMinimum => double(value) > limit,
        Keyword::MultipleOf => javascript::is_multiple(double(value), limit),
        Keyword::MaxLength => limit >= 0.0 && length_against(limit).is_le(),
        Keyword::MinLength => length_against(limit.ceil()).is_ge(),
        Keyword::MaxItems | Keyword::Items | Keyword::AdditionalItems | Keyword::MaxProperties => {
            value.len() as f64 <= limit
        }
        _ => value.len() as f64 >= limit,
    }
}
