//! Values and types as Pydantic names them in its errors.

use crate::gates::form::{Declared, Form, format_of, keys_of};
use crate::gates::{LISTED_VALUES, listed_values};
use crate::schema::{Compiled, Node, NodeId, Pattern, Rule};
use crate::text::json::{Kind, Number, Value};

/// Python's `repr`, for the values that can be listed.
pub fn repr(value: Value) -> String {
    match value.kind() {
        Kind::Null => "None".into(),
        Kind::Boolean if value.boolean() == Some(true) => "True".into(),
        Kind::Boolean => "False".into(),
        Kind::String => match value.to_text() {
            text if text.contains('\'') => value.to_json(),
            text => format!("'{text}'"),
        },
        _ => value.to_json(),
    }
}

/// The string that `coerce_numbers_to_str` makes of a number.
pub fn number_as_text(number: Number) -> String {
    if number.is_written_whole() { number.text().into() } else { number.to_f64().to_string() }
}

/// `'a', 'b' or 'c'`.
pub fn alternatives(values: &Rule) -> String {
    let mut each = listed_values(values.listed_values(), repr);
    match each.pop() {
        Some(last) if !each.is_empty() => format!("{} or {last}", each.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// An `Enum` is printed as a definition with its class's name. A `Literal` stands in place.
pub fn enum_class<'s, 'a>(schema: &'s Compiled<'a>, definition: Declared) -> Option<&'s Rule<'a>> {
    match definition.form(schema) {
        Form::Listed(values) if schema[definition.node].source.get("title").is_some() => Some(values),
        _ => None,
    }
}

pub fn is_set(node: &Node) -> bool {
    node.rules.iter().any(|rule| matches!(rule, Rule::UniqueItems))
}

/// The word for an option of a union in an error's location.
pub fn type_name(schema: &Compiled, declared: Declared) -> String {
    const MOST_LEVELS: usize = 3;
    name_within(schema, declared, MOST_LEVELS)
}

fn name_within(schema: &Compiled, written: Declared, levels: usize) -> String {
    let declared = written.resolved(schema);
    let node = &schema[declared.node];
    let title = node.source.get("title").map_or("model".into(), Value::to_text);
    let inner = |inner: Option<Declared>| match (inner, levels.checked_sub(1)) {
        (Some(inner), Some(levels)) => name_within(schema, inner, levels),
        _ => "any".into(),
    };
    let at = |node| Declared::at(schema, node);
    let each = |all: &mut dyn Iterator<Item = Declared>, separator| {
        all.take(LISTED_VALUES).map(|one| inner(Some(one))).collect::<Vec<_>>().join(separator)
    };
    let scalar = |name: &str| if node.rules.is_empty() { name.into() } else { format!("constrained-{name}") };
    match declared.form(schema) {
        Form::Boolean => "bool".into(),
        Form::Integer => scalar("int"),
        Form::Number => scalar("float"),
        Form::String => match format_of(node) {
            Some("date-time") => "datetime".into(),
            Some("duration") => "timedelta".into(),
            Some("uri") => "function-wrap[wrap_val()]".into(),
            Some("email") => "function-after[_validate(), str]".into(),
            Some(format) if format.starts_with("uuid") => "uuid".into(),
            Some(format) => format.into(),
            None => scalar("str"),
        },
        Form::Listed(_) if written != declared && declared.types.has(Kind::String) => {
            format!("str-enum[{title}]")
        }
        Form::Listed(_) if written != declared => format!("int-enum[{title}]"),
        Form::Listed(values) => format!("literal[{}]", listed_values(values.listed_values(), repr).join(",")),
        Form::List(items) => {
            format!("{}[{}]", if is_set(node) { "set" } else { "list" }, inner(items.map(at)))
        }
        Form::Tuple(items) => format!("tuple[{}]", each(&mut items.prefix.iter().copied().map(at), ", ")),
        Form::Map => {
            let (key_pattern, values) = dict_parts(node);
            let keys = match keys_of(schema, declared.node) {
                Some(keys) => inner(Some(keys)),
                None if key_pattern.is_some() => "constrained-str".into(),
                None => "str".into(),
            };
            format!("dict[{keys},{}]", inner(values.map(at)))
        }
        Form::Model(_) => title.into(),
        Form::Union(union) if union.options.len() == 1 => {
            format!("nullable[{}]", inner(Some(union.options[0])))
        }
        Form::Union(union) if union.is_exclusive => {
            format!("tagged-union[{}]", each(&mut union.options.into_iter(), ","))
        }
        Form::Union(union) => format!("union[{}]", each(&mut union.options.into_iter(), ",")),
        _ => "any".into(),
    }
}

/// The pattern of a dict's keys, and the schema of its values. A pattern for the keys is printed as
/// `patternProperties`, though no other key is allowed.
pub fn dict_parts<'s, 'a>(node: &'s Node<'a>) -> (Option<&'s Pattern<'a>>, Option<NodeId>) {
    let Some(members) = node.members() else { return (None, None) };
    match members.patterns.first() {
        Some((pattern, values)) => (Some(pattern), Some(*values)),
        None => (None, members.additional),
    }
}
