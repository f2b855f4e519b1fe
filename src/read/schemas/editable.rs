//! An editable tree read as JSON Schema: its keywords, subschemas and types.

use hashbrown::HashMap;

use super::gemini;
use crate::schema::{Keyword, Types, ValueShape};
use crate::text::json::{self, Kind};
use crate::text::tree::{Json, names_missing};

/// How many subschemas a member of a schema holds: nothing for `minimum`, one for `not`, several for `properties`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Nothing,
    One,
    Several,
}

impl<'a> Json<'a> {
    pub fn of_type(name: &str) -> Self {
        Json::object().with("type", Json::string(name))
    }

    /// The keyword that this member of a schema is.
    pub fn keyword(&self) -> Option<Keyword> {
        Keyword::named(self.name.as_bytes())
    }

    /// Whether this member of a schema can make a value fail.
    pub fn constrains(&self) -> bool {
        self.keyword().is_some_and(Keyword::constrains)
    }

    pub fn holding(&self) -> Holding {
        let shape = Keyword::named(gemini::standard_name(self).as_bytes()).map(Keyword::shape);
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

    /// Appends to `required`, which is added only if there is a name.
    pub fn require(&mut self, names: Vec<Json<'a>>) {
        for name in names {
            self.get_or_add("required", Json::array(Vec::new())).push("", name);
        }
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
            types = types
                | Types::named(name.text.as_bytes())
                    .or_else(|| Types::named(name.text.to_ascii_lowercase().as_bytes()))?;
        }
        if types == Types::NONE { None } else { Some(types) }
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

    /// Adds null to `type`, if the schema has one.
    pub fn add_null_type(&mut self) {
        if let Some(types) = self.types() {
            self.set_types(types | Types::of(Kind::Null));
        }
    }

    /// Adds null to the schema's `enum` and `anyOf`, where they lack it.
    pub fn list_null(&mut self) {
        for (keyword, null) in [("enum", Json::null()), ("anyOf", Json::of_type("null"))] {
            if let Some(list) = self.get_mut(keyword)
                && list.is(Kind::Array)
                && !list.children.iter().any(|item| item.equals(&null))
            {
                list.push("", null);
            }
        }
    }

    /// Draft 4 and OpenAPI 3.0 write `"minimum": 0, "exclusiveMinimum": true` for `"exclusiveMinimum": 0`.
    /// Gives the keywords that were written so.
    pub fn upgrade_bounds(&mut self) -> Vec<&'static str> {
        let mut upgraded = Vec::new();
        for (exclusive, inclusive) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
            let Some(flag) = self.get(exclusive).filter(|flag| flag.is(Kind::Boolean)) else { continue };
            match flag.is_true().then(|| self.remove(inclusive)).flatten() {
                Some(bound) => self.set(exclusive, Json { place: None, ..bound }),
                None => _ = self.remove(exclusive),
            }
            upgraded.push(exclusive);
        }
        upgraded
    }

    /// The `5` of `"5"`. Nothing for any other value.
    pub fn unquoted_number(&self) -> Option<Json<'static>> {
        let reading = json::read(&self.text);
        let is_number = reading.is_json() && reading.value().is_some_and(|value| value.is(Kind::Number));
        (self.is(Kind::String) && is_number).then(|| Json::numeral(self.text.trim()))
    }

    pub fn is_null_type(&self) -> bool {
        self.types() == Some(Types::of(Kind::Null))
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

    /// Whether it has OpenAPI's `"nullable": true`.
    pub fn is_marked_nullable(&self) -> bool {
        self.get("nullable").is_some_and(Json::is_true)
    }

    /// Whether `additionalProperties` is a schema that asks for something, and not `true`, `false` or `{}`.
    pub fn describes_other_properties(&self) -> bool {
        self.get("additionalProperties").is_some_and(|rest| rest.is(Kind::Object) && !rest.accepts_anything())
    }

    /// An object whose keys are not fixed, and whose values have a schema, as in `dict[str, int]`.
    pub fn is_map(&self) -> bool {
        self.list("properties").is_empty()
            && (self.describes_other_properties() || !self.list("patternProperties").is_empty())
    }

    /// The properties that `required` does not name.
    pub fn optional_names(&self) -> Vec<&str> {
        names_missing(self.property_names(), self.required_names())
    }

    /// The names in `required` that `properties` does not have.
    pub fn undeclared_names(&self) -> Vec<&str> {
        names_missing(self.required_names(), self.property_names())
    }

    /// The schema of each property, by its name.
    pub fn properties_by_name(&self) -> HashMap<&str, &Json<'a>> {
        self.get("properties").map(Json::by_name).unwrap_or_default()
    }

    pub fn property_names(&self) -> Vec<&str> {
        self.get("properties").map_or(&[][..], Json::members).iter().map(|property| &*property.name).collect()
    }

    pub fn required_names(&self) -> Vec<&str> {
        self.get("required").map_or(&[][..], Json::items).iter().map(|name| &*name.text).collect()
    }
}
