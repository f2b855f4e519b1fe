//! Remedies for Gemini's OpenAPI dialect, and for its `nullable` elsewhere.

use super::Rewriter;
use super::constraints::kind_of;
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::read::schemas::target::{Target, Use};
use crate::schema::Types;
use crate::text::json::Kind;
use crate::text::tree::Json;

fn is_null(value: &Json) -> bool {
    value.is(Kind::Null)
}

impl<'a> Rewriter<'a> {
    /// Writes `nullable` as JSON Schema does, so that it survives a merge.
    pub(super) fn absorb_nullable(&mut self, schema: &mut Json<'a>) {
        let Some(flag) = schema.remove("nullable").filter(Json::is_true) else { return };
        schema.add_null_type();
        // In Gemini's dialect, and where a rewrite wrote it, `nullable` also lets null through an `enum` or `anyOf`.
        if self.is_dialect || flag.source.is_none() {
            schema.list_null();
        }
    }

    /// Writes a list of types as one with `nullable`, or as a branch for each.
    pub(super) fn split_types(&mut self, schema: &mut Json<'a>) {
        self.absorb_nullable(schema);
        let Some(types) = schema.types() else { return };
        let allows =
            |own: &Types| schema.literals().is_none_or(|values| values.iter().any(|value| value.fits(*own)));
        let each: Vec<Types> =
            types.names().filter_map(|name| Types::named(name.as_bytes())).filter(allows).collect();
        match each[..] {
            [] => {
                schema.replace(Json::boolean(false));
            }
            [only] => keep_only(schema, only),
            [only, last] if last.has(Kind::Null) && self.target() == Target::GeminiOpenApi => {
                keep_only(schema, only);
                schema.set("nullable", Json::boolean(true));
                self.needs_dialect |= schema.has("enum");
                return self.record(Keeps, r#"Wrote the type null as "nullable": true."#);
            }
            _ => {
                branch_by_type(schema, &each);
                return self
                    .record(Keeps, r#"Wrote the list of types as an "anyOf" with a branch for each."#);
            }
        }
        self.record(Keeps, "Wrote the list of types as the one that a value can have.");
    }

    /// The dialect lists only strings, and no empty one. In a format, strings may stand for numbers.
    pub(super) fn make_enum_strings(&mut self, schema: &mut Json<'a>) {
        let Some(types) = schema.types() else { return };
        let Some(values) = schema.get_mut("enum") else { return };
        let is_numeric = types.has_some(Kind::Number);
        let is_quoted_number =
            |value: &Json| is_numeric && value.is(Kind::String) && value.number().is_some();
        let unfit =
            values.take_where(&|value| is_null(value) || !value.fits(types) && !is_quoted_number(value));
        let has_empty =
            !values.take_where(&|value| value.is(Kind::String) && value.text.is_empty()).is_empty();
        let has_others = values.children.iter().any(|value| !value.is(Kind::String));
        let is_exhausted = values.children.is_empty();
        let allows_null = unfit.iter().any(is_null) && (types.has(Kind::Null) || schema.has("nullable"));
        if has_empty && is_exhausted {
            schema.remove("enum");
            schema.set("maxLength", Json::integer(0));
            return self.record(Keeps, r#"Wrote the empty string as "maxLength": 0."#);
        }
        if is_exhausted {
            schema.replace(if allows_null { Json::of_type("null") } else { Json::boolean(false) });
        }
        self.needs_dialect |= allows_null && !is_exhausted;
        if has_empty {
            self.record(Narrows, r#"Took the empty string out of "enum"."#);
        }
        if !unfit.is_empty() {
            self.record(Keeps, r#"Took out of "enum" the values that are not of its type."#);
        }
        if has_others && is_numeric && self.setting.usage == Use::Format {
            for value in &mut schema.get_or_add("enum", Json::null()).children {
                value.replace(Json::string(&value.text));
            }
            self.needs_dialect = true;
            self.record(Keeps, r#"Wrote the numbers in "enum" as strings. The answer still has numbers."#);
        } else if has_others {
            self.remove_and_restate(schema, "enum");
        }
    }

    /// Types in upper case tell a reader, Misfit included, that the schema is in the dialect.
    pub(super) fn mark_dialect(&mut self, root: &mut Json<'a>) {
        if !self.needs_dialect {
            return;
        }
        let mut has_respelt = false;
        root.each_schema(&mut |schema| {
            if let Some(name) =
                schema.text_of("type").filter(|name| name.bytes().any(|byte| byte.is_ascii_lowercase()))
            {
                has_respelt |= schema.get("type").is_some_and(|written| written.source.is_some());
                schema.set("type", Json::string(&name.to_ascii_uppercase()));
            }
            let is_authors_nullable =
                schema.get("nullable").is_some_and(|flag| flag.is_true() && flag.source.is_some());
            let has_authors_strings = schema.has_type(Kind::Number)
                && schema.list("enum").iter().any(|value| value.is(Kind::String) && value.source.is_some());
            if !self.is_dialect && (is_authors_nullable && schema.has("enum") || has_authors_strings) {
                self.record_in(schema, Widens, r#"In Gemini's dialect this "enum" allows more: null beside "nullable", and the numbers that its strings spell."#);
            }
        });
        if has_respelt {
            self.record(Keeps, "Wrote the types in upper case, which marks the schema as Gemini's dialect.");
        }
    }
}

/// Moves the schema's constraints into an `anyOf`, with a branch for each type.
fn branch_by_type(schema: &mut Json, types: &[Types]) {
    let mut constraints = Json::object();
    constraints.set_all(schema.take_where(&|member| member.constrains() || member.name == "format"));
    let mut branches = vec![constraints; types.len()];
    for (branch, &only) in branches.iter_mut().zip(types) {
        keep_only(branch, only);
    }
    schema.set("anyOf", Json::array(branches));
}

/// Leaves the schema one type, and what it says about that.
fn keep_only(schema: &mut Json, only: Types) {
    schema.set_types(only);
    let is_for_others = |member: &Json| match &*member.name {
        "format" => !only.has(Kind::String) && !only.has_some(Kind::Number),
        "enum" | "const" => only.has(Kind::Null),
        _ => kind_of(member).is_some_and(|kind| !only.has_some(kind)),
    };
    schema.take_where(&is_for_others);
    if let Some(values) = schema.get_mut("enum") {
        values.take_where(&|value| !value.fits(only));
    }
}
