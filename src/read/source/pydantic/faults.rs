//! The mistakes in a class for which Python or Pydantic raises an error, before there is any answer to check.

use hashbrown::HashSet;

use super::model::{ClassKind, Model};
use super::syntax::{Class, Expr, Form, Member, MemberForm, keyword, positional};
use super::types::find_setting;
use super::{Reader, unbuildable};
use crate::read::source::Unread;

impl Reader<'_> {
    /// For a class whose members have all been read.
    pub fn find_faults(&mut self, class: &Class, model: &mut Model) {
        let fault = match model.kind {
            ClassKind::Model | ClassKind::RootModel => in_bases_or_config(class, model)
                .or_else(|| self.in_attributes(class, model))
                .or_else(|| in_fields(class, model)),
            ClassKind::Dataclass => in_dataclass(class, model).or_else(|| in_fields(class, model)),
            ClassKind::Enum if matches!(model.bases[..], ["Enum", "str" | "int"]) => {
                Some(unbuildable("`Enum` must be the last of the bases", &class.range))
            }
            _ => return,
        };
        model.unread.extend(fault);
        model.decorated_fields.clear();
    }

    fn in_attributes(&mut self, class: &Class, model: &Model) -> Option<Unread> {
        let others: HashSet<&str> = model.other_attributes.iter().map(String::as_str).collect();
        let is_all_read = model.is_all_read();
        for Member { name, range, form } in &class.members {
            let (value, is_annotated) = match form {
                MemberForm::Assigned(value) => (Some(value), false),
                MemberForm::Annotated { value, .. } => (value.as_ref(), true),
                _ => continue,
            };
            let maker = value.map(|value| self.meaning(value.as_call().0, class.namespace));
            let maker = maker.as_ref().map_or("", |maker| maker.library_name());
            let is_data = maker == "Field" || value.is_some_and(|value| is_data(value));
            let fault = match name.starts_with('_') {
                true if name == "__root__" => "is Pydantic 1's, and Pydantic 2 has `RootModel`",
                true if maker == "Field" => "starts with an underscore, which no field may",
                false if maker == "PrivateAttr" => "is private, and must start with an underscore",
                false if name == "model_config" || others.contains(&**name) => continue,
                false if !is_annotated && is_data && is_all_read => "needs a type annotation",
                false if is_annotated && model.kind == ClassKind::RootModel && name != "root" => {
                    "is a field beside `root`"
                }
                _ => continue,
            };
            return Some(unbuildable(&format!("`{name}` {fault}"), range));
        }
        let fields: HashSet<&str> = model.fields.iter().map(|field| &*field.name).collect();
        let is_missing = |name: &str| is_all_read && !fields.contains(name) && !others.contains(name);
        let (name, range) = model.decorated_fields.iter().find(|(name, _)| is_missing(name))?;
        Some(unbuildable(&format!("a decorator names `{name}`, which is no field"), range))
    }
}

/// A value that is written out, and so is surely no method or descriptor.
fn is_data(value: &Expr) -> bool {
    is_mutable(value)
        || matches!(
            value.form,
            Form::Text(_) | Form::Number(_) | Form::Boolean(_) | Form::None | Form::Tuple(_)
        )
}

fn is_mutable(value: &Expr) -> bool {
    matches!(value.form, Form::List(_) | Form::Set(_) | Form::Dict(_))
}

fn in_bases_or_config(class: &Class, model: &Model) -> Option<Unread> {
    let has_member = |name: &str| class.members.iter().any(|member| member.name == name);
    let extra =
        find_setting(&model.config, "extra").map(|extra| &*extra.text).filter(|&extra| extra != "null");
    let fault = if let Some(base) =
        ["Exception", "Protocol", "str", "int", "float"].into_iter().find(|base| model.has_base(base))
    {
        &format!("a model cannot have `{base}` as a base")
    } else if has_member("Config") && has_member("model_config") {
        "it has both `Config` and `model_config`"
    } else if extra.is_some() && model.kind == ClassKind::RootModel {
        "a `RootModel` cannot set `extra`"
    } else if extra.is_some_and(|extra| !matches!(extra, "allow" | "forbid" | "ignore")) {
        "`extra` must be `allow`, `forbid` or `ignore`"
    } else {
        return None;
    };
    Some(unbuildable(fault, &class.range))
}

fn in_fields(class: &Class, model: &Model) -> Option<Unread> {
    if let Some(field) = model
        .fields
        .iter()
        .find(|field| field.annotation.is_on("Required") || field.annotation.is_on("NotRequired"))
    {
        return Some(unbuildable("`Required` and `NotRequired` are only for a `TypedDict`", &field.range));
    }
    // Python gives a field its value before it reads the annotation. So in `date: date = Field(…)`, the type is the
    // `Field`. Where the value is `None`, that is a type too, and `Binding::Field` stands for it.
    let (fields, mut hiding): (HashSet<&str>, _) =
        (model.fields.iter().map(|field| &*field.name).collect(), HashSet::new());
    for Member { name, range, form } in &class.members {
        let MemberForm::Annotated { annotation, value, .. } = form else { continue };
        if value.as_ref().is_some_and(|value| !matches!(value.form, Form::None)) && fields.contains(&**name) {
            hiding.insert(&**name);
        }
        if let Some(hidden) = name_among(annotation, &hiding) {
            return Some(unbuildable(&format!("the field `{hidden}` hides the type `{hidden}`"), range));
        }
    }
    None
}

fn name_among<'e>(annotation: &'e Expr, names: &HashSet<&str>) -> Option<&'e str> {
    match &annotation.form {
        Form::Name(name) => names.contains(&**name).then_some(name),
        Form::Subscript(head, items) => items.iter().chain([head]).find_map(|part| name_among(part, names)),
        Form::Union(options) => options.iter().find_map(|option| name_among(option, names)),
        _ => None,
    }
}

fn in_dataclass(class: &Class, model: &Model) -> Option<Unread> {
    let fields: HashSet<&str> = model.fields.iter().map(|field| &*field.name).collect();
    // A base may have given a field an earlier place.
    let mut is_ordered = positional(&class.arguments).next().is_none()
        && class.decorators.iter().all(|decorator| keyword(decorator.as_call().1, "kw_only").is_none());
    let mut follows_default = false;
    for Member { name, range, form } in &class.members {
        let MemberForm::Annotated { annotation, value, .. } = form else { continue };
        is_ordered &= annotation.last_name() != "KW_ONLY";
        match value {
            _ if !fields.contains(&**name) => {}
            Some(value) if is_mutable(value) => {
                return Some(unbuildable(
                    &format!("the default of `{name}` needs a `default_factory`"),
                    range,
                ));
            }
            Some(value) => follows_default |= is_data(value),
            None if follows_default && is_ordered => {
                return Some(unbuildable(
                    &format!("`{name}` has no default, and follows a field with one"),
                    range,
                ));
            }
            None => {}
        }
    }
    None
}
