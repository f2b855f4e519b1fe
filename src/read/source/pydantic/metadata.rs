//! What `Field(…)` and the later parts of `Annotated[…]` add to a type.

use super::names::Meaning;
use super::syntax::{Argument, Expr, Form, NamespaceId, Node, keyword, positional};
use super::types::Type;
use super::vocabulary::{
    self, HARMLESS_SETTINGS, METADATA, Metadata, OLDER_SETTINGS, SETTINGS, UNREAD_SETTINGS,
};
use super::{Reader, constraints, not_known, not_run, unbuildable, unread};
use crate::read::source::{Reach, Unread};
use crate::text::json::Kind;
use crate::text::tree::Json;

impl Reader<'_> {
    pub fn add_metadata(&mut self, annotated: &mut Type, expr: &Expr, namespace: NamespaceId) {
        let (callee, arguments) = expr.as_call();
        let meaning = self.meaning(callee, namespace);
        let name = meaning.library_name();
        match (vocabulary::find(METADATA, name).map(|row| row.1), &meaning) {
            (Some(Metadata::Settings(by_position)), _) => {
                // This one is for what is written out, and Misfit checks what is read in.
                if keyword(arguments, "mode").is_some_and(|mode| is_text(mode, "serialization")) {
                    return;
                }
                let mut by_position = by_position.iter().copied();
                for argument in arguments.iter().filter(|argument| argument.name != "mode" || name == "Field")
                {
                    let setting = if argument.name.is_empty() {
                        by_position.next().unwrap_or("**")
                    } else {
                        &argument.name
                    };
                    self.add_setting(annotated, setting, argument, namespace);
                }
            }
            (Some(Metadata::Switch(setting)), _) => {
                match arguments
                    .first()
                    .map_or(Ok(Json::boolean(true)), |given| self.value(&given.value, namespace))
                {
                    Ok(value) => annotated.set(setting, value, &expr.range),
                    Err(unread) => annotated.unread.push(Unread { reach: Reach::MayConvert, ..unread }),
                }
            }
            (Some(Metadata::Validator(reach)), _) => {
                let function = positional(arguments).next().or(keyword(arguments, "func"));
                annotated.unread.push(not_run(
                    &function.map_or(name.into(), |own| own.label()),
                    reach,
                    &expr.range,
                ));
                annotated.has_validator = true;
                if name == "PlainValidator" {
                    annotated.set("json_schema", Json::object(), &expr.range);
                }
            }
            (Some(Metadata::Harmless), _) => {}
            (None, Meaning::Value(shared, namespace)) if !matches!(expr.form, Form::Call(..)) => {
                match self.enter(expr) {
                    Ok(()) => {
                        self.add_metadata(annotated, shared, *namespace);
                        self.leave();
                    }
                    Err(circle) => annotated.unread.push(circle),
                }
            }
            // Pydantic passes over plain values, which other libraries put here.
            (None, _)
                if matches!(
                    expr.form,
                    Form::Text(_)
                        | Form::Formatted(_)
                        | Form::Number(_)
                        | Form::None
                        | Form::Ellipsis
                        | Form::Lambda
                ) => {}
            (None, _) => {
                let unread = Unread { reach: Reach::MayConvert, ..self.why_unread(callee, &meaning) };
                annotated.unread.push(unread);
            }
        }
    }

    pub fn add_setting(
        &mut self,
        annotated: &mut Type,
        name: &str,
        argument: &Argument,
        namespace: NamespaceId,
    ) {
        let Argument { value, range, .. } = argument;
        let name = vocabulary::find(OLDER_SETTINGS, name).map_or(name, |row| row.1);
        if name == "pattern" && self.is_compiled_pattern(value, namespace) {
            annotated.set("regex_engine", Json::string("python-re"), range);
        }
        match name {
            "default" if matches!(value.form, Form::Ellipsis) => {}
            "default_factory" if matches!(value.form, Form::None) => {}
            "default_factory" if self.value(value, namespace).is_ok() => {
                annotated
                    .unread_in_class
                    .push(unread("`default_factory` is given a value, and no function".into(), range));
            }
            "default_factory" => {
                let made = match self.meaning(value, namespace).library_name() {
                    "list" | "set" | "tuple" => Json::array(Vec::new()),
                    "dict" => Json::object(),
                    _ => Json::null(),
                };
                annotated.set("default_factory", made, range);
            }
            // A dataclass's `field(metadata={"ge": 1})`.
            "metadata" | "**" if let Some(entries) = named_entries(value) => {
                let is_wanted =
                    |entry: &&Argument| name == "**" || vocabulary::find(SETTINGS, &entry.name).is_some();
                entries
                    .iter()
                    .filter(is_wanted)
                    .for_each(|entry| self.add_setting(annotated, &entry.name, entry, namespace));
            }
            "discriminator"
                if self.meaning(value.as_call().0, namespace).library_name() == "Discriminator" =>
            {
                self.add_metadata(annotated, value, namespace);
            }
            _ if let Some(&(name, reach)) = vocabulary::find(SETTINGS, name) => {
                match self.value(value, namespace) {
                    Ok(value) if value.is(Kind::Null) && name != "default" => {}
                    Ok(value) => annotated.set(name, value, range),
                    Err(unread) => add_unknown_setting(annotated, name, Unread { reach, ..unread }),
                }
            }
            _ if vocabulary::is_among(HARMLESS_SETTINGS, name) => {}
            _ if name == "**" || vocabulary::is_among(UNREAD_SETTINGS, name) => {
                let label = if name == "**" { value.label() } else { name.into() };
                annotated.unread_in_class.push(not_known(&label, Reach::MayConvert, range));
            }
            _ => match self.value(value, namespace) {
                Ok(value) => {
                    let extras = annotated.setting("other keywords").cloned().unwrap_or(Json::object());
                    self.spend(extras.weight());
                    annotated.set("other keywords", extras.with(name, value), range);
                }
                Err(unread) => annotated.unread.push(Unread { reach: Reach::Nothing, ..unread }),
            },
        }
    }

    /// Pydantic leaves what `re.compile` has made to Python's own engine.
    fn is_compiled_pattern(&mut self, pattern: &Expr, namespace: NamespaceId) -> bool {
        let is_compiled = |value: &Expr| value.as_call().0.last_name() == "compile";
        is_compiled(pattern)
            || matches!(self.meaning(pattern, namespace), Meaning::Value(value, _) if is_compiled(&value))
    }

    /// What stands after the `=` of a field: `Field(…)`, or its default.
    pub fn add_assigned(&mut self, field: &mut Type, assigned: &Node, namespace: NamespaceId) {
        let (value, namespace) = match self.meaning(assigned, namespace) {
            Meaning::Value(shared, namespace)
                if matches!(shared.as_call().0.last_name(), "Field" | "field") =>
            {
                (shared, namespace)
            }
            _ => (assigned.clone(), namespace),
        };
        let (callee, meaning) = (value.as_call().0, self.meaning(value.as_call().0, namespace));
        let mut own = Type::any(&value.range);
        match &meaning {
            _ if matches!(meaning.library_name(), "Field" | "field") => {
                self.add_metadata(&mut own, &value, namespace)
            }
            // The user's own function may give a `Field`, with an alias or without a default.
            Meaning::Imported { .. } | Meaning::Computed
                if callee.last_name().to_lowercase().contains("field")
                    || matches!((&value.form, &callee.form), (Form::Call(..), Form::Name(_))) =>
            {
                own.set("default_factory", Json::null(), &value.range);
                own.unread_in_class.push(self.why_unread(&value, &Meaning::Computed));
            }
            _ => {
                let default = Argument { name: "default".into(), range: assigned.range.clone(), value };
                self.add_setting(&mut own, "default", &default, namespace);
            }
        }
        if own.setting("default").is_some() && own.setting("default_factory").is_some() {
            own.unread
                .push(unbuildable("a field has both a default and a `default_factory`", &assigned.range));
        }
        // Pydantic applies these constraints before the annotation's, and lets the other settings replace them.
        let (first, last): (Vec<_>, Vec<_>) =
            own.settings.into_iter().partition(|own| constraints::is_constraint(own.name));
        field.settings = [first, std::mem::take(&mut field.settings), last].concat();
        field.unread.extend(own.unread);
        field.unread_in_class.extend(own.unread_in_class);
    }
}

fn add_unknown_setting(annotated: &mut Type, name: &str, unread: Unread) {
    match name {
        "default" => annotated.set("default_factory", Json::null(), &unread.range),
        "discriminator" => annotated.set("discriminator", Json::null(), &unread.range),
        "alias" | "validation_alias" | "init" | "validate_default" => {
            return annotated.unread_in_class.push(unread);
        }
        _ => {}
    }
    annotated.unread.push(unread);
}

pub fn is_text(expr: &Expr, wanted: &str) -> bool {
    matches!(&expr.form, Form::Text(text) if text == wanted)
}

/// The entries of `{"a": 1}`, `dict(a=1)` or `ConfigDict(a=1)`.
pub fn named_entries(expr: &Expr) -> Option<Vec<Argument>> {
    match &expr.form {
        Form::Call(callee, arguments) if matches!(callee.last_name(), "dict" | "ConfigDict") => {
            Some(arguments.clone())
        }
        Form::Dict(entries) => {
            let argument = |(key, value): &(Option<Node>, Node)| {
                let (name, start) = match key.as_deref() {
                    Some(Expr { form: Form::Text(name), range }) => (name.clone(), range.start),
                    Some(_) => return None,
                    None => ("**".into(), value.range.start),
                };
                Some(Argument { name, value: value.clone(), range: start..value.range.end })
            };
            entries.iter().map(argument).collect()
        }
        _ => None,
    }
}
