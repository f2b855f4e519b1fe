//! The table of checks, such as `.min(1)`, `z.minLength(1)` and `.email()`.

use super::build::Call;
use super::formats::{self, Options};
use super::types::{Check, Format, Scalar, Test};
use super::{LARGEST_SAFE_INTEGER, trim};
use crate::read::source::Reach;
use crate::read::source::javascript::Value;

/// What a check is added to, which decides what `min` and `max` mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Number,
    /// A string or an array.
    Sized,
    /// The check is made on its own, for `.check()`.
    Unknown,
    Other,
}

/// Nothing unless it is a check whose arguments are known.
pub fn named(call: Call, subject: Subject) -> Option<Check> {
    let (test, options) = match call.name {
        "refine" | "superRefine" | "check" => (Test::Unread(call.not_run(Reach::MayRefuse)), 1),
        "overwrite" => (Test::UnreadRewrite(call.not_run(Reach::MayRefuse)), 1),
        "normalize" | "slugify" => (Test::UnreadRewrite(call.gap(Reach::MayRefuse)), 1),
        _ => match subject {
            Subject::Number => on_number(call)?,
            Subject::Sized => on_length(call).or_else(|| on_string(call))?,
            Subject::Unknown => on_length(call).or_else(|| on_string(call)).or_else(|| on_number(call))?,
            Subject::Other => return None,
        },
    };
    // `when` is a function that decides whether the check runs.
    call.argument(options).get("when").is_none().then(|| with_options(test, call, options))
}

/// A function such as `z.email` or `z.int`, which is a scalar and its first check.
pub fn as_type(call: Call) -> Option<(Scalar, Check)> {
    let (of, test) = match number_format(call.name) {
        Some(test) => (Scalar::Number, test),
        None if matches!(call.name, "lowercase" | "uppercase") => return None,
        None => (Scalar::String, format(Call { name: call.name.trim_start_matches("iso."), ..call })?),
    };
    Some((of, with_options(test, call, 0)))
}

fn with_options(test: Test, call: Call, options: usize) -> Check {
    let aborts = call.argument(options).get("abort").and_then(Value::boolean) == Some(true);
    Check { test, message: call.message(options), aborts, place: call.place() }
}

/// Each of these gives the test, and the index of the argument that has its options.
fn on_number(call: Call) -> Option<(Test, usize)> {
    let given = || call.argument(0).number().filter(|number| !number.is_nan());
    let bound = |limit, is_upper, is_exclusive| Test::Bound { limit, is_upper, is_exclusive };
    Some(match call.name {
        "min" | "gte" => (bound(given()?, false, false), 1),
        "max" | "lte" => (bound(given()?, true, false), 1),
        "gt" => (bound(given()?, false, true), 1),
        "lt" => (bound(given()?, true, true), 1),
        "nonnegative" => (bound(0.0, false, false), 0),
        "nonpositive" => (bound(0.0, true, false), 0),
        "positive" => (bound(0.0, false, true), 0),
        "negative" => (bound(0.0, true, true), 0),
        "multipleOf" | "step" => (Test::MultipleOf(given().filter(|step| step.is_normal())?), 1),
        "int" | "safe" => (number_format("int")?, 0),
        _ => return None,
    })
}

fn number_format(name: &str) -> Option<Test> {
    let (least, most) = match name {
        "int" => (-LARGEST_SAFE_INTEGER, LARGEST_SAFE_INTEGER),
        "int32" => (i32::MIN.into(), i32::MAX.into()),
        "uint32" => (0.0, u32::MAX.into()),
        "float32" => (f32::MIN.into(), f32::MAX.into()),
        "float64" => (f64::MIN, f64::MAX),
        _ => return None,
    };
    Some(Test::NumberFormat { least, most, is_integer: name.contains("int") })
}

fn on_length(call: Call) -> Option<(Test, usize)> {
    let is_count = |number: &f64| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number);
    let given = || call.argument(0).number().filter(is_count).map(|count| count as usize);
    Some(match call.name {
        "min" | "minLength" => (Test::Length { least: Some(given()?), most: None }, 1),
        "max" | "maxLength" => (Test::Length { least: None, most: Some(given()?) }, 1),
        "length" => (Test::Length { least: Some(given()?), most: given() }, 1),
        "nonempty" => (Test::Length { least: Some(1), most: None }, 0),
        _ => return None,
    })
}

fn on_string(call: Call) -> Option<(Test, usize)> {
    let first = call.argument(0);
    let test = |format: Format| Test::Format(Box::new(format));
    Some(match call.name {
        "regex" => (test(formats::matching(&first.regex()?)), 1),
        "startsWith" | "endsWith" | "includes" if call.argument(1).get("position").is_none() => {
            (test(formats::containing(call.name, first.text()?)), 1)
        }
        "trim" => (Test::Rewrite(|text| trim(text).into()), 0),
        "toLowerCase" => (Test::Rewrite(str::to_lowercase), 0),
        "toUpperCase" => (Test::Rewrite(str::to_uppercase), 0),
        _ => (format(call)?, 0),
    })
}

fn format(call: Call) -> Option<Test> {
    let mut options = Options::new(call.argument(0));
    let format = formats::named(call.name, &mut options)?;
    options.are_all_read().then(|| Test::Format(Box::new(format)))
}
