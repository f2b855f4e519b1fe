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

use super::evaluated::{CellUpdate, Coverage, Coverages, ITEMS, PROPERTIES, allocate};
use super::identifiers::Identifiers;
use super::javascript::{double, is_truthy};
use super::keywords::{self, GROUPS, is_trivial};
use super::program::{Assertion, Check, FlagId, Instruction, Program, Rest, Section, SectionId, UnitId};
use super::resolve::{RefTarget, Resolver, RootSchema};
use super::{NoVerdict, SchemaFault, Setup, Unbuilt, address};
use crate::schema::{Keyword, Keywords, Pattern, PatternFault, Patterns, Types};
use crate::text::json::{Kind, Paths, Value, ValueId, ValueSet};

/// Each check nests the rest of its group one block deeper, and Node 20 overflows near 1,570 blocks.
const MOST_BLOCKS: usize = 1_300;
const BLOCKS_PER_LEVEL: usize = 4;
/// Ajv's compiler overflows near 400 schemas within each other.
const MOST_LEVELS: usize = 300;
/// Inlining can multiply a schema.
const MOST_SECTIONS: usize = 1_000_000;

/// Typical sizes, so that most lists are allocated only once.
const SCHEMA_BYTES_PER_SECTION: usize = 64;
const USUAL_OBJECT_INSTRUCTIONS: usize = 5;

type Built<T> = Result<T, Unbuilt>;

pub struct ProgramBuilder<'a, 'b> {
    program: Program<'a>,
    setup: Setup,
    resolver: Resolver<'a, 'b>,
    patterns: &'b Patterns<'a>,
    /// Coverage only affects a result under `unevaluated*` or `patternProperties`, so most schemas need none.
    tracks_coverage: bool,
    /// By root and resolved reference.
    callees: HashMap<(ValueId, String), references::Callee<'a>>,
    /// A whole document is one unit, by whatever URI it is reached.
    roots: HashMap<ValueId, UnitId>,
    /// The units being built, outermost first.
    open: Vec<(RefTarget<'a>, UnitId)>,
    /// Inlined targets that have no flags or cells, and so can be shared between sections.
    shared: HashMap<ValueId, (SectionId, Coverages<'a>)>,
    /// The `$dynamicAnchor`s built so far, by root.
    anchors: HashSet<(ValueId, &'a [u8])>,
    /// Why there is no verdict even if the rest compiles.
    doubt: Option<NoVerdict>,
    /// How deep Ajv's compiler would be: in schemas, and in blocks of the code that it writes.
    levels: usize,
    blocks: usize,
}

/// Where a schema stands.
#[derive(Clone, Copy)]
struct Scope<'a, 's> {
    unit: UnitId,
    root: RootSchema<'a>,
    base: &'s str,
    is_async: bool,
}

/// A section while it is being built.
struct OpenSection<'a, 'b, 's> {
    builder: &'s mut ProgramBuilder<'a, 'b>,
    scope: Scope<'a, 's>,
    keywords: &'s Keywords<'a>,
    is_unit_body: bool,
    group: Option<Kind>,
    instructions: Vec<Instruction<'a>>,
    coverages: Coverages<'a>,
}

impl<'a, 'b> ProgramBuilder<'a, 'b> {
    /// Builds `start`, which is the user's schema `own` or a meta-schema for it.
    pub fn run(
        start: RootSchema<'a>,
        own: RootSchema<'a>,
        setup: Setup,
        identifiers: &'b Identifiers<'a>,
        patterns: &'b Patterns<'a>,
    ) -> Built<Program<'a>> {
        static SHOW_COVERAGE: LazyLock<[Finder; 2]> =
            LazyLock::new(|| ["unevaluated", "patternProperties"].map(Finder::new));
        let mut builder = ProgramBuilder {
            program: Program::default(),
            setup,
            resolver: Resolver { own, identifiers, paths: Paths::default() },
            patterns,
            tracks_coverage: SHOW_COVERAGE.iter().any(|word| own.schema.mentions(word) > 0),
            callees: HashMap::new(),
            roots: HashMap::new(),
            open: Vec::new(),
            shared: HashMap::new(),
            anchors: HashSet::new(),
            doubt: is_async(start.schema).then_some(NoVerdict::Promise),
            levels: 0,
            blocks: 0,
        };
        builder.program.sections.reserve(start.schema.range().len() / SCHEMA_BYTES_PER_SECTION);
        builder.unit(start.target())?;
        match builder.doubt {
            Some(doubt) => Err(doubt.into()),
            None => Ok(builder.program),
        }
    }

    fn add_section(&mut self, section: Section<'a>, scope: Scope<'a, '_>) -> SectionId {
        self.program.units[scope.unit].sections += 1;
        self.program.sections.push(section);
        self.program.sections.len() - 1
    }

    fn section(
        &mut self,
        source: Value<'a>,
        scope: Scope<'a, '_>,
        is_unit_body: bool,
    ) -> Built<(SectionId, Coverages<'a>)> {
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
        if matches!(self.setup, Setup::McpClient | Setup::McpClient2020) {
            draft7::refuse_format_limits(&keywords)?;
        }
        let mut own_base = None;
        if let Some(id) = keywords.get(Keyword::Id)
            && !is_unit_body
            && is_truthy(id)
            && !is_trivial(source)
        {
            own_base = Some(address::resolve(scope.base, id.as_str().ok_or(address::UNUSUAL)?)?);
        }
        if is_async && !scope.is_async && !is_trivial(source) {
            return Err(SchemaFault::Async.saying("async schema in sync schema"));
        }
        let scope = Scope { base: own_base.as_deref().unwrap_or(scope.base), ..scope };
        let mut current = OpenSection {
            builder: self,
            scope,
            keywords: &keywords,
            is_unit_body,
            group: None,
            instructions: Vec::new(),
            coverages: Coverages::default(),
        };
        if source.boolean() == Some(false) {
            current.assert(Assertion::False);
        }
        let early_types = current.groups()?;
        let OpenSection { instructions, coverages, .. } = current;
        self.levels -= 1;
        self.blocks = outer_blocks;
        let section = Section::new(source, early_types, instructions, &self.program.sections);
        Ok((self.add_section(section, scope), coverages))
    }

    /// Counts blocks that stay open until the end of the schema.
    fn nest(&mut self, blocks: usize) -> Built<()> {
        self.blocks += blocks;
        let is_too_large = self.blocks > MOST_BLOCKS
            || self.levels > MOST_LEVELS
            || self.program.sections.len() > MOST_SECTIONS;
        if is_too_large { Err(NoVerdict::NearOverflow.into()) } else { Ok(()) }
    }
}

impl<'a> OpenSection<'a, '_, '_> {
    fn add(&mut self, check: Check<'a>) {
        self.instructions.push(Instruction { group: self.group, check });
    }

    fn assert(&mut self, assertion: Assertion<'a>) {
        self.add(Check::Assert(assertion));
    }

    fn add_updates(&mut self, updates: Vec<CellUpdate<'a>>) {
        if !updates.is_empty() {
            self.add(Check::Updates(updates));
        }
    }

    fn merge(&mut self, child: Coverages<'a>) -> Vec<CellUpdate<'a>> {
        let mut updates = Vec::new();
        for (own, child) in self.coverages.iter_mut().zip(child) {
            own.merge(child, &mut updates);
        }
        updates
    }

    fn new_flag(&mut self) -> FlagId {
        allocate(&mut self.builder.program.units[self.scope.unit].flags)
    }

    fn subschema(&mut self, schema: Value<'a>) -> Built<(SectionId, Coverages<'a>)> {
        self.builder.section(schema, self.scope, false)
    }

    /// A subschema whose coverage does not matter. Nothing if it is trivial.
    fn optional(&mut self, schema: Value<'a>) -> Built<Option<SectionId>> {
        match keywords::bare_type(schema) {
            // Most sections are these, and need none of the rest.
            Some(early_types) => Ok(Some(
                self.builder.add_section(Section::new(schema, early_types, Vec::new(), &[]), self.scope),
            )),
            None if is_trivial(schema) => Ok(None),
            None => Ok(Some(self.subschema(schema)?.0)),
        }
    }

    /// As `optional`, for one of a series in which the code for each encloses that for the next.
    fn nested(&mut self, schema: Value<'a>) -> Built<Option<SectionId>> {
        let section = self.optional(schema)?;
        self.builder.nest(if section.is_some() { 1 } else { 0 })?;
        Ok(section)
    }

    fn rest(&mut self, schema: Value<'a>) -> Built<Option<Rest>> {
        if schema.boolean() == Some(false) {
            Ok(Some(Rest::Forbidden))
        } else {
            Ok(self.optional(schema)?.map(Rest::Checked))
        }
    }

    /// Adds the instructions, and gives the types to check before them.
    fn groups(&mut self) -> Built<Types> {
        let keywords = self.keywords;
        let mut early_types = keywords::types(keywords.get(Keyword::Type), keywords.get(Keyword::Nullable))?;
        let is_repeated = keywords.get(Keyword::Type).is_some_and(|list| list.len() > early_types.len());
        // A `type` that names types has nothing left to do in its group.
        let present = if early_types == Types::NONE {
            keywords.present
        } else {
            keywords.present.without(Keyword::Type)
        };
        for group in GROUPS.iter().filter(|group| group.keywords.meets(present)) {
            self.group = group.kind;
            let is_for_objects = group.kind == Some(Kind::Object);
            if is_for_objects {
                self.instructions.reserve(USUAL_OBJECT_INSTRUCTIONS);
            }
            // Ajv puts off the check of a lone type until that type's own group.
            if group.kind.is_some_and(|kind| early_types == Types::of(kind)) && !is_repeated {
                early_types = Types::NONE;
                self.add(Check::DeferredType);
            }
            let scan = if is_for_objects { self.begin_scan() } else { None };
            for &keyword in group.order.iter().filter(|&&keyword| present.has(keyword)) {
                let Some(value) = keywords.get(keyword) else { continue };
                let is_built_otherwise = match self.builder.setup {
                    Setup::McpClient => true,
                    Setup::McpClient2020 => keyword == Keyword::Format,
                    Setup::Verdict | Setup::WithoutSchemaLine => false,
                };
                if is_built_otherwise && self.draft7_keyword(keyword, value)? {
                    continue;
                }
                keywords::check_value(keyword, value)?;
                self.keyword(keyword, value, scan)?;
            }
        }
        Ok(if early_types == Types::NONE { Types::ANY } else { early_types })
    }

    fn keyword(&mut self, keyword: Keyword, value: Value<'a>, scan: Option<usize>) -> Built<()> {
        use Keyword::*;
        match keyword {
            DynamicAnchor | RecursiveAnchor => self.dynamic_anchor(value)?,
            DynamicRef | RecursiveRef => self.dynamic_reference(keyword, value)?,
            Ref => self.reference(value)?,
            LegacyId => {
                return Err(
                    SchemaFault::LegacyId.saying(r#"NOT SUPPORTED: keyword "id", use "$id" for schema ID"#)
                );
            }
            Const => self.assert(Assertion::Const(value)),
            Enum if value.len() == 0 => {
                return Err(SchemaFault::EmptyEnum.saying("enum must have non-empty array"));
            }
            Enum => self.assert(Assertion::Enum(ValueSet::new(value))),
            Not => self.not(value)?,
            AnyOf => self.any_of(value)?,
            OneOf => self.one_of(value)?,
            AllOf => self.all_of(value)?,
            If => self.conditional(value)?,
            Maximum | Minimum | ExclusiveMaximum | ExclusiveMinimum | MultipleOf | MaxLength | MinLength
            | MaxItems | MinItems | MaxProperties | MinProperties => {
                self.assert(Assertion::Limit(keyword, double(value)))
            }
            Pattern => self.assert(Assertion::Pattern(self.pattern(value)?)),
            PrefixItems => self.prefix_items(value)?,
            Items => self.items(value)?,
            Contains => self.contains(value)?,
            UniqueItems => self.unique_items(value)?,
            UnevaluatedItems | UnevaluatedProperties => self.unevaluated(keyword, value)?,
            Required => self.required(value)?,
            PropertyNames => self.property_names(value)?,
            AdditionalProperties => self.additional_properties(value)?,
            Dependencies | DependentRequired | DependentSchemas => self.dependencies(keyword, value)?,
            Properties => self.properties(value, scan)?,
            PatternProperties => self.pattern_properties(value)?,
            _ => {}
        }
        Ok(())
    }

    fn unevaluated(&mut self, keyword: Keyword, schema: Value<'a>) -> Built<()> {
        let is_items = keyword == Keyword::UnevaluatedItems;
        let which = if is_items { ITEMS } else { PROPERTIES };
        let coverage = std::mem::replace(&mut self.coverages[which], Coverage::All);
        if !coverage.is_all()
            && let Some(rest) = self.rest(schema)?
        {
            if !is_items && let Coverage::Fixed(evaluated) = &coverage {
                self.builder.nest(evaluated.names.len())?;
            }
            self.add(if is_items {
                Check::UnevaluatedItems(coverage, rest)
            } else {
                Check::UnevaluatedProperties(coverage, rest)
            });
        }
        Ok(())
    }

    fn pattern(&self, written: Value<'a>) -> Built<Arc<Pattern<'a>>> {
        let pattern = self.builder.patterns.get(written);
        match pattern.fault {
            None => Ok(pattern),
            Some(PatternFault::TooLarge) => Err(NoVerdict::NearOverflow.into()),
            Some(fault) => Err(SchemaFault::Pattern
                .saying(format!("Invalid regular expression: /{}/u: {fault}", written.to_text()))),
        }
    }

    fn cover_all(&mut self, which: usize) {
        if self.builder.tracks_coverage {
            self.coverages[which] = Coverage::All;
        }
    }
}

fn is_async(schema: Value) -> bool {
    schema.get("$async").is_some_and(is_truthy)
}
