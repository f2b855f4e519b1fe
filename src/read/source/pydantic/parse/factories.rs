//! Calls that make a class, such as `TypedDict("Point", {"x": int})`, read as the `class` statement that they equal.

use std::rc::Rc;

use crate::read::source::pydantic::syntax::{
    Argument, Class, Expr, Form, Member, MemberForm, Node, keyword, positional,
};
use crate::text::json::Range;

/// Nothing for another call, or for one whose members are computed. The caller gives the class its namespace.
pub fn class_made_by(call: &Expr, range: Range) -> Option<Class> {
    let Form::Call(factory, arguments) = &call.form else { return None };
    let mut given = positional(arguments);
    let Form::Text(name) = &given.next()?.form else { return None };
    let base = |value: Node| Argument { name: String::new(), range: value.range.clone(), value };
    let mut class =
        Class { name: name.clone(), range, arguments: vec![base(factory.clone())], ..Class::default() };
    let keywords = arguments.iter().filter(|argument| !argument.name.is_empty());
    match factory.last_name() {
        "TypeAliasType" if keyword(arguments, "type_params").is_none() => {
            return Some(alias(name, class.range, given.next().or(keyword(arguments, "value"))?.clone()));
        }
        "TypedDict" => {
            class.members = entries(given.next()?, &|annotation| annotated(annotation, None))?;
            class.arguments.extend(keywords.cloned());
        }
        "Enum" | "IntEnum" | "StrEnum" => {
            let members = given.next()?;
            class.members = entries(members, &MemberForm::Assigned).or_else(|| automatic_members(members))?;
            class.arguments.extend(keyword(arguments, "type").cloned().map(base));
        }
        "create_model" => {
            let model = Rc::new(Expr { form: Form::Name("BaseModel".into()), range: factory.range.clone() });
            class.arguments = vec![base(keyword(arguments, "__base__").cloned().unwrap_or(model))];
            for Argument { name, value, range } in keywords.filter(|argument| argument.name != "__base__") {
                let (name, form) = match (&**name, &value.form) {
                    ("**", _) => {
                        class.members.extend(entries(value, &model_field)?);
                        continue;
                    }
                    ("__config__", _) => ("model_config", MemberForm::Assigned(value.clone())),
                    ("__doc__", Form::Text(docstring)) => {
                        class.docstring = Some(docstring.clone());
                        continue;
                    }
                    (name, _) if name.starts_with("__") => return None,
                    (name, _) => (name, model_field(value.clone())),
                };
                class.members.push(Member { name: name.into(), range: range.clone(), form });
            }
        }
        _ => return None,
    }
    Some(class)
}

/// `type Name = value`.
pub fn alias(name: &str, range: Range, value: Node) -> Class {
    let root = Member { name: "root".into(), range: value.range.clone(), form: annotated(value, None) };
    Class { name: name.into(), range, members: vec![root], is_alias: true, ..Class::default() }
}

fn annotated(annotation: Node, value: Option<Node>) -> MemberForm {
    MemberForm::Annotated { annotation, value, docstring: None }
}

/// `create_model` takes a field as its type, or as its type and its default.
fn model_field(written: Node) -> MemberForm {
    match &written.form {
        Form::Tuple(pair) if pair.len() == 2 => annotated(pair[0].clone(), Some(pair[1].clone())),
        _ => annotated(written, None),
    }
}

/// An enum may be given only its names, as `["light", "dark"]` or `"light dark"`.
fn automatic_members(names: &Expr) -> Option<Vec<Member>> {
    let member = |name: &str, range: &Range| {
        let value = Rc::new(Expr { form: Form::Name("auto".into()), range: range.clone() });
        Member { name: name.into(), range: range.clone(), form: MemberForm::Assigned(value) }
    };
    match &names.form {
        Form::Text(all) => {
            Some(all.replace(',', " ").split_whitespace().map(|name| member(name, &names.range)).collect())
        }
        Form::List(each) | Form::Tuple(each) => each
            .iter()
            .map(|one| if let Form::Text(name) = &one.form { Some(member(name, &one.range)) } else { None })
            .collect(),
        _ => None,
    }
}

fn entries(dict: &Expr, form: &dyn Fn(Node) -> MemberForm) -> Option<Vec<Member>> {
    let Form::Dict(entries) = &dict.form else { return None };
    let member = |(key, value): &(Option<Node>, Node)| {
        let Expr { form: Form::Text(name), range } = &**key.as_ref()? else { return None };
        Some(Member { name: name.clone(), range: range.start..value.range.end, form: form(value.clone()) })
    };
    entries.iter().map(member).collect()
}
