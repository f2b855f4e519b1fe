//! The stages that a schema passes before it is built. The first fault wins.

use super::build::ProgramBuilder;
use super::identifiers::{Identifiers, LATEST, meta_schema};
use super::javascript::{double, is_inherited, is_truthy};
use super::program::Program;
use super::resolve::RootSchema;
use super::{NoVerdict, SchemaFault, Setup, Unbuilt, address, run};
use crate::limits;
use crate::schema::{Draft, Keyword, Patterns, ValueShape};
use crate::text::json::{Kind, Value};

pub fn admit<'a>(
    schema: Value<'a>,
    setup: Setup,
    is_known_legal: bool,
    patterns: &Patterns<'a>,
) -> Result<Program<'a>, Unbuilt> {
    let id = root_id(schema)?;
    address::check_printable(id)?;
    let identifiers = Identifiers::scan(schema, id)?;
    let is_taken = identifiers.get(id)?.is_some() || meta_schema(id).is_some() || is_inherited(id.as_bytes());
    if is_taken && !id.is_empty() && !id.starts_with('#') {
        return Err(SchemaFault::Identifier.saying(format!("schema with key or id \"{id}\" already exists")));
    }
    let build = |root| ProgramBuilder::run(root, RootSchema { schema, id }, setup, &identifiers, patterns);
    if let Some(meta) = meta_schema_to_run(RootSchema { schema, id }, setup, is_known_legal, &identifiers)? {
        let budget = limits::step_budget(schema.range().len());
        let faults = run::all_failures(&build(meta)?, schema, budget)?;
        if !faults.is_empty() {
            let clauses: Vec<_> =
                faults.iter().map(|fault| format!("data{} {}", fault.instance_path, fault.message)).collect();
            return Err(
                SchemaFault::IllegalValue.saying(format!("schema is invalid: {}", clauses.join(", ")))
            );
        }
    }
    build(RootSchema { schema, id })
}

fn root_id(schema: Value<'_>) -> Result<&str, Unbuilt> {
    let refuse = |message| Err(SchemaFault::IllegalValue.saying(message));
    match (schema.kind(), schema.get("$id").filter(|&id| is_truthy(id))) {
        (Kind::Boolean, _) => Err(SchemaFault::BooleanRoot
            .saying(r#"the schema must be an object: write {} for true, or {"not": {}} for false"#)),
        (Kind::Null, _) => refuse("Cannot read properties of null (reading '$id')"),
        (Kind::Number | Kind::String, _) => refuse("schema must be object or boolean"),
        (_, None) => Ok(""),
        (_, Some(id)) if id.is(Kind::String) => Ok(address::trim(id.as_str().ok_or(address::UNUSUAL)?)),
        _ => refuse("id.replace is not a function"),
    }
}

/// The meta-schema that `$schema` names, unless it is the usual one and is sure to pass.
fn meta_schema_to_run<'a>(
    root: RootSchema<'a>,
    setup: Setup,
    is_known_legal: bool,
    identifiers: &Identifiers,
) -> Result<Option<RootSchema<'a>>, Unbuilt> {
    let declared = match setup {
        Setup::Verdict => root.schema.get("$schema"),
        Setup::WithoutSchemaLine => None,
        Setup::McpClient | Setup::McpClient2020 => return Ok(None),
    };
    let declared = match declared {
        Some(declared) if !declared.is(Kind::String) => {
            return Err(SchemaFault::Dialect.saying("$schema must be a string"));
        }
        Some(declared) => declared.as_str().ok_or(address::UNUSUAL)?,
        None => "",
    };
    let uri = if declared.is_empty() { LATEST } else { address::trim(declared) };
    if matches!(uri, LATEST | "https://json-schema.org/draft/2020-12/schema")
        && (is_known_legal || is_surely_legal(root.schema))
    {
        return Ok(None);
    }
    if let Some(meta) = meta_schema(uri) {
        return Ok(Some(RootSchema::of_meta_schema(meta)));
    }
    if uri == root.id {
        return Ok(Some(root));
    }
    address::check_printable(uri)?;
    let (document, _) = crate::schema::uri::split(uri);
    let may_be_known = document != uri && (document == root.id || meta_schema(document).is_some());
    if may_be_known || is_inherited(uri.as_bytes()) || identifiers.get(document)?.is_some() {
        return Err(NoVerdict::Unmodelled("a $schema that points into another schema").into());
    }
    Err(SchemaFault::Dialect.saying(format!("no schema with key or ref \"{declared}\"")))
}

/// A quick check that spares most schemas a run of the meta-schema, which is slow and only needed for its wording.
fn is_surely_legal(schema: Value) -> bool {
    let is_legal = |keyword: Keyword, value: Value| {
        let shape = match keyword {
            Keyword::LegacyId | Keyword::AdditionalItems => return true,
            // It can be positive and still round to zero.
            Keyword::MultipleOf => return double(value) > 0.0,
            Keyword::RecursiveAnchor => ValueShape::Anchor,
            _ => keyword.shape(),
        };
        let mut is_legal = shape.admits(value, Draft::V2020);
        shape.each_subschema(value, |subschema| is_legal = is_legal && is_surely_legal(subschema));
        is_legal
    };
    matches!(schema.kind(), Kind::Object | Kind::Boolean)
        && schema
            .members()
            .all(|member| Keyword::named(member.name()).is_none_or(|keyword| is_legal(keyword, member.value)))
}
