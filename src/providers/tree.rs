//! A schema as a tree that can be edited. Each node remembers the text that it came from.

use std::borrow::Cow;

use crate::json::{Kind, Value, wtf8};
use crate::schema::{Keyword, Types, ValueShape};

#[derive(Clone)]
pub struct Json<'a> {
    pub kind: Kind,
    /// A string's content, or another scalar as JSON.
    pub text: Cow<'a, str>,
    /// An array's items, or an object's members.
    pub children: Vec<Json<'a>>,
    /// Absent for a value that a rewrite made.
    pub source: Option<Value<'a>>,
    /// The key, if this is a member.
    pub name: Cow<'a, str>,
    pub key: Option<Value<'a>>,
    /// The comma and white space that stood before it, for as long as it stays in its container.
    pub separator: Option<&'a str>,
}

impl<'a> Json<'a> {
    pub fn read(value: Value<'a>) -> Self {
        let text = match value.kind() {
            Kind::String => value.to_text(),
            Kind::Number => value.source().into(),
            Kind::Null | Kind::Boolean => value.to_json().into(),
            Kind::Array | Kind::Object => "".into(),
        };
        let mut json = Json { source: Some(value), ..Json::scalar(value.kind(), text) };
        let items = value.items().map(|item| (None, item));
        let members = value.members().map(|member| (Some(member.key), member.value));
        let mut previous_end = None;
        for (key, child) in items.chain(members) {
            let start = key.unwrap_or(child).range().start;
            let between = previous_end.and_then(|end| value.document().text().get(end..start));
            json.children.push(Json {
                name: key.map(Value::to_text).unwrap_or_default(),
                key,
                separator: between.filter(|text| text.trim_ascii() == ","),
                ..Json::read(child)
            });
            previous_end = Some(child.range().end);
        }
        json
    }

    fn scalar(kind: Kind, text: Cow<'a, str>) -> Self {
        Json { kind, text, children: Vec::new(), source: None, name: "".into(), key: None, separator: None }
    }

    pub fn null() -> Self {
        Json::scalar(Kind::Null, "null".into())
    }

    pub fn boolean(value: bool) -> Self {
        Json::scalar(Kind::Boolean, if value { "true" } else { "false" }.into())
    }

    pub fn integer(value: i64) -> Self {
        Json::scalar(Kind::Number, value.to_string().into())
    }

    pub fn string(text: &str) -> Self {
        Json::scalar(Kind::String, text.to_owned().into())
    }

    pub fn array(items: Vec<Json<'a>>) -> Self {
        let mut array = Json::scalar(Kind::Array, "".into());
        for item in items {
            array.push("", item);
        }
        array
    }

    pub fn object() -> Self {
        Json::scalar(Kind::Object, "".into())
    }

    pub fn of_type(name: &str) -> Self {
        Json::object().with("type", Json::string(name))
    }

    pub fn with(mut self, name: &str, value: Json<'a>) -> Self {
        self.set(name, value);
        self
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind
    }

    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::Array | Kind::Object)
    }

    pub fn is_true(&self) -> bool {
        self.is(Kind::Boolean) && self.text == "true"
    }

    pub fn is_false(&self) -> bool {
        self.is(Kind::Boolean) && self.text == "false"
    }

    /// A number, or a string that holds one, as counts do in Gemini's dialect.
    pub fn number(&self) -> Option<f64> {
        self.text.parse().ok()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.members().iter().position(|member| member.name == name)
    }

    pub fn members(&self) -> &[Json<'a>] {
        if self.is(Kind::Object) { &self.children } else { &[] }
    }

    pub fn items(&self) -> &[Json<'a>] {
        if self.is(Kind::Array) { &self.children } else { &[] }
    }

    pub fn get(&self, name: &str) -> Option<&Json<'a>> {
        self.position(name).map(|at| &self.children[at])
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Json<'a>> {
        self.position(name).map(|at| &mut self.children[at])
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// The items or members of one member's value.
    pub fn list(&self, name: &str) -> &[Json<'a>] {
        self.get(name).map_or(&[], |member| &member.children)
    }

    /// One member's value, if that is a string.
    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|member| member.is(Kind::String)).map(|member| &*member.text)
    }

    pub fn number_of(&self, name: &str) -> Option<f64> {
        self.get(name)?.number()
    }

    /// Takes another value, under the same name and in the same place. Gives the old one.
    pub fn replace(&mut self, value: Json<'a>) -> Json<'a> {
        let new = Json { name: self.name.clone(), key: self.key, separator: self.separator, ..value };
        std::mem::replace(self, new)
    }

    /// Appends a member whose name is known to be new, or an item.
    pub fn push(&mut self, name: &str, value: Json<'a>) {
        self.children.push(Json { name: name.to_owned().into(), key: None, separator: None, ..value });
    }

    pub fn set(&mut self, name: &str, value: Json<'a>) {
        match self.get_mut(name) {
            Some(member) => _ = member.replace(value),
            None => self.push(name, value),
        }
    }

    /// The member, which is added with this value if it is missing.
    pub fn get_or_add(&mut self, name: &str, value: Json<'a>) -> &mut Json<'a> {
        let at = self.position(name).unwrap_or(self.children.len());
        if at == self.children.len() {
            self.push(name, value);
        }
        &mut self.children[at]
    }

    pub fn remove(&mut self, name: &str) -> Option<Json<'a>> {
        self.position(name).map(|at| self.children.remove(at))
    }

    /// Removes the children that are wanted, and gives them in order.
    pub fn take_where(&mut self, is_wanted: &dyn Fn(&Json<'a>) -> bool) -> Vec<Json<'a>> {
        let (taken, kept) = std::mem::take(&mut self.children).into_iter().partition(is_wanted);
        self.children = kept;
        taken
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(member) = self.get_mut(old) {
            member.name = new.to_owned().into();
            member.key = None;
        }
    }

    /// The node that these child indexes lead to.
    pub fn descendant(&mut self, route: &[usize]) -> Option<&mut Json<'a>> {
        route.iter().try_fold(self, |node, &index| node.children.get_mut(index))
    }

    /// JSON Schema's equality.
    pub fn equals(&self, other: &Json) -> bool {
        if self.kind != other.kind || self.children.len() != other.children.len() {
            return false;
        }
        let has_equal_twin = |(own, opposite): (&Json, &Json)| {
            let twin = if own.name == opposite.name { Some(opposite) } else { other.get(&own.name) };
            twin.is_some_and(|twin| own.equals(twin))
        };
        match (self.source.and_then(Value::number), other.source.and_then(Value::number)) {
            (Some(own), Some(opposite)) => own.to_decimal() == opposite.to_decimal(),
            _ => self.text == other.text && self.children.iter().zip(&other.children).all(has_equal_twin),
        }
    }

    /// About the length of its compact text.
    pub fn weight(&self) -> usize {
        self.name.len() + self.text.len() + 4 + self.children.iter().map(Json::weight).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children.iter().map(Json::depth).max().unwrap_or(0)
    }

    pub fn to_json(&self) -> String {
        let mut parts = Vec::new();
        for child in &self.children {
            match self.kind {
                Kind::Object => parts.push(format!("{}:{}", quote(&child.name), child.to_json())),
                _ => parts.push(child.to_json()),
            }
        }
        match self.kind {
            Kind::String => quote(&self.text),
            Kind::Array => format!("[{}]", parts.join(",")),
            Kind::Object => format!("{{{}}}", parts.join(",")),
            _ => self.text.to_string(),
        }
    }
}

/// For asking whether a value is among many. Those that are many in real schemas are strings and small integers.
pub struct Among<'j, 'a> {
    plain: hashbrown::HashSet<(bool, &'j str)>,
    others: Vec<&'j Json<'a>>,
    all: &'j [Json<'a>],
}

impl<'j, 'a> Among<'j, 'a> {
    pub fn new(all: &'j [Json<'a>]) -> Self {
        let others = all.iter().filter(|value| plain_form(value).is_none()).collect();
        Among { plain: all.iter().filter_map(plain_form).collect(), others, all }
    }

    pub fn has(&self, value: &Json) -> bool {
        match plain_form(value) {
            Some(form) => self.plain.contains(&form) || self.others.iter().any(|other| other.equals(value)),
            None => self.all.iter().any(|other| other.equals(value)),
        }
    }
}

/// Whether it is a string, and its text, for a value that equals another such only if these are the same.
fn plain_form<'j>(value: &'j Json) -> Option<(bool, &'j str)> {
    let is_digits = value.is(Kind::Number) && value.text.bytes().all(|byte| byte.is_ascii_digit());
    (value.is(Kind::String) || is_digits).then_some((value.is(Kind::String), &value.text))
}

/// The values in order, without those that are written the same as an earlier one.
pub fn distinct<'j, 'a: 'j>(values: impl Iterator<Item = &'j Json<'a>>) -> Vec<Json<'a>> {
    let mut seen = hashbrown::HashSet::new();
    values.filter(|value| seen.insert(value.to_json())).cloned().collect()
}

pub fn quote(text: &str) -> String {
    wtf8::quote(text.as_bytes())
}

/// How a member of a schema holds subschemas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Nothing,
    One,
    Several,
}

/// The same tree, read as JSON Schema.
impl<'a> Json<'a> {
    /// The keyword that this member of a schema is.
    pub fn keyword(&self) -> Option<Keyword> {
        Keyword::named(self.name.as_bytes())
    }

    /// Whether this member of a schema can make a value fail.
    pub fn constrains(&self) -> bool {
        self.keyword().is_some_and(Keyword::constrains)
    }

    pub fn holding(&self) -> Holding {
        let shape = if self.name == "any_of" {
            Some(ValueShape::SchemaList)
        } else {
            self.keyword().map(Keyword::shape)
        };
        match (shape, self.kind) {
            (Some(ValueShape::Items | ValueShape::SchemaList), Kind::Array) => Holding::Several,
            (Some(ValueShape::SchemaMap | ValueShape::SchemaOrNamesMap), Kind::Object) => Holding::Several,
            // Gemini's SDK prints the fields that are not set as null.
            (Some(ValueShape::Schema | ValueShape::Items), kind) if kind != Kind::Null => Holding::One,
            _ => Holding::Nothing,
        }
    }

    /// What this member of a schema holds where schemas belong.
    pub fn subschemas(&mut self) -> &mut [Json<'a>] {
        match self.holding() {
            Holding::Nothing => &mut [],
            Holding::One => std::slice::from_mut(self),
            Holding::Several => &mut self.children,
        }
    }

    /// Visits each direct subschema that is an object or a boolean.
    pub fn each_subschema(&mut self, visit: &mut dyn FnMut(&mut Json<'a>)) {
        if !self.is(Kind::Object) {
            return;
        }
        for member in &mut self.children {
            member.subschemas().iter_mut().filter(|subschema| subschema.is_schema()).for_each(&mut *visit);
        }
    }

    /// Visits this schema and then every one within it.
    pub fn each_schema(&mut self, visit: &mut dyn FnMut(&mut Json<'a>)) {
        visit(self);
        self.each_subschema(&mut |subschema| subschema.each_schema(visit));
    }

    pub fn is_schema(&self) -> bool {
        matches!(self.kind, Kind::Object | Kind::Boolean)
    }

    pub fn accepts_anything(&self) -> bool {
        self.is_true() || self.is(Kind::Object) && !self.children.iter().any(Json::constrains)
    }

    /// What `type` names, in either case. Nothing if it is absent or names no type.
    pub fn types(&self) -> Option<Types> {
        let written = self.get("type")?;
        let names =
            if written.is(Kind::Array) { &written.children[..] } else { std::slice::from_ref(written) };
        let mut types = Types::NONE;
        for name in names.iter().filter(|name| name.is(Kind::String)) {
            types = types | Types::named(name.text.to_ascii_lowercase().as_bytes())?;
        }
        Some(types).filter(|&types| types != Types::NONE)
    }

    pub fn has_type(&self, kind: Kind) -> bool {
        self.types().is_some_and(|types| types.has_some(kind))
    }

    pub fn has_type_list(&self) -> bool {
        self.get("type").is_some_and(|types| types.is(Kind::Array))
    }

    /// Writes `type`. One that is new goes first, where people look for it.
    pub fn set_types(&mut self, types: Types) {
        let mut names: Vec<_> = types.names().map(Json::string).collect();
        let is_new = !self.has("type");
        self.set("type", if names.len() == 1 { names.remove(0) } else { Json::array(names) });
        if is_new {
            let after_headers =
                self.children.iter().take_while(|member| member.name.starts_with('$')).count();
            self.children[after_headers..].rotate_right(1);
        }
    }

    /// The narrowest type of this value.
    pub fn own_type(&self) -> Types {
        match self.kind {
            Kind::Number if self.number().is_some_and(|number| number.fract() == 0.0) => Types::INTEGER,
            kind => Types::of(kind),
        }
    }

    pub fn fits(&self, types: Types) -> bool {
        self.own_type() & types.with_integers() != Types::NONE
    }

    /// The values of `const` or `enum`, if the schema has either.
    pub fn literals(&self) -> Option<&[Json<'a>]> {
        self.get("const").map(std::slice::from_ref).or(self.get("enum").map(Json::items))
    }

    pub fn is_closed(&self) -> bool {
        self.get("additionalProperties").is_some_and(Json::is_false)
    }

    /// An object whose keys are not fixed, and whose values have a schema.
    pub fn is_map(&self) -> bool {
        let has_value_schema = self
            .get("additionalProperties")
            .is_some_and(|values| values.is(Kind::Object) && !values.accepts_anything());
        self.list("properties").is_empty() && (has_value_schema || !self.list("patternProperties").is_empty())
    }

    /// The properties that `required` does not name.
    pub fn optional_names(&self) -> Vec<&str> {
        names_missing(self.property_names(), self.required_names())
    }

    /// The names in `required` that `properties` does not have.
    pub fn undeclared_names(&self) -> Vec<&str> {
        names_missing(self.required_names(), self.property_names())
    }

    pub fn property_names(&self) -> Vec<&str> {
        self.get("properties").map_or(&[][..], Json::members).iter().map(|property| &*property.name).collect()
    }

    pub fn required_names(&self) -> Vec<&str> {
        self.get("required").map_or(&[][..], Json::items).iter().map(|name| &*name.text).collect()
    }
}

/// Those of `names` that are not in `others`, each once.
pub fn names_missing<'n>(mut names: Vec<&'n str>, others: Vec<&'n str>) -> Vec<&'n str> {
    let mut seen: hashbrown::HashSet<&str> = others.into_iter().collect();
    names.retain(|name| seen.insert(name));
    names
}
