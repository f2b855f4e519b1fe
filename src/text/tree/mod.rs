//! JSON as a tree that can be edited. Each node remembers the text that it came from, so the tree can be
//! written again in its author's layout, and with places that map back.

pub mod layout;
mod sets;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use hashbrown::HashMap;
pub use sets::{Among, distinct, names_missing};

use super::json::{Kind, Range, Value, wtf8};
use super::writer::Writer;

/// A JSON value that can be edited. Members are found by going through them, so code that looks up many
/// names in one object asks for [`Json::by_name`] first.
#[derive(Clone)]
pub struct Json<'a> {
    pub kind: Kind,
    /// A string's content, or another scalar as JSON.
    pub text: Cow<'a, str>,
    /// An array's items, or an object's members.
    pub children: Vec<Json<'a>>,
    /// The value that it was read from. Absent for one that an edit made.
    pub source: Option<Value<'a>>,
    /// Where it maps back to when it is written: its source, the value that it replaced, or any range that it is given.
    pub place: Option<Range>,
    /// The key, if this is a member.
    pub name: Cow<'a, str>,
    /// That key in the text. Absent for a member that an edit made.
    pub key: Option<Value<'a>>,
    /// The comma and white space that stood before it, for as long as it stays in its container.
    pub separator: Option<&'a str>,
    /// For an editor's own notes, which are never written. Like the name, they stay when the value is replaced.
    pub flags: u8,
}

impl<'a> Json<'a> {
    pub fn read(value: Value<'a>) -> Self {
        let text = match value.kind() {
            Kind::String => value.to_text(),
            Kind::Number => value.source().into(),
            Kind::Null => "null".into(),
            Kind::Boolean => Json::boolean(value.boolean() == Some(true)).text,
            Kind::Array | Kind::Object => "".into(),
        };
        let mut json =
            Json { source: Some(value), place: Some(value.range()), ..Json::scalar(value.kind(), text) };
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
        Json {
            kind,
            text,
            children: Vec::new(),
            source: None,
            place: None,
            name: "".into(),
            key: None,
            separator: None,
            flags: 0,
        }
    }

    pub fn null() -> Self {
        Json::scalar(Kind::Null, "null".into())
    }

    pub fn boolean(value: bool) -> Self {
        Json::scalar(Kind::Boolean, if value { "true" } else { "false" }.into())
    }

    pub fn integer(value: i64) -> Self {
        Json::numeral(&value.to_string())
    }

    /// A number, spelt as in `json`.
    pub fn numeral(json: &str) -> Self {
        Json::scalar(Kind::Number, json.to_owned().into())
    }

    /// Any JSON text, to be written as it stands and not looked into.
    pub fn verbatim(json: &str) -> Self {
        Json::numeral(json)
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

    pub fn by_name(&self) -> HashMap<&str, &Json<'a>> {
        self.members().iter().map(|member| (&*member.name, member)).collect()
    }

    /// The index of each member, for looking names up while the object is edited.
    pub fn positions(&self) -> HashMap<String, usize> {
        self.members().iter().enumerate().map(|(at, member)| (member.name.to_string(), at)).collect()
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
        let place = value.place.or(self.place.clone());
        let Json { key, separator, flags, .. } = *self;
        let new = Json { name: self.name.clone(), key, separator, flags, place, ..value };
        std::mem::replace(self, new)
    }

    /// Appends a member whose name is known to be new, or an item.
    pub fn push(&mut self, name: &str, value: Json<'a>) {
        self.children.push(Json { name: name.to_owned().into(), key: None, separator: None, ..value });
    }

    pub fn set(&mut self, name: &str, value: Json<'a>) {
        if let Some(member) = self.get_mut(name) {
            member.replace(value);
        } else {
            self.push(name, value);
        }
    }

    /// Sets each of these members, which have different names.
    pub fn set_all(&mut self, members: Vec<Json<'a>>) {
        let positions = self.positions();
        for member in members {
            if let Some(&at) = positions.get(&*member.name) {
                self.children[at].replace(member);
            } else {
                self.push(&member.name.clone(), member);
            }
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
        let exact_number = |value: &Json| Some(value.source?.number()?.to_decimal());
        if let (Some(own), Some(theirs)) = (exact_number(self), exact_number(other)) {
            return own == theirs;
        }
        if self.text != other.text {
            return false;
        }
        let mut pairs = self.children.iter().zip(&other.children);
        if pairs.clone().all(|(own, theirs)| own.name == theirs.name) {
            return pairs.all(|(own, theirs)| own.equals(theirs));
        }
        let theirs = other.by_name();
        self.children.iter().all(|own| theirs.get(&*own.name).is_some_and(|twin| own.equals(twin)))
    }

    /// About the length of its compact text.
    pub fn weight(&self) -> usize {
        const PUNCTUATION_BYTES: usize = 4;
        self.name.len()
            + self.text.len()
            + PUNCTUATION_BYTES
            + self.children.iter().map(Json::weight).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children.iter().map(Json::depth).max().unwrap_or(0)
    }

    /// As compact JSON.
    pub fn to_json(&self) -> String {
        self.written().into_text()
    }

    /// As compact JSON, with its places.
    pub fn written(&self) -> Writer {
        let mut writer = Writer::default();
        self.write(&mut writer);
        writer
    }

    pub fn write(&self, writer: &mut Writer) {
        if !self.is_container() {
            return writer.scalar(self.scalar_json(), self.place.clone());
        }
        writer.open(self.kind, self.place.clone());
        self.write_children(writer);
        writer.close(self.kind, self.place.clone());
    }

    /// Writes the items or members, without the brackets around them.
    pub fn write_children(&self, writer: &mut Writer) {
        for child in &self.children {
            if self.is(Kind::Object) {
                writer.key(&child.key_json(), child.key_place());
            }
            child.write(writer);
        }
    }

    /// A string is written from its source if it has one, since `text` cannot hold a lone surrogate.
    fn scalar_json(&self) -> String {
        match self.kind {
            Kind::String => wtf8::quote(self.source.and_then(Value::string).unwrap_or(self.text.as_bytes())),
            _ => self.text.to_string(),
        }
    }

    fn key_json(&self) -> String {
        wtf8::quote(self.unchanged_key().and_then(Value::string).unwrap_or(self.name.as_bytes()))
    }

    fn unchanged_key(&self) -> Option<Value<'a>> {
        self.key.filter(|key| key.to_text() == self.name)
    }

    fn key_place(&self) -> Option<Range> {
        self.key.map(Value::range).or(self.place.clone())
    }
}

pub fn quote(text: &str) -> String {
    wtf8::quote(text.as_bytes())
}
