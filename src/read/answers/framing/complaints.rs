//! The errors that Pydantic, Zod and Ajv report, each with the path of the value that it is about.

use crate::read::keys::{any_field, field, text_field};
use crate::read::prose::values_in;
use crate::text::json::{self, Kind, Value};

/// A few are enough to show where to look.
const MOST_COMPLAINTS: usize = 10;
/// The keys of the code, the path and the message of one error from Pydantic, Zod or Ajv.
const ERROR_KEYS: [[&str; 3]; 3] =
    [["type", "loc", "msg"], ["code", "path", "message"], ["keyword", "instance_path", "schema_path"]];

/// One error of the validator in the user's code.
#[derive(Clone)]
pub struct Complaint {
    /// Keys and indices. Pydantic also puts the name of a union's branch here.
    pub path: Vec<String>,
    /// Such as `greater_than_equal` or `too_small`.
    pub code: String,
    pub message: String,
    /// Whether the validator says that it was given a string.
    pub is_about_string: bool,
}

/// Whether this is a validator's list of errors, or an object around one.
pub fn is_error_list(value: Value) -> bool {
    let list = list_in(value);
    list.is(Kind::Array) && list.len() > 0 && list.items().all(|item| keys_of(item).is_some())
}

fn list_in(value: Value<'_>) -> Value<'_> {
    any_field(value, &["detail", "issues", "errors"]).unwrap_or(value)
}

fn keys_of(error: Value) -> Option<[&'static str; 3]> {
    ERROR_KEYS.into_iter().find(|keys| keys.iter().all(|key| field(error, key).is_some()))
}

pub fn in_list(value: Value) -> Vec<Complaint> {
    list_in(value).items().take(MOST_COMPLAINTS).filter_map(of_error).collect()
}

fn of_error(error: Value) -> Option<Complaint> {
    let [code, path, _] = keys_of(error)?;
    let path = field(error, path)?;
    let step = |step: Value| step.unquoted().to_string();
    let message = any_field(error, &["msg", "message"]).and_then(Value::as_str).unwrap_or_default();
    Some(Complaint {
        path: match path.as_str() {
            Some(pointer) => pointer.split('/').skip(1).map(|name| json::pointer_name(name).into()).collect(),
            None => path.items().map(step).collect(),
        },
        code: text_field(error, code)?.into(),
        message: message.into(),
        is_about_string: message.ends_with("received string")
            || field(error, "input").is_some_and(|input| input.is(Kind::String)),
    })
}

/// Those of the last error in a printed exception, since the earlier ones are about earlier attempts.
pub fn in_text(text: &str) -> Vec<Complaint> {
    let Some(heading) = text.rfind(" validation error") else {
        let lists = values_in(text)
            .filter_map(|reading| reading.value().filter(|&list| is_error_list(list)).map(in_list));
        return lists.last().unwrap_or_default();
    };
    let lines = || text[heading..].lines();
    lines()
        .zip(lines().skip(1))
        .filter_map(|(above, line)| of_lines(above, line))
        .take(MOST_COMPLAINTS)
        .collect()
}

/// Pydantic prints `lines.0.qty`, and under it `  Field required [type=missing, …]`. An error at the root has no path.
fn of_lines(above: &str, line: &str) -> Option<Complaint> {
    let (message, details) = line.split_once(" [type=")?;
    let has_path = !above.starts_with(' ');
    Some(Complaint {
        path: above.split('.').filter(|_| has_path).map(|step| step.trim_matches('`').into()).collect(),
        code: details.split([',', ']']).next()?.into(),
        message: message.trim().into(),
        is_about_string: details.contains("input_type=str]"),
    })
}
