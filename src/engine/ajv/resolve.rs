//! Where Ajv takes a `$ref`.

use super::identifiers::{Identifiers, meta_schema};
use super::javascript::{is_inherited, is_truthy};
use super::keywords::is_active;
use super::{NoVerdict, SchemaFault, Unbuilt, address};
use crate::schema::uri;
use crate::text::json::{Kind, PathStep, Paths, Value, pointer_name};

/// Ajv follows about 3,000 aliases before its stack ends. Any chain this long is a loop, or as good as one.
const MOST_ALIASES: usize = 200;

const ODD_POINTER: NoVerdict =
    NoVerdict::Unmodelled("a $ref that points into a JavaScript value's own properties");

/// A whole document: the user's schema or a meta-schema.
#[derive(Clone, Copy)]
pub struct RootSchema<'a> {
    pub schema: Value<'a>,
    pub id: &'a str,
}

impl<'a> RootSchema<'a> {
    pub fn of_meta_schema(schema: Value<'a>) -> Self {
        RootSchema { schema, id: schema.get("$id").and_then(Value::as_str).unwrap_or_default() }
    }

    pub fn target(self) -> RefTarget<'a> {
        RefTarget { schema: self.schema, base: self.id.into(), root: self }
    }
}

/// A schema that a reference leads to, with the base of its own references and the document that it is in.
#[derive(Clone)]
pub struct RefTarget<'a> {
    pub schema: Value<'a>,
    pub base: String,
    pub root: RootSchema<'a>,
}

pub enum Resolution<'a> {
    Schema(RefTarget<'a>),
    /// A name such as `constructor`, which JavaScript finds in every object. It is a function, and has no keywords.
    Function,
    Nothing,
}

pub struct Resolver<'a, 'b> {
    /// The user's schema.
    pub own: RootSchema<'a>,
    pub identifiers: &'b Identifiers<'a>,
    pub paths: Paths,
}

impl<'a> Resolver<'a, '_> {
    /// Finds a resolved reference that stands in `root`, where the base is `base`.
    pub fn find(&mut self, uri: &str, root: RootSchema<'a>, base: &str) -> Result<Resolution<'a>, Unbuilt> {
        if let Some(schema) = self.identifiers.get(uri)? {
            return match uri.chars().next() {
                None => Err(address::UNUSUAL.into()),
                Some('#') => Ok(Resolution::Schema(RefTarget { schema, base: base.into(), root })),
                Some(_) => self.reach(schema, 0),
            };
        }
        if uri == self.own.id {
            return Ok(Resolution::Schema(self.own.target()));
        }
        if is_inherited(uri.as_bytes()) {
            return Ok(Resolution::Function);
        }
        self.find_by_pointer(uri, root, 0)
    }

    fn find_by_pointer(
        &mut self,
        uri: &str,
        root: RootSchema<'a>,
        aliases: usize,
    ) -> Result<Resolution<'a>, Unbuilt> {
        if aliases > MOST_ALIASES {
            return Err(NoVerdict::Overflow.into());
        }
        address::check_printable(uri)?;
        let (document, fragment) = uri::split(uri);
        let start = if document == uri::split(root.id).0 {
            root.target()
        } else if let Some(schema) = self.identifiers.get(document)? {
            match self.reach(schema, aliases + 1)? {
                Resolution::Schema(target) if target.schema.is_container() => target,
                _ => return Ok(Resolution::Nothing),
            }
        } else if let Some(schema) = meta_schema(document) {
            let target = RootSchema::of_meta_schema(schema).target();
            if fragment.is_empty() {
                return Ok(Resolution::Schema(target));
            }
            target
        } else {
            let coarse = address::coarse(document);
            let may_normalise_to_known =
                coarse == address::coarse(root.id) || coarse.contains("json-schema.org/draft/2020-12/");
            return if may_normalise_to_known {
                Err(address::UNUSUAL.into())
            } else {
                Ok(Resolution::Nothing)
            };
        };
        if !fragment.starts_with('/') {
            return Ok(Resolution::Nothing);
        }
        self.follow(start, fragment, aliases)
    }

    /// Ajv keeps an `$id` as the pointer to it, and follows that.
    fn reach(&mut self, schema: Value<'a>, aliases: usize) -> Result<Resolution<'a>, Unbuilt> {
        let mut target = self.own.target();
        for step in self.paths.find(self.own.schema, schema).0 {
            let name = if let PathStep::Member(member) = step { member.name() } else { b"" };
            if name.contains(&b'%') {
                return Err(address::UNUSUAL.into());
            }
            enter(&mut target, name, step.value())?;
        }
        self.past_alias(target, aliases)
    }

    fn follow(
        &mut self,
        mut target: RefTarget<'a>,
        pointer: &str,
        aliases: usize,
    ) -> Result<Resolution<'a>, Unbuilt> {
        let mut parts = pointer.split('/').skip(1).peekable();
        while let Some(part) = parts.next() {
            let part = uri::decode(part).ok_or(address::UNUSUAL)?;
            let name = pointer_name(&part);
            match (self.paths.child(target.schema, &name), target.schema.kind()) {
                (Some(child), _) => enter(&mut target, name.as_bytes(), child)?,
                (None, Kind::Boolean) => return Ok(Resolution::Nothing),
                (None, Kind::Object) if !is_inherited(name.as_bytes()) => return Ok(Resolution::Nothing),
                (None, Kind::Object) if parts.peek().is_none() => return Ok(Resolution::Function),
                (None, Kind::Array) if name.parse::<u32>().is_ok() => return Ok(Resolution::Nothing),
                _ => return Err(ODD_POINTER.into()),
            }
        }
        self.past_alias(target, aliases)
    }

    /// A target whose only active keyword is `$ref` stands for what that points to.
    fn past_alias(&mut self, target: RefTarget<'a>, aliases: usize) -> Result<Resolution<'a>, Unbuilt> {
        let is_alias =
            || !target.schema.members().any(|member| member.name() != b"$ref" && is_active(member.name()));
        if let Some(reference) = target.schema.get("$ref")
            && is_truthy(reference)
            && is_alias()
        {
            let uri = address::resolve(&target.base, reference.as_str().ok_or(address::UNUSUAL)?)?;
            match self.find_by_pointer(&uri, target.root, aliases + 1)? {
                Resolution::Nothing => {}
                found => return Ok(found),
            }
        }
        Ok(Resolution::Schema(target))
    }
}

/// Takes one step of a pointer. An `$id` on the way changes the base, except in a map of names.
fn enter<'a>(target: &mut RefTarget<'a>, name: &[u8], child: Value<'a>) -> Result<(), Unbuilt> {
    if child.is(Kind::Null) {
        return Err(SchemaFault::Reference.saying("Cannot read properties of null (reading '$id')"));
    }
    let is_map =
        matches!(name, b"properties" | b"patternProperties" | b"enum" | b"dependencies" | b"definitions");
    if !is_map
        && let Some(id) = child.get("$id")
        && is_truthy(id)
    {
        target.base = address::resolve(&target.base, id.as_str().ok_or(address::UNUSUAL)?)?;
    }
    target.schema = child;
    Ok(())
}
