//! Writes older drafts' forms, and well-known slips, as JSON Schema 2020-12.

use super::Rewriter;
use super::plan::REVERSING;
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::providers::rules::is_illegal;
use crate::read::schemas::target::Target;
use crate::schema::{Compiled, Draft, IssueKind, Keyword, Types, ValueShape};
use crate::text::json::{Kind, Value};
use crate::text::tree::{Json, names_missing};

const DRAFT_2020: &str = "https://json-schema.org/draft/2020-12/schema";

/// The values of the constraints that the schema's own draft ignores.
pub fn ignored_keywords<'c, 'a>(compiled: &'c Compiled<'a>) -> impl Iterator<Item = (Value<'a>, Draft)> + 'c {
    compiled.issues.iter().filter_map(|issue| match issue.kind {
        IssueKind::BesideRef(draft) => Some((issue.at, draft)),
        IssueKind::NotInDraft(keyword, draft)
            if keyword.constrains() && keyword != Keyword::AdditionalItems =>
        {
            Some((issue.at, draft))
        }
        _ => None,
    })
}

/// The type that a name from another language, or in another case, stands for.
fn type_meant_by(name: &str) -> Option<Types> {
    let lower_case = name.to_ascii_lowercase();
    let standard = match &*lower_case {
        "str" => "string",
        "int" => "integer",
        "float" | "double" => "number",
        "bool" => "boolean",
        "list" | "tuple" => "array",
        "dict" => "object",
        "none" => "null",
        "any" => return Some(Types::ANY),
        other => other,
    };
    Types::named(standard.as_bytes())
}

impl<'a> Rewriter<'a> {
    /// Upgrades every subschema at once, since one schema cannot be half in each draft.
    pub(super) fn legalise(&mut self, root: &mut Json<'a>) {
        let mut uses_new_forms = false;
        root.each_schema(&mut |schema| {
            uses_new_forms |= self.upgrade_tuple(schema);
            for bound in schema.upgrade_bounds() {
                uses_new_forms = true;
                self.record_in(
                    schema,
                    Keeps,
                    format!("Wrote draft 4's boolean \"{bound}\" as later drafts do."),
                );
            }
            self.gather_required(schema);
            let illegal = schema.members().iter().filter(|member| is_illegal(member));
            for keyword in illegal.map(|member| member.name.clone()).collect::<Vec<_>>() {
                self.mend_value(schema, &keyword);
            }
            self.mend_shorthands(schema);
        });
        let names_another_draft = match root.text_of("$schema") {
            Some(declared) => declared != DRAFT_2020,
            None => self.has_given_draft,
        };
        if uses_new_forms && names_another_draft {
            root.set("$schema", Json::string(DRAFT_2020));
            self.record(Keeps, r#"Set "$schema" to 2020-12."#);
        }
    }

    /// True if the schema had a list in `items`.
    fn upgrade_tuple(&mut self, schema: &mut Json<'a>) -> bool {
        let Some(tuple) = schema.get("items").filter(|items| items.is(Kind::Array)) else {
            return false;
        };
        let is_empty = tuple.children.is_empty();
        schema.remove("prefixItems");
        if is_empty {
            schema.remove("items");
        }
        schema.rename("items", "prefixItems");
        schema.rename("additionalItems", "items");
        self.record_in(schema, Keeps, r#"Wrote the list in "items" as "prefixItems"."#);
        true
    }

    /// Draft 3 has `"required": true` in each property.
    fn gather_required(&mut self, schema: &mut Json<'a>) {
        let is_flag = |member: &Json| member.name == "required" && member.is(Kind::Boolean);
        let mut has_flags = !schema.take_where(&is_flag).is_empty();
        let mut names = Vec::new();
        for property in
            schema.get_mut("properties").into_iter().flat_map(|properties| &mut properties.children)
        {
            for flag in property.take_where(&is_flag) {
                has_flags = true;
                if flag.is_true() {
                    names.push(property.name.to_string());
                }
            }
        }
        let has_repeats = schema.get("required").is_some_and(|list| list.is(Kind::Array) && is_illegal(list));
        if has_repeats || !names.is_empty() {
            let all = schema.required_names().into_iter().chain(names.iter().map(|name| &**name)).collect();
            let list = Json::array(names_missing(all, Vec::new()).into_iter().map(Json::string).collect());
            schema.set("required", list);
        }
        if has_flags || has_repeats {
            self.record_in(
                schema,
                Keeps,
                r#"Wrote "required" as a list of the object's property names, each once."#,
            );
        }
    }

    /// Corrects or removes an illegal value. One with no sure meaning is left, and then stops the rewrite.
    fn mend_value(&mut self, schema: &mut Json<'a>, name: &str) {
        let is_open_api = self.target() == Target::GeminiOpenApi;
        let Some((member, keyword)) = schema.get(name).and_then(|member| Some((member, member.keyword()?)))
        else {
            return;
        };
        match keyword.shape() {
            _ if member.is(Kind::Null) || !keyword.constrains() => {
                schema.remove(name);
            }
            ValueShape::Types if !(is_open_api && schema.types().is_some()) => {
                let names =
                    if member.is(Kind::Array) { member.items() } else { std::slice::from_ref(member) };
                match names.iter().try_fold(Types::NONE, |all, name| Some(all | type_meant_by(&name.text)?)) {
                    Some(Types::ANY) => {
                        schema.remove(name);
                    }
                    Some(types) if types != Types::NONE => schema.set_types(types),
                    _ => return,
                }
            }
            ValueShape::Count
            | ValueShape::Number
            | ValueShape::PositiveNumber
            | ValueShape::ExclusiveBound
                if let Some(number) = member.unquoted_number().filter(|_| !is_open_api) =>
            {
                schema.set(name, number);
            }
            // PHP prints an empty map as `[]`.
            ValueShape::SchemaMap if member.is(Kind::Array) && member.children.is_empty() => {
                schema.set(name, Json::object())
            }
            _ => return,
        }
        let verb = if schema.has(name) { "Corrected" } else { "Removed" };
        self.record_in(
            schema,
            Keeps,
            format!("{verb} \"{name}\", whose value JSON Schema 2020-12 does not allow."),
        );
    }

    /// As in `"items": "string"` and `"name": "string"`.
    fn mend_shorthands(&mut self, schema: &mut Json<'a>) {
        for member in &mut schema.children {
            let subschemas = match &*member.name {
                "properties" => &mut member.children[..],
                "items" => std::slice::from_mut(member),
                _ => &mut [],
            };
            for subschema in subschemas.iter_mut().filter(|subschema| subschema.is(Kind::String)) {
                let Some(types) = type_meant_by(&subschema.text) else { continue };
                self.record_in(subschema, Keeps, "Wrote the name of a type as a schema.");
                subschema.replace(Json::object());
                if types != Types::ANY {
                    subschema.set_types(types);
                }
            }
        }
    }

    /// A provider ignores `$schema`, so a keyword that the schema's own draft lacks still counts there. That is
    /// recorded as a change.
    pub(super) fn admit_ignored_keywords(&mut self, compiled: &Compiled<'a>) {
        if let Some((_, draft)) = ignored_keywords(compiled).next() {
            self.record(Narrows, format!("Some keywords of this schema have no effect in {draft}. A provider applies them, and so may the rewrite."));
            if self.original.any_key(&|key| REVERSING.iter().any(|keyword| keyword.as_bytes() == key)) {
                self.record(Widens, r#"Within a condition or a "oneOf", applying those keywords can also make invalid answers valid."#);
            }
        }
    }
}
