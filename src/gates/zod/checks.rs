//! A type's checks, in the order in which the code adds them.

use super::input::{Held, Input, Output};
use super::issues::{self, EqualLimits};
use super::{Reader, doubt, leniency};
use crate::gates::parse::{LibraryError, Parse};
use crate::gates::url::Url;
use crate::gates::{Doubt, Leniency};
use crate::read::source::zod::types::{Check, Format, Judge, Literal, Regex, Test, Type};
use crate::read::source::zod::{HTTP_PROTOCOL, trim};
use crate::text::json::Kind;

impl Reader<'_, '_> {
    #[inline(never)]
    pub(super) fn run_checks<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        mut input: Input<'v, '_>,
    ) -> Output {
        let (mut literal, mut is_rewritten) = (input.literal(), false);
        for check in &own.checks {
            parse.enter(input.at)?;
            parse.leave();
            let error = match (&check.test, &literal) {
                (Test::Unread(gap), _) => {
                    self.reach(parse, gap);
                    None
                }
                (Test::UnreadRewrite(gap), _) => return Ok(self.reach(parse, gap)),
                (Test::Rewrite(rewrite), Some(Literal::Text(text))) => {
                    let rewritten = rewrite(text);
                    if rewritten != *text {
                        (literal, is_rewritten) = (Some(Literal::Text(rewritten)), true);
                        input.held = literal.clone().map_or(Held::Unknown, Held::Made);
                    }
                    None
                }
                (Test::Format(format), Some(Literal::Text(text))) => {
                    let fits = self.has_format(parse, format, text, &input);
                    if fits {
                        leniency::of_format(parse, own, format, input.at);
                    }
                    (!fits)
                        .then(|| issues::failed_check(input.at, "invalid_format", format.complaint.clone()))
                }
                (Test::Length { .. }, Some(Literal::Text(text))) => {
                    length(check, &input, Kind::String, text.chars().count())
                }
                (Test::Length { .. }, _) if let Some(array) = input.given(Kind::Array) => {
                    length(check, &input, Kind::Array, array.len())
                }
                (&Test::Bound { limit, is_upper, is_exclusive }, &Some(Literal::Number(number))) => {
                    issues::check_bound(input.at, number, limit, is_upper, is_exclusive)
                }
                (&Test::MultipleOf(divisor), &Some(Literal::Number(number))) => {
                    issues::check_multiple(input.at, number, divisor)
                }
                (&Test::NumberFormat { least, most, is_integer }, &Some(Literal::Number(number))) => {
                    let bound =
                        |limit, is_upper| issues::check_bound(input.at, number, limit, is_upper, false);
                    let integer = issues::check_integer(input.at, number)
                        .or_else(|| issues::check_safe_range(input.at, number));
                    integer
                        .filter(|_| is_integer)
                        .or_else(|| bound(least, false))
                        .or_else(|| bound(most, true))
                }
                (Test::Whole, &Some(Literal::Number(number))) => issues::check_integer(input.at, number),
                _ => return Ok(doubt(parse, "a check on a value of another type")),
            };
            error.map_or(Ok(()), |error| parse.raise(in_own_words(error, check, own, &input)))?;
        }
        if let (true, None, Some(literal)) = (is_rewritten, input.missing, literal) {
            parse.tolerate(input.at, Leniency::Converts(literal.to_json().to_json()));
        }
        Ok(input.held)
    }

    fn has_format(&self, parse: &mut Parse, format: &Format, text: &str, input: &Input) -> bool {
        match &format.judge {
            Judge::Pattern => {
                format.pattern.as_ref().is_none_or(|pattern| self.matches(parse, pattern, text, input))
            }
            Judge::Url { protocol, hostname } => {
                is_url(parse, trim(text), protocol.as_ref(), hostname.as_ref())
            }
            Judge::Function(fits) => fits(text),
            Judge::PatternInSchema(source) if let Some(pattern) = self.patterns.with_source(source) => {
                parse.matches(&pattern, input.at)
            }
            Judge::PatternInSchema(_) | Judge::Unknown => {
                parse.take_on_trust(Doubt::Format(format.keyword.clone().unwrap_or("pattern".into())));
                true
            }
            Judge::Jwt => {
                parse.take_on_trust(Doubt::Format("jwt".into()));
                text.split('.').count() == 3
            }
        }
    }

    /// The printed schema usually has the same pattern, with an engine that never backtracks. That is used where it can be.
    pub(super) fn matches(&self, parse: &mut Parse, regex: &Regex, text: &str, input: &Input) -> bool {
        if let Some(string) = input.given(Kind::String).filter(|_| regex.acts_as_pattern_on(text))
            && let Some(pattern) = self.patterns.with_source(&regex.source)
            && pattern.fault.is_none()
        {
            return parse.matches(&pattern, string);
        }
        test(parse, regex, text)
    }
}

fn test(parse: &mut Parse, regex: &Regex, text: &str) -> bool {
    regex.test(text, &mut parse.pattern_steps).unwrap_or_else(|| {
        doubt(parse, "a regular expression that Misfit cannot run on this string");
        true
    })
}

pub(super) fn length<'v>(
    check: &Check,
    input: &Input<'v, '_>,
    of: Kind,
    size: usize,
) -> Option<LibraryError<'v>> {
    let Test::Length { least, most } = check.test else { return None };
    let equal_limits = if least == most { EqualLimits::Exact } else { EqualLimits::Bounds };
    issues::check_size(input.at, of, size, (least.unwrap_or(0), most.unwrap_or(usize::MAX)), equal_limits)
}

/// The check's own message comes first, and then its type's.
pub(super) fn in_own_words<'v>(
    error: LibraryError<'v>,
    check: &Check,
    own: &Type,
    input: &Input<'v, '_>,
) -> LibraryError<'v> {
    let issue = input.issue(own, error.code, error.message);
    let message = check.message.clone().map_or(issue.message, Into::into);
    LibraryError { message, is_fatal: error.is_fatal || check.aborts, ..issue }
}

fn is_url(parse: &mut Parse, text: &str, protocol: Option<&Regex>, hostname: Option<&Regex>) -> bool {
    let Ok(url) = Url::parse(text) else { return false };
    let after_scheme = text.split_once(':').map_or("", |(_, rest)| rest);
    let is_http_only = protocol.is_some_and(|protocol| protocol.source == HTTP_PROTOCOL);
    if is_http_only && !after_scheme.starts_with("//")
        || protocol.is_some_and(|protocol| !test(parse, protocol, &url.scheme))
    {
        return false;
    }
    match (hostname, url.plain_host()) {
        _ if url.has_doubtful_host() => doubt(parse, "an international host name"),
        (Some(hostname), Some(host)) => return test(parse, hostname, host),
        (Some(_), None) => doubt(parse, "a host name that has to be normalised first"),
        (None, _) => return true,
    };
    true
}
