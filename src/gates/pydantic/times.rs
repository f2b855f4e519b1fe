//! Dates, times and durations. Pydantic takes far more than RFC 3339, and numbers too.

use super::Validated;
use crate::gates::parse::LibraryError;
use crate::schema::format::is_date;
use crate::text::json::Value;

/// What is wrong, in the words that end Pydantic's sentence.
type Flaw = &'static str;

const TOO_SHORT: Flaw = "input is too short";
const EXTRA: Flaw = "unexpected extra characters at the end of the input";
const YEAR_ZERO: Flaw = "year 0 is out of range";
const HOUR: f64 = 3_600.0;
const DAY: f64 = 86_400.0;
const DATE_LENGTH: usize = "YYYY-MM-DD".len();
const SHORTEST_TIME: usize = "HH:MM".len();
/// Python keeps microseconds.
const FRACTION_DIGITS: usize = 6;

/// All that matters of a date and time.
struct Moment {
    is_midnight: bool,
    is_in_year_zero: bool,
}

fn refuse<'v>(value: Value<'v>, code: &'static str, wanted: &str, flaw: Flaw) -> Validated<'v> {
    let comma = if flaw.is_empty() { "" } else { ", " };
    Err(LibraryError::new(value, code, format!("Input should be {wanted}{comma}{flaw}")))
}

/// A whole number beyond 64 bits is of the wrong type.
fn number_of(value: Value) -> Option<f64> {
    let number = value.number()?;
    let is_too_large = number.is_written_whole() && number.text().parse::<i64>().is_err();
    if is_too_large { None } else { Some(number.to_f64()) }
}

pub fn date(value: Value<'_>) -> Validated<'_> {
    let moment = match (value.as_str(), number_of(value)) {
        (Some(text), _) => moment_in(text),
        (_, Some(number)) => timestamp(number),
        _ => return refuse(value, "date_type", "a valid date", ""),
    };
    match moment {
        Err(flaw) => refuse(value, "date_from_datetime_parsing", "a valid date or datetime", flaw),
        Ok(Moment { is_midnight: false, .. }) => {
            let message = "Datetimes provided to dates should have zero time - e.g. be exact dates";
            Err(LibraryError::new(value, "date_from_datetime_inexact", message))
        }
        Ok(Moment { is_in_year_zero: true, .. }) => {
            refuse(value, "date_parsing", "a valid date in the format YYYY-MM-DD", YEAR_ZERO)
        }
        Ok(_) => Ok(()),
    }
}

pub fn datetime(value: Value<'_>) -> Validated<'_> {
    let moment = match (value.as_str(), number_of(value)) {
        (Some(text), _) => match moment_in(text) {
            // It is tried again as a date, and that error is the one given.
            Err(flaw) => {
                let flaw = if after_date(text).is_ok() { EXTRA } else { flaw };
                return refuse(value, "datetime_from_date_parsing", "a valid datetime or date", flaw);
            }
            moment => moment,
        },
        (_, Some(number)) => timestamp(number),
        _ => return refuse(value, "datetime_type", "a valid datetime", ""),
    };
    let flaw = match moment {
        Ok(Moment { is_in_year_zero: false, .. }) => return Ok(()),
        Ok(_) => YEAR_ZERO,
        Err(flaw) => flaw,
    };
    refuse(value, "datetime_parsing", "a valid datetime", flaw)
}

pub fn time(value: Value<'_>) -> Validated<'_> {
    let read = match (value.as_str(), number_of(value)) {
        (Some(text), _) => clock(text).and_then(|(_, zone)| check_zone(zone)),
        (_, Some(..0.0)) => Err("time in seconds should be positive"),
        (_, Some(DAY..)) => Err("numeric times may not exceed 86,399 seconds"),
        (_, Some(_)) => Ok(()),
        _ => return refuse(value, "time_type", "a valid time", ""),
    };
    read.or_else(|flaw| refuse(value, "time_parsing", "in a valid time format", flaw))
}

pub fn timedelta(value: Value<'_>) -> Validated<'_> {
    const MOST_DAYS: f64 = 999_999_999.0;
    let seconds = match (value.as_str(), number_of(value)) {
        (Some(text), _) => duration_in(text.strip_prefix(['+', '-']).unwrap_or(text)),
        (_, Some(seconds)) => Ok(seconds.abs()),
        _ => return refuse(value, "time_delta_type", "a valid duration", ""),
    };
    let flaw = match seconds {
        Ok(seconds) if (seconds / DAY).floor() <= MOST_DAYS => return Ok(()),
        Ok(_) => "durations may not exceed 999,999,999 days",
        Err(flaw) => flaw,
    };
    refuse(value, "time_delta_parsing", "a valid duration", flaw)
}

/// Seconds since 1970, or milliseconds if the number is large.
fn timestamp(number: f64) -> Result<Moment, Flaw> {
    const MOST_SECONDS: f64 = 2e10;
    const YEAR_0: f64 = -62_167_219_200.0;
    const YEAR_1: f64 = -62_135_596_800.0;
    const YEAR_10_000: f64 = 253_402_300_800.0;
    let seconds = if number.abs() > MOST_SECONDS { number / 1000.0 } else { number };
    match seconds {
        ..YEAR_0 => Err("dates before 0000 are not supported as unix timestamps"),
        YEAR_10_000.. => Err("dates after 9999 are not supported as unix timestamps"),
        _ => Ok(Moment { is_midnight: (seconds / DAY).fract() == 0.0, is_in_year_zero: seconds < YEAR_1 }),
    }
}

fn moment_in(text: &str) -> Result<Moment, Flaw> {
    let is_plain_number = text.chars().all(|c| c.is_ascii_digit() || "+-.".contains(c));
    if is_plain_number && let Ok(number) = text.parse() {
        return timestamp(number);
    }
    let is_in_year_zero = text.starts_with("0000");
    let rest = after_date(text)?;
    if rest.is_empty() {
        return Ok(Moment { is_midnight: true, is_in_year_zero });
    }
    let time = rest.strip_prefix(['T', 't', '_', ' ']);
    let (is_midnight, zone) =
        clock(time.ok_or("invalid datetime separator, expected `T`, `t`, `_` or space")?)?;
    check_zone(zone)?;
    Ok(Moment { is_midnight, is_in_year_zero })
}

/// So many digits at the start of the text, and what follows them.
fn digits(text: &str, count: usize, flaw: Flaw) -> Result<(u32, &str), Flaw> {
    match text.split_at_checked(count) {
        Some((digits, rest)) if !digits.starts_with('+') => Ok((digits.parse().or(Err(flaw))?, rest)),
        _ => Err(flaw),
    }
}

/// What follows `YYYY-MM-DD`.
fn after_date(text: &str) -> Result<&str, Flaw> {
    const SEPARATOR: Flaw = "invalid date separator, expected `-`";
    if text.len() < DATE_LENGTH {
        return Err(TOO_SHORT);
    }
    let (_, rest) = digits(text, 4, "invalid character in year")?;
    let (month, rest) = digits(rest.strip_prefix('-').ok_or(SEPARATOR)?, 2, "invalid character in month")?;
    let (_, rest) = digits(rest.strip_prefix('-').ok_or(SEPARATOR)?, 2, "invalid character in day")?;
    match month {
        1..=12 if is_date(&text[..DATE_LENGTH]) => Ok(rest),
        1..=12 => Err("day value is outside expected range"),
        _ => Err("month value is outside expected range of 1-12"),
    }
}

/// Whether `HH:MM[:SS[.ffffff]]` is midnight, and what follows it.
fn clock(text: &str) -> Result<(bool, &str), Flaw> {
    if text.len() < SHORTEST_TIME {
        return Err(TOO_SHORT);
    }
    let (hour, rest) = digits(text, 2, "invalid character in hour")?;
    let rest = rest.strip_prefix(':').ok_or("invalid time separator, expected `:`")?;
    if hour > 23 {
        digits(rest, 2, "invalid character in minute")?;
        return Err("hour value is outside expected range of 0-23");
    }
    let (is_on_the_hour, rest) = minutes_and_seconds(rest)?;
    Ok((hour == 0 && is_on_the_hour, rest))
}

/// Whether `MM[:SS[.ffffff]]` is zero, and what follows it.
fn minutes_and_seconds(text: &str) -> Result<(bool, &str), Flaw> {
    let (minute, rest) = digits(text, 2, "invalid character in minute")?;
    if minute > 59 {
        return Err("minute value is outside expected range of 0-59");
    }
    let Some(rest) = rest.strip_prefix(':') else { return Ok((minute == 0, rest)) };
    let (second, rest) = digits(rest, 2, "invalid character in second")?;
    if second > 59 {
        return Err("second value is outside expected range of 0-59");
    }
    let Some(rest) = rest.strip_prefix(['.', ',']) else { return Ok((minute + second == 0, rest)) };
    let (fraction, rest) = split_digits(rest);
    if fraction.is_empty() {
        return Err("second fraction digits missing after `.`");
    }
    Ok((minute + second == 0 && fraction.bytes().take(FRACTION_DIGITS).all(|digit| digit == b'0'), rest))
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn check_zone(text: &str) -> Result<(), Flaw> {
    let rest = match text.strip_prefix(['+', '-', '−']) {
        None if text.is_empty() => text,
        None => text.strip_prefix(['Z', 'z']).ok_or("invalid timezone sign")?,
        Some(offset) => {
            let (hours, rest) = digits(offset, 2, "invalid timezone hour")?;
            let (minutes, rest) =
                digits(rest.strip_prefix(':').unwrap_or(rest), 2, "invalid timezone minute")?;
            if minutes > 59 {
                return Err("timezone minute value is outside expected range of 0-59");
            }
            if hours > 23 {
                return Err("timezone offset must be less than 24 hours");
            }
            rest
        }
    };
    if rest.is_empty() { Ok(()) } else { Err(EXTRA) }
}

const NO_DIGIT: Flaw = "invalid digit in duration";

/// The seconds, to the hour, of `P1DT2H`, `26:00:00` or `1 day, 2:00:00`.
fn duration_in(text: &str) -> Result<f64, Flaw> {
    if text.is_empty() {
        return Err(TOO_SHORT);
    }
    if let Some(quantities) = text.strip_prefix('P') {
        return iso_duration(quantities);
    }
    if text.len() >= SHORTEST_TIME && !text.contains(['d', 'D']) {
        return Ok(hours_in(text)? * HOUR);
    }
    let (days, rest) = split_digits(text);
    let days: f64 = days.parse().or(Err(NO_DIGIT))?;
    let rest = rest.strip_prefix(' ').unwrap_or(rest).to_ascii_lowercase();
    let unit = if rest.starts_with("da") { ["days", "day"].as_slice() } else { &["d"] };
    let rest = unit.iter().find_map(|unit| rest.strip_prefix(unit));
    let rest = rest.ok_or("\"day\" identifier in duration not correctly formatted")?;
    let rest = rest.strip_prefix(',').unwrap_or(rest);
    match rest.strip_prefix(' ').unwrap_or(rest) {
        "" => Ok(days * DAY),
        time if time.len() < SHORTEST_TIME => Err(TOO_SHORT),
        time if hours_in(time)? > 23.0 => Err("durations may not exceed 999,999,999 hours"),
        _ => Ok(days * DAY),
    }
}

/// The hours of `H:MM[:SS]`, of which there may be any number.
fn hours_in(text: &str) -> Result<f64, Flaw> {
    let (hours, rest) = split_digits(text);
    let (_, rest) = minutes_and_seconds(rest.strip_prefix(':').ok_or("invalid character in hour")?)?;
    if rest.is_empty() { Ok(hours.parse().unwrap_or(0.0)) } else { Err(EXTRA) }
}

/// Units may come in any order, and the last quantity may have a fraction.
fn iso_duration(mut text: &str) -> Result<f64, Flaw> {
    let (mut seconds, mut is_in_time, mut had_fraction) = (None, false, false);
    while !text.is_empty() {
        if let Some(rest) = text.strip_prefix('T') {
            if is_in_time {
                return Err("`t` character repeated in duration");
            }
            (text, is_in_time) = (rest, true);
            continue;
        }
        let (whole, mut rest) = split_digits(text);
        let quantity: f64 = whole.parse().or(Err(NO_DIGIT))?;
        if quantity > u32::MAX.into() {
            return Err("a numeric value in the duration is too large");
        }
        if had_fraction {
            return Err("quantity fraction invalid in duration");
        }
        if let Some(fraction) = rest.strip_prefix(['.', ',']) {
            (had_fraction, rest) = (true, split_digits(fraction).1);
        }
        let unit = match (is_in_time, rest.bytes().next()) {
            (false, Some(b'Y')) => 365.0 * DAY,
            (false, Some(b'M')) => 30.0 * DAY,
            (false, Some(b'W')) => 7.0 * DAY,
            (false, Some(b'D')) => DAY,
            (true, Some(b'H')) => HOUR,
            (true, Some(b'M')) => 60.0,
            (true, Some(b'S')) => 1.0,
            (false, _) => return Err("quantity invalid in date part of duration"),
            (true, _) => return Err("quantity invalid in time part of duration"),
        };
        seconds = Some(seconds.unwrap_or(0.0) + quantity * unit);
        text = &rest[1..];
    }
    seconds.ok_or(TOO_SHORT)
}
