//! Works out constant expressions, as the JSON that Pydantic would print for them.

use super::model::ClassKind;
use super::names::Meaning;
use super::syntax::{Argument, ClassId, Expr, Form, NamespaceId, Node, keyword, positional};
use super::vocabulary::{self, TEXT_FUNCTIONS};
use super::{Reader, strings};
use crate::order::Order;
use crate::read::source::Unread;
use crate::text::json::Kind;
use crate::text::tree::Json;

pub type Constant = Json<'static>;

/// The flag of an array that is a tuple in Python.
pub const TUPLE: u8 = 1;

impl Reader<'_> {
    pub fn value(&mut self, expr: &Expr, namespace: NamespaceId) -> Result<Constant, Unread> {
        self.enter(expr)?;
        let value = self.work_out(expr, namespace);
        self.leave();
        let value = value?.filter(|value| self.spend(value.weight()));
        value.ok_or_else(|| self.why_unread(expr, &Meaning::Computed))
    }

    /// An error blames a part of the expression. Nothing means that the expression itself is not understood.
    fn work_out(&mut self, expr: &Expr, namespace: NamespaceId) -> Result<Option<Constant>, Unread> {
        Ok(Some(match &expr.form {
            Form::Text(text) => Json::string(text),
            Form::Number(number) => Json::numeral(number),
            Form::Boolean(boolean) => Json::boolean(*boolean),
            Form::None => Json::null(),
            Form::List(items) => Json::array(self.items(items, namespace)?),
            Form::Tuple(items) => Json { flags: TUPLE, ..Json::array(self.items(items, namespace)?) },
            Form::Set(items) => sorted(self.items(items, namespace)?),
            Form::Dict(entries) => return self.dict(entries, namespace),
            Form::Formatted(parts) => {
                let mut text = String::new();
                for part in parts {
                    text.push_str(&self.as_text(part, namespace)?);
                }
                Json::string(&text)
            }
            Form::Arithmetic(left, operator, right) => {
                return Ok(arithmetic(self.value(left, namespace)?, operator, self.value(right, namespace)?));
            }
            Form::Call(callee, arguments) => return self.call(callee, arguments, namespace),
            Form::Attribute(owner, name)
                if name == "value" && self.enum_member(owner, namespace).is_some() =>
            {
                self.value(owner, namespace)?
            }
            Form::Attribute(owner, name) if owner.last_name() == "Extra" => Json::string(name),
            Form::Name(_) | Form::Attribute(..) => {
                match (self.enum_member(expr, namespace), self.meaning(expr, namespace)) {
                    (Some(member), _) => member,
                    (None, Meaning::Value(value, namespace)) => self.value(&value, namespace)?,
                    (None, meaning) => return Err(self.why_unread(expr, &meaning)),
                }
            }
            _ => return Ok(None),
        }))
    }

    /// With each `*other` unpacked.
    pub fn items(&mut self, items: &[Node], namespace: NamespaceId) -> Result<Vec<Constant>, Unread> {
        let mut values = Vec::new();
        for item in items {
            match &item.form {
                Form::Starred(inner) => match self.value(inner, namespace)? {
                    list if list.is(Kind::Array) => values.extend(list.children),
                    _ => return Err(self.why_unread(item, &Meaning::Computed)),
                },
                _ => values.push(Json { place: Some(item.range.clone()), ..self.value(item, namespace)? }),
            }
        }
        Ok(values)
    }

    fn dict(
        &mut self,
        entries: &[(Option<Node>, Node)],
        namespace: NamespaceId,
    ) -> Result<Option<Constant>, Unread> {
        let mut dict = Json::object();
        for (key, value) in entries {
            let value = self.value(value, namespace)?;
            self.spend(dict.children.len());
            match key.as_ref().map(|key| self.value(key, namespace)).transpose()? {
                Some(key) if !key.is_container() => dict.set(&key.text, value),
                None if value.is(Kind::Object) => dict.set_all(value.children),
                _ => return Ok(None),
            }
        }
        Ok(Some(dict))
    }

    /// As `str` gives it. How a member of an enum reads depends on the version of Python.
    fn as_text(&mut self, expr: &Expr, namespace: NamespaceId) -> Result<String, Unread> {
        match self.value(expr, namespace)? {
            value
                if matches!(value.kind, Kind::String | Kind::Number)
                    && self.enum_member(expr, namespace).is_none() =>
            {
                Ok(value.text.into())
            }
            _ => Err(self.why_unread(expr, &Meaning::Computed)),
        }
    }

    fn call(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        namespace: NamespaceId,
    ) -> Result<Option<Constant>, Unread> {
        let meaning = self.meaning(callee, namespace);
        let given: Vec<Node> = positional(arguments).cloned().collect();
        Ok(match (&meaning, meaning.library_name(), &callee.form) {
            (Meaning::Class(class), ..) if given.is_empty() => self.instance(*class, arguments, namespace)?,
            (Meaning::Computed, _, Form::Attribute(owner, method)) => {
                self.method(owner, method, arguments, namespace)?
            }
            (_, "dict", _) if given.is_empty() && keyword(arguments, "**").is_none() => {
                let mut dict = Json::object();
                for argument in arguments {
                    dict.push(&argument.name, self.value(&argument.value, namespace)?);
                }
                Some(dict)
            }
            (Meaning::Library(_), name, _) if given.len() == arguments.len() => {
                // A name that is not known is to blame, and not its arguments.
                let is_known = vocabulary::is_among("list tuple set frozenset len date AliasChoices", name)
                    || vocabulary::find(TEXT_FUNCTIONS, name).is_some();
                if is_known { function(name, self.items(&given, namespace)?) } else { None }
            }
            _ => None,
        })
    }

    fn method(
        &mut self,
        owner: &Expr,
        name: &str,
        arguments: &[Argument],
        namespace: NamespaceId,
    ) -> Result<Option<Constant>, Unread> {
        let owner = match self.value(owner, namespace) {
            Ok(text) if text.is(Kind::String) => text,
            _ => return Ok(None),
        };
        let text = match (name, arguments) {
            ("format", _) => strings::format(&owner.text, &mut |hole| {
                let filling = hole
                    .parse()
                    .map_or(keyword(arguments, hole), |index| positional(arguments).nth(index))?;
                self.as_text(filling, namespace).ok()
            }),
            ("join", [list]) => {
                let list = self.value(&list.value, namespace)?;
                let parts: Vec<&str> = list.items().iter().map(|item| &*item.text).collect();
                let is_affordable = self.spend(parts.len().saturating_mul(owner.text.len()));
                (list.is(Kind::Array) && is_affordable).then(|| parts.join(&owner.text))
            }
            (_, []) => return Ok(function(name, vec![owner])),
            _ => None,
        };
        Ok(text.as_deref().map(Json::string))
    }

    /// `Oven(celsius=200)` as a default.
    fn instance(
        &mut self,
        class: ClassId,
        arguments: &[Argument],
        namespace: NamespaceId,
    ) -> Result<Option<Constant>, Unread> {
        let model = self.model(class, &[]);
        if !matches!(model.kind, ClassKind::Model | ClassKind::Dataclass) || !model.unread.is_empty() {
            return Ok(None);
        }
        let mut instance = Json::object();
        for field in model.fields.iter().filter(|field| !field.annotation.is_on("exclude")) {
            let key = field
                .alias("serialization_alias", &model.config)
                .first()
                .cloned()
                .unwrap_or(field.name.clone());
            let made = field.annotation.setting("default_factory").filter(|made| made.is_container());
            let value = match keyword(arguments, &field.name).or(keyword(arguments, &key)) {
                Some(given) => self.value(given, namespace)?,
                None if let Some(default) = field.annotation.setting("default").or(made) => default.clone(),
                None => return Ok(None),
            };
            instance.push(&key, value);
        }
        Ok(Some(instance))
    }
}

fn function(name: &str, mut given: Vec<Constant>) -> Option<Constant> {
    Some(match (name, &mut given[..]) {
        ("list" | "tuple" | "set" | "frozenset", []) => Json::array(Vec::new()),
        ("list" | "tuple", [list]) if list.is(Kind::Array) => {
            Json { flags: if name == "tuple" { TUPLE } else { 0 }, ..list.clone() }
        }
        ("set" | "frozenset", [list]) if list.is(Kind::Array) => sorted(std::mem::take(&mut list.children)),
        ("len", [list]) if list.is_container() => Json::integer(list.children.len() as i64),
        ("date", [year, month, day]) => {
            Json::string(&format!("{:0>4}-{:0>2}-{:0>2}", year.text, month.text, day.text))
        }
        ("AliasChoices", _) => Json::array(given),
        (_, [text]) if matches!(text.kind, Kind::String | Kind::Number) => {
            Json::string(&vocabulary::find(TEXT_FUNCTIONS, name)?.1(&text.text))
        }
        _ => return None,
    })
}

/// Pydantic prints a set in order.
fn sorted(mut items: Vec<Constant>) -> Constant {
    let number = |item: &Constant| item.number().filter(|_| item.is(Kind::Number)).unwrap_or(0.0);
    items.order_by(|one, other| number(one).total_cmp(&number(other)).then(one.text.cmp(&other.text)));
    items.dedup_by(|one, other| one.equals(other));
    Json::array(items)
}

fn arithmetic(left: Constant, operator: &str, right: Constant) -> Option<Constant> {
    match (left.kind, operator, right.kind) {
        (Kind::String, "+", Kind::String) => return Some(Json::string(&[left.text, right.text].concat())),
        (Kind::Array, "+", Kind::Array) => {
            return Some(Json { flags: left.flags, ..Json::array([left.children, right.children].concat()) });
        }
        (Kind::Number, _, Kind::Number) => {}
        _ => return None,
    }
    let is_whole = |number: &Constant| !number.text.contains(['.', 'e']);
    if is_whole(&left) && is_whole(&right) && operator != "/" {
        let (left, right): (i128, i128) = (left.text.parse().ok()?, right.text.parse().ok()?);
        let result = match operator {
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            "**" => left.checked_pow(right.try_into().ok()?),
            "//" if right > 0 => left.checked_div_euclid(right),
            _ => None,
        };
        return Some(Json::numeral(&result?.to_string()));
    }
    let (left, right) = (left.number()?, right.number()?);
    let result = match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => return None,
    };
    result.is_finite().then(|| Json::numeral(&format!("{result:?}")))
}
