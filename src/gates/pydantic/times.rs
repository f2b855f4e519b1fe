//! Dates, times and durations. Pydantic reads them with `speedate`, which takes far more than RFC 3339,
//! and numbers too. This file adds the order in which Pydantic tries things, and its error codes.

use speedate::{
    Date, DateTime, DateTimeConfig, Duration, MicrosecondsPrecisionOverflowBehavior, ParseError, Time,
    TimeConfig,
};
use strum::EnumMessage;

use super::Validated;
use crate::text::json::Value;

/// `speedate` has a year 0, and Python does not.
const YEAR_ZERO: &str = "year 0 is out of range";
const SECONDS_PER_DAY: f64 = 86_400.0;

/// Pydantic drops the digits after the microseconds, where `speedate` would refuse them.
const TIMES: TimeConfig = TimeConfig {
    microseconds_precision_overflow_behavior: MicrosecondsPrecisionOverflowBehavior::Truncate,
    unix_timestamp_offset: Some(0),
};

/// The two kinds of JSON value that can stand for a date, a time or a duration.
#[derive(Clone, Copy)]
enum Input<'v> {
    Text(&'v [u8]),
    Number(f64),
}

impl<'v> Input<'v> {
    /// Any other value, and a whole number beyond 64 bits, gets the error for a wrong type.
    fn of(value: Value<'v>, code: &'static str, wanted: &str) -> Validated<Self> {
        let number = value
            .number()
            .filter(|number| !number.is_written_whole() || number.text().parse::<i64>().is_ok());
        match (value.string(), number) {
            (Some(text), _) => Ok(Input::Text(text)),
            (_, Some(number)) => Ok(Input::Number(number.to_f64())),
            _ => Err((code, format!("Input should be {wanted}"))),
        }
    }

    fn to_datetime(self) -> Result<DateTime, ParseError> {
        let config = DateTimeConfig { time_config: TIMES, ..DateTimeConfig::default() };
        match self {
            Input::Text(text) => DateTime::parse_bytes_with_config(text, &config),
            Input::Number(timestamp) => DateTime::from_float_with_config(timestamp, &config),
        }
    }
}

fn refuse<T>(code: &'static str, wanted: &str, flaw: &str) -> Validated<T> {
    Err((code, format!("Input should be {wanted}, {flaw}")))
}

/// Pydantic's messages end with the doc comment of `speedate`'s error.
fn flaw(error: ParseError) -> &'static str {
    error.get_documentation().unwrap_or_default()
}

/// A date, or else a datetime at midnight.
pub fn date(value: Value) -> Validated {
    let input = Input::of(value, "date_type", "a valid date")?;
    let date = if let Input::Text(text) = input
        && let Ok(date) = Date::parse_bytes(text)
    {
        date
    } else {
        match input.to_datetime() {
            Ok(DateTime { date, time }) if time.total_seconds() == 0 && time.microsecond == 0 => date,
            Ok(_) => {
                let message = "Datetimes provided to dates should have zero time - e.g. be exact dates";
                return Err(("date_from_datetime_inexact", message.into()));
            }
            Err(error) => {
                return refuse("date_from_datetime_parsing", "a valid date or datetime", flaw(error));
            }
        }
    };
    if date.year == 0 {
        return refuse("date_parsing", "a valid date in the format YYYY-MM-DD", YEAR_ZERO);
    }
    Ok(())
}

/// What strict mode refuses besides: a number, a datetime for a date, and a date for a datetime.
pub fn strictly(value: Value, format: &str) -> Validated {
    let (code, wanted) = match format {
        "date" => ("date_type", "date"),
        "date-time" => ("datetime_type", "datetime"),
        "time" => ("time_type", "time"),
        _ => ("time_delta_type", "duration"),
    };
    let text = value.string().ok_or_else(|| (code, format!("Input should be a valid {wanted}")))?;
    match format {
        "date" if let Err(error) = Date::parse_bytes(text) => {
            refuse("date_parsing", "a valid date in the format YYYY-MM-DD", flaw(error))
        }
        "date-time" if let Err(error) = Input::Text(text).to_datetime() => {
            refuse("datetime_parsing", "a valid datetime", flaw(error))
        }
        _ => Ok(()),
    }
}

/// A datetime, or else a date. `must_have_zone` is for `AwareDatetime` and `NaiveDatetime`.
pub fn datetime(value: Value, must_have_zone: Option<bool>) -> Validated {
    let input = Input::of(value, "datetime_type", "a valid datetime")?;
    let datetime = input.to_datetime();
    let has_zone = datetime.as_ref().is_ok_and(|datetime| datetime.time.tz_offset.is_some());
    let date = match (datetime, input) {
        (Ok(datetime), _) => datetime.date,
        (Err(error), Input::Number(_)) => return refuse("datetime_parsing", "a valid datetime", flaw(error)),
        (Err(_), Input::Text(text)) => Date::parse_bytes(text)
            .or_else(|error| refuse("datetime_from_date_parsing", "a valid datetime or date", flaw(error)))?,
    };
    match (must_have_zone, has_zone) {
        (Some(true), false) => Err(("timezone_aware", "Input should have timezone info".into())),
        (Some(false), true) => Err(("timezone_naive", "Input should not have timezone info".into())),
        _ if date.year == 0 => refuse("datetime_parsing", "a valid datetime", YEAR_ZERO),
        _ => Ok(()),
    }
}

/// A number counts the seconds since midnight.
pub fn time(value: Value) -> Validated {
    let time = match Input::of(value, "time_type", "a valid time")? {
        Input::Text(text) => Time::parse_bytes_with_config(text, &TIMES).map_err(flaw),
        Input::Number(..0.0) => Err("time in seconds should be positive"),
        Input::Number(seconds) => Time::from_timestamp(seconds as u32, microseconds(seconds)).map_err(flaw),
    };
    time.map(drop).or_else(|flaw| refuse("time_parsing", "in a valid time format", flaw))
}

/// A number counts seconds.
pub fn timedelta(value: Value) -> Validated {
    let duration = match Input::of(value, "time_delta_type", "a valid duration")? {
        Input::Text(text) => Duration::parse_bytes_with_config(text, &TIMES),
        Input::Number(seconds) => {
            let (days, rest) = (seconds.abs() / SECONDS_PER_DAY, seconds.abs() % SECONDS_PER_DAY);
            Duration::new(seconds >= 0.0, days as u32, rest as u32, microseconds(rest))
        }
    };
    duration.map(drop).or_else(|error| refuse("time_delta_parsing", "a valid duration", flaw(error)))
}

fn microseconds(seconds: f64) -> u32 {
    (seconds.fract() * 1e6).round() as u32
}
