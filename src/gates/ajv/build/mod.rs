//! Builds what is reachable from the root, in Ajv's order, so that the first fault is Ajv's too.

mod arrays;
mod draft7;
mod logic;
mod objects;
mod references;

use std::sync::Arc;
use std::sync::LazyLock;

use hashbrown::{HashMap, HashSet};
use memchr::memmem::Finder;

use super::evaluated::{Effect, Record, Records};
use super::identifiers::Identifiers;
use super::javascript::{double, is_truthy};
use super::keywords::{self, GROUPS, is_trivial};
use super::program::{Assertion, Check, Place, PlaceId, Program, Rest, Step, UnitId};
use super::resolve::{Resolver, Root, Target};
use super::{NoVerdict, SchemaFault, Setup, Unbuilt, address};
use crate::json::{Kind, Paths, Value, ValueId, ValueSet};
use crate::schema::{Keyword, Keywords, Pattern, PatternFault, Patterns, Types};

/// Each check nests the rest of its group one block deeper, and Node 20 overflows near 1,570 blocks.
const MOST_BLOCKS: usize = 1_300;
const BLOCKS_PER_LEVEL: usize = 4;
/// Ajv's compiler overflows near 400 schemas within each other.
const MOST_LEVELS: usize = 300;
/// Inlining can multiply a schema.
const MOST_PLACES: usize = 1_000_000;

type Built<T> = Result<T, Unbuilt>;

pub struct Builder<'a, 'b> {
    program: Program<'a>,
    setup: Setup,
    resolver: Resolver<'a, 'b>,
    patterns: &'b Patterns<'a>,
    /// Without `unevaluated*` or `patternProperties`, no record can show, and none is kept.
    keeps_records: bool,
    /// By root and resolved reference.
    known: HashMap<(ValueId, String), references::Known<'a>>,
    /// A whole document is one unit, by whatever URI it is reached.
    roots: HashMap<ValueId, UnitId>,
    /// The units being built, outermost first.
    open: Vec<(Target<'a>, UnitId)>,
    /// Inlined targets that have no flags or cells, and so can be shared between places.
    shared: HashMap<ValueId, (PlaceId, Records<'a>)>,
    /// The `$dynamicAnchor`s built so far, by root.
    anchors: HashSet<(ValueId, &'a [u8])>,
    /// Why there is no verdict even if the rest compiles.
    doubt: Option<NoVerdict>,
    levels: usize,
    blocks: usize,
}

/// Where a schema stands.
#[derive(Clone, Copy)]
struct Scope<'a, 's> {
    unit: UnitId,
    root: Root<'a>,
    base: &'s str,
    is_async: bool,
}

/// A place while it is being built.
struct Site<'a, 's> {
    scope: Scope<'a, 's>,
    keywords: &'s Keywords<'a>,
    is_unit_body: bool,
    group: Option<Kind>,
    steps: Vec<Step<'a>>,
    records: Records<'a>,
}

impl<'a> Site<'a, '_> {
    fn add(&mut self, check: Check<'a>) {
        self.steps.push(Step { group: self.group, check });
    }

    fn assert(&mut self, assertion: Assertion<'a>) {
        self.add(Check::Assert(assertion));
    }

    fn add_effects(&mut self, effects: Vec<Effect<'a>>) {
        if !effects.is_empty() {
            self.add(Check::Effects(effects));
        }
    }

    fn merge(&mut self, child: Records<'a>) -> Vec<Effect<'a>> {
        let mut effects = Vec::new();
        self.records.iter_mut().zip(child).for_each(|(own, child)| own.merge(child, &mut effects));
        effects
    }
}

impl<'a, 'b> Builder<'a, 'b> {
    /// Builds `start`, which is the user's schema `own` or a meta-schema for it.
    pub fn run(
        start: Root<'a>,
        own: Root<'a>,
        setup: Setup,
        identifiers: &'b Identifiers<'a>,
        patterns: &'b Patterns<'a>,
    ) -> Built<Program<'a>> {
        static SHOW_RECORDS: LazyLock<[Finder; 2]> =
            LazyLock::new(|| ["unevaluated", "patternProperties"].map(Finder::new));
        let mut builder = Builder {
            program: Program::default(),
            setup,
            resolver: Resolver { own, identifiers, paths: Paths::default() },
            patterns,
            keeps_records: SHOW_RECORDS.iter().any(|word| own.schema.mentions(word) > 0),
            known: HashMap::new(),
            roots: HashMap::new(),
            open: Vec::new(),
            shared: HashMap::new(),
            anchors: HashSet::new(),
            doubt: is_async(start.schema).then_some(NoVerdict::Promise),
            levels: 0,
            blocks: 0,
        };
        builder.program.places.reserve(start.schema.range().len() / 64);
        builder.unit(start.target())?;
        builder.doubt.map_or(Ok(builder.program), |doubt| Err(doubt.into()))
    }

    fn subschema(&mut self, schema: Value<'a>, scope: Scope<'a, '_>) -> Built<(PlaceId, Records<'a>)> {
        self.place(schema, scope, false)
    }

    /// A subschema whose record does not matter. Nothing if it is trivial.
    fn optional(&mut self, schema: Value<'a>, scope: Scope<'a, '_>) -> Built<Option<PlaceId>> {
        match keywords::bare_type(schema) {
            // Most places are these, and need none of the rest.
            Some(early_types) => Ok(Some(self.add_place(Place::new(schema, early_types, Vec::new()), scope))),
            None if is_trivial(schema) => Ok(None),
            None => Ok(Some(self.subschema(schema, scope)?.0)),
        }
    }

    fn add_place(&mut self, place: Place<'a>, scope: Scope<'a, '_>) -> PlaceId {
        self.program.units[scope.unit].places += 1;
        self.program.places.push(place);
        self.program.places.len() - 1
    }

    /// The same for one of a series, each of which nests those after it.
    fn nested(&mut self, schema: Value<'a>, scope: Scope<'a, '_>) -> Built<Option<PlaceId>> {
        let place = self.optional(schema, scope)?;
        self.nest(usize::from(place.is_some())).map(|()| place)
    }

    fn rest(&mut self, schema: Value<'a>, scope: Scope<'a, '_>) -> Built<Option<Rest>> {
        if schema.boolean() == Some(false) {
            Ok(Some(Rest::Forbidden))
        } else {
            Ok(self.optional(schema, scope)?.map(Rest::Checked))
        }
    }

    fn place(
        &mut self,
        source: Value<'a>,
        scope: Scope<'a, '_>,
        is_unit_body: bool,
    ) -> Built<(PlaceId, Records<'a>)> {
        if source.is(Kind::Null) {
            return Err(NoVerdict::Unmodelled("null where a schema belongs").into());
        }
        self.levels += 1;
        let outer_blocks = self.blocks;
        self.nest(BLOCKS_PER_LEVEL)?;
        let mut is_async = false;
        let mut keywords =
            Keywords::read(source, |other| is_async |= other.name() == b"$async" && is_truthy(other.value));
        if self.setup == Setup::McpClient {
            draft7::drop_later_keywords(&mut keywords)?;
        }
        let id =
            keywords.get(Keyword::Id).filter(|&id| !is_unit_body && is_truthy(id) && !is_trivial(source));
        let own_base =
            id.map(|id| address::resolve(scope.base, id.as_str().ok_or(address::UNUSUAL)?)).transpose()?;
        if is_async && !scope.is_async && !is_trivial(source) {
            return Err(SchemaFault::Async.saying("async schema in sync schema"));
        }
        let scope = Scope { base: own_base.as_deref().unwrap_or(scope.base), ..scope };
        let mut site = Site {
            scope,
            keywords: &keywords,
            is_unit_body,
            group: None,
            steps: Vec::new(),
            records: Records::default(),
        };
        if source.boolean() == Some(false) {
            site.assert(Assertion::False);
        }
        let early_types = self.groups(&mut site)?;
        self.levels -= 1;
        self.blocks = outer_blocks;
        Ok((self.add_place(Place::new(source, early_types, site.steps), scope), site.records))
    }

    /// Adds the steps, and gives the types to check before them.
    fn groups(&mut self, site: &mut Site<'a, '_>) -> Built<Types> {
        let keywords = site.keywords;
        let mut early_types = keywords::types(keywords.get(Keyword::Type), keywords.get(Keyword::Nullable))?;
        let is_repeated = keywords.get(Keyword::Type).is_some_and(|list| list.len() > early_types.len());
        // A `type` that names types has nothing left to do in its group.
        let present = if early_types == Types::NONE {
            keywords.present
        } else {
            keywords.present.without(Keyword::Type)
        };
        for group in GROUPS.iter().filter(|group| group.keywords.meets(present)) {
            site.group = group.kind;
            site.steps.reserve(if group.kind == Some(Kind::Object) { 5 } else { 0 });
            if group.kind.is_some_and(|kind| early_types == Types::of(kind)) && !is_repeated {
                early_types = Types::NONE;
                site.add(Check::DeferredType);
            }
            let survey = if group.kind == Some(Kind::Object) { self.begin_survey(site) } else { None };
            for &keyword in group.order.iter().filter(|&&keyword| present.has(keyword)) {
                if let Some(value) = keywords.get(keyword) {
                    if self.setup == Setup::McpClient && self.draft7_keyword(keyword, value, site)? {
                        continue;
                    }
                    keywords::check_value(keyword, value)?;
                    self.keyword(keyword, value, site, survey)?;
                }
            }
        }
        Ok(if early_types == Types::NONE { Types::ANY } else { early_types })
    }

    fn keyword(
        &mut self,
        keyword: Keyword,
        value: Value<'a>,
        site: &mut Site<'a, '_>,
        survey: Option<usize>,
    ) -> Built<()> {
        use Keyword::*;
        match keyword {
            DynamicAnchor | RecursiveAnchor => self.dynamic_anchor(value, site)?,
            DynamicRef | RecursiveRef => self.dynamic_reference(keyword, value, site)?,
            Ref => self.reference(value, site)?,
            LegacyId => {
                return Err(
                    SchemaFault::LegacyId.saying(r#"NOT SUPPORTED: keyword "id", use "$id" for schema ID"#)
                );
            }
            Const => site.assert(Assertion::Const(value)),
            Enum if value.len() == 0 => {
                return Err(SchemaFault::EmptyEnum.saying("enum must have non-empty array"));
            }
            Enum => site.assert(Assertion::Enum(ValueSet::new(value))),
            Not => self.not(value, site)?,
            AnyOf => self.any_of(value, site)?,
            OneOf => self.one_of(value, site)?,
            AllOf => self.all_of(value, site)?,
            If => self.conditional(value, site)?,
            Maximum | Minimum | ExclusiveMaximum | ExclusiveMinimum | MultipleOf | MaxLength | MinLength
            | MaxItems | MinItems | MaxProperties | MinProperties => {
                site.assert(Assertion::Limit(keyword, double(value)))
            }
            Pattern => site.assert(Assertion::Pattern(self.pattern(value)?)),
            PrefixItems => self.prefix_items(value, site)?,
            Items => self.items(value, site)?,
            Contains => self.contains(value, site)?,
            UniqueItems => self.unique_items(value, site)?,
            UnevaluatedItems | UnevaluatedProperties => self.unevaluated(keyword, value, site)?,
            Required => self.required(value, site)?,
            PropertyNames => self.property_names(value, site)?,
            AdditionalProperties => self.additional_properties(value, site)?,
            Dependencies | DependentRequired | DependentSchemas => self.dependencies(keyword, value, site)?,
            Properties => self.properties(value, site, survey)?,
            PatternProperties => self.pattern_properties(value, site)?,
            _ => {}
        }
        Ok(())
    }

    fn unevaluated(&mut self, keyword: Keyword, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        let is_items = keyword == Keyword::UnevaluatedItems;
        let record = std::mem::replace(&mut site.records[usize::from(is_items)], Record::All);
        if !record.is_all()
            && let Some(rest) = self.rest(schema, site.scope)?
        {
            if let (false, Record::Fixed(evaluated)) = (is_items, &record) {
                self.nest(evaluated.names.len())?;
            }
            site.add(if is_items {
                Check::UnevaluatedItems(record, rest)
            } else {
                Check::UnevaluatedProperties(record, rest)
            });
        }
        Ok(())
    }

    fn pattern(&self, written: Value<'a>) -> Built<Arc<Pattern<'a>>> {
        let pattern = self.patterns.get(written);
        match pattern.fault {
            None => Ok(pattern),
            Some(PatternFault::TooLarge) => Err(NoVerdict::NearOverflow.into()),
            Some(fault) => Err(SchemaFault::Pattern
                .saying(format!("Invalid regular expression: /{}/u: {fault}", written.to_text()))),
        }
    }

    fn mark_all(&self, record: &mut Record) {
        if self.keeps_records {
            *record = Record::All;
        }
    }

    /// Counts blocks that stay open until the end of the schema.
    fn nest(&mut self, blocks: usize) -> Built<()> {
        self.blocks += blocks;
        let is_too_large =
            self.blocks > MOST_BLOCKS || self.levels > MOST_LEVELS || self.program.places.len() > MOST_PLACES;
        if is_too_large { Err(NoVerdict::NearOverflow.into()) } else { Ok(()) }
    }
}

fn is_async(schema: Value) -> bool {
    schema.get("$async").is_some_and(is_truthy)
}
