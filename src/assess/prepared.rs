//! The schemas in a pasted text, with all that is made from each on first use and then kept.

use std::sync::OnceLock;

use crate::gates::GateName;
use crate::gates::ajv::{Agreement, Ajv};
use crate::options::{Decider, Options};
use crate::providers::{Enforcement, MovedConstraints};
use crate::read::Text;
use crate::read::answers::{Channel, Context};
use crate::read::schemas::{PastedSchema, Unchosen};
use crate::read::source::Language;
use crate::read::source::pydantic::OTHER_KEYS;
use crate::report::compose::KeptWords;
use crate::schema::{self, Compiled, Library, Outline, Patterns, Settings, first_object};
use crate::text::excerpt::Origin;
use crate::text::json::{Positions, Range, Span, Value};
use crate::validate::{Allowance, Prober};
use crate::{gates, limits};

/// All that a [`Prepared`] borrows.
pub struct SchemaInputs {
    pub pasted: PastedSchema,
    pub options: Options,
    library: Library,
    moved: Vec<Option<Box<MovedConstraints>>>,
}

impl SchemaInputs {
    pub fn new(schema: Text, mut options: Options) -> SchemaInputs {
        let pasted =
            PastedSchema::read_for(schema, options.unwrap, &options.documents, options.tool.as_deref());
        let library = Library::new(std::mem::take(&mut options.documents));
        let moved_in = |choice| {
            // In source code the constraints are still where the author wrote them.
            let (schema, origin) = pasted.language.is_none().then(|| pasted.spec_schema(choice))?;
            MovedConstraints::of(schema, origin, options.unwrap)
        };
        let moved = (0..pasted.choices.len()).map(moved_in).collect();
        SchemaInputs { pasted, options, library, moved }
    }
}

/// A `choice` is the index of one of the pasted schemas, such as a tool of a request.
pub struct Prepared<'a> {
    pub pasted: &'a PastedSchema,
    pub options: &'a Options,
    pub patterns: Patterns<'a>,
    /// Only `report` reads and fills this.
    pub kept_words: KeptWords<'a>,
    library: &'a Library,
    moved: &'a [Option<Box<MovedConstraints>>],
    choices: Vec<Derived<'a>>,
    /// The schema for an answer that names no tool.
    default_choice: Option<usize>,
    has_tools: bool,
    /// One outline of all the schemas, for when there is no default.
    joint_outline: OnceLock<Outline<'a>>,
}

/// What is made from one schema.
#[derive(Default)]
struct Derived<'a> {
    compiled: OnceLock<Compiled<'a>>,
    as_written: OnceLock<Compiled<'a>>,
    checked: OnceLock<Compiled<'a>>,
    ajv: OnceLock<Ajv<'a>>,
    agreement: OnceLock<Option<Agreement>>,
    other_gates: gates::Cache<'a>,
    outline: OnceLock<Outline<'a>>,
    lacks_keywords: OnceLock<bool>,
    elision: OnceLock<Option<Range>>,
    enforcement: OnceLock<Option<Enforcement>>,
}

impl<'a> Prepared<'a> {
    pub fn new(sources: &'a SchemaInputs) -> Self {
        let SchemaInputs { pasted, options, library, moved } = sources;
        let choices = pasted.choices.iter().map(|_| Derived::default()).collect();
        Prepared {
            pasted,
            options,
            patterns: Patterns::default(),
            kept_words: KeptWords::for_schemas(pasted.choices.len()),
            library,
            moved,
            choices,
            default_choice: pasted.choose(None, None, options.tool.as_deref(), Channel::Text).ok(),
            has_tools: pasted.has_tools(),
            joint_outline: OnceLock::new(),
        }
    }

    pub fn choose_for<'n>(&'n self, context: &'n Context) -> Result<usize, Unchosen<'n>> {
        let picked = self.options.tool.as_deref();
        // An error that quotes the model seldom says whether that was a call.
        let is_models_text =
            context.is_from_protocol() && context.channel == Channel::Text && context.rejecter.is_none();
        if is_models_text && picked.is_none() && self.has_tools && self.pasted.offers_only_tools() {
            return Err(Unchosen::NoCall);
        }
        self.pasted.choose(context.tool.as_deref(), context.namespace.as_deref(), picked, context.channel)
    }

    /// The library whose word an outcome follows. Without one, it follows the violations and Ajv.
    pub fn deciding_gate(&self) -> Option<GateName> {
        let own_library = self.options.validator().map(|_| GateName::Pydantic).or(self.library_of_code());
        self.options.gate.map_or(own_library, Decider::library)
    }

    /// Whether the caller's own Pydantic class is run, and the outcome follows it.
    pub fn is_decided_by_class(&self) -> bool {
        self.options.validator().is_some() && self.deciding_gate() == Some(GateName::Pydantic)
    }

    /// The library that the pasted source code is for. TypeScript's types have none.
    pub fn library_of_code(&self) -> Option<GateName> {
        match self.pasted.language? {
            Language::Pydantic => Some(GateName::Pydantic),
            Language::Zod => Some(GateName::Zod),
            Language::TypeScript => None,
        }
    }

    pub fn default_choice(&self) -> Option<usize> {
        self.default_choice
    }

    pub fn compiled(&self, choice: usize) -> &Compiled<'a> {
        self.choices[choice].compiled.get_or_init(|| self.compile(self.listed_schema(choice).0))
    }

    /// Without the constraints that only descriptions hold. A rewrite starts from this.
    pub fn compiled_as_written(&self, choice: usize) -> &Compiled<'a> {
        if self.moved(choice).is_none() {
            return self.compiled(choice);
        }
        self.choices[choice].as_written.get_or_init(|| self.compile(self.pasted.spec_schema(choice).0))
    }

    /// The schema that violations are found with, and the map from it back to the paste.
    pub fn listed_schema(&self, choice: usize) -> (Value<'a>, &'a Origin) {
        self.moved(choice).and_then(MovedConstraints::reinstated).unwrap_or(self.pasted.spec_schema(choice))
    }

    /// The schema as the source code's own library checks an answer.
    pub fn checked(&self, choice: usize) -> Option<&Compiled<'a>> {
        let schema = self.pasted.checked_schema(choice)?;
        Some(self.choices[choice].checked.get_or_init(|| self.compile(schema)))
    }

    fn compile(&self, schema: Value<'a>) -> Compiled<'a> {
        let settings = Settings {
            draft: self.options.draft,
            // No library stands behind a type, so only the list can tell that a `Date` is one.
            checks_formats: self.options.formats || self.pasted.language == Some(Language::TypeScript),
            library: self.library,
        };
        let mut compiled = schema::compile(schema, settings, &self.patterns);
        if self.is_decided_by_class() {
            compiled.skip_unreadable_keywords();
        }
        compiled
    }

    pub fn ajv(&self, choice: usize) -> &Ajv<'a> {
        let Derived { compiled, ajv, .. } = &self.choices[choice];
        ajv.get_or_init(|| {
            let schema = self.pasted.ajv_schema(choice);
            // Ajv checks a schema against the meta-schema, which can be skipped if compiling has shown the same.
            let is_known_legal =
                compiled.get().is_some_and(|list| list.source().id() == schema.id() && list.is_plain_2020());
            Ajv::new(schema, is_known_legal, &self.patterns)
        })
    }

    /// Whether Ajv is sure to accept this answer if it is valid.
    pub fn ajv_agrees_on(&self, choice: usize, answer: Value) -> bool {
        let agreement = self.choices[choice].agreement.get_or_init(|| {
            let (schema, ajv) = (self.compiled(choice), self.ajv(choice));
            let is_same_schema = schema.source().id() == self.pasted.ajv_schema(choice).id();
            if is_same_schema && ajv.unbuilt().is_none() { Agreement::of(schema) } else { None }
        });
        agreement.as_ref().is_some_and(|agreement| agreement.covers(answer))
    }

    pub fn gate_subject(&self, choice: usize) -> gates::Subject<'_, 'a> {
        gates::Subject {
            compiled: self.compiled(choice),
            source: self.pasted.ajv_schema(choice),
            mcp_role: self.pasted.choices[choice].mcp_role(),
            patterns: &self.patterns,
            ajv: self.ajv(choice),
            cache: &self.choices[choice].other_gates,
            code: self.library_of_code().and_then(|library| {
                Some(gates::Code {
                    library,
                    checked: self.checked(choice)?,
                    unread: self.pasted.unread(choice),
                    zod: self.pasted.zod_schema(choice),
                })
            }),
        }
    }

    pub fn outline_of(&self, choice: usize) -> &Outline<'a> {
        self.choices[choice].outline.get_or_init(|| self.make_outline(choice..choice + 1))
    }

    fn make_outline(&self, choices: std::ops::Range<usize>) -> Outline<'a> {
        let mut outline = Outline::of(choices.clone().map(|choice| self.compiled(choice)));
        // Under `populate_by_name`, Pydantic takes keys that its printed schema does not show.
        if self.deciding_gate() == Some(GateName::Pydantic) {
            for checked in choices.filter_map(|choice| self.checked(choice)) {
                outline.add_other_keys(checked, |field| field.source.get(OTHER_KEYS));
            }
        }
        outline
    }

    pub fn lacks_keywords(&self, choice: usize) -> bool {
        *self.choices[choice]
            .lacks_keywords
            .get_or_init(|| schema::lacks_keywords(self.compiled(choice).source()))
    }

    /// Where a console left part of the schema out.
    pub fn elision(&self, choice: usize) -> Option<Range> {
        self.choices[choice].elision.get_or_init(|| self.pasted.elision(choice)).clone()
    }

    /// Nothing unless the schema came in a request to a provider whose behaviour is known.
    pub fn enforcement(&self, choice: usize) -> Option<&Enforcement> {
        self.choices[choice].enforcement.get_or_init(|| Enforcement::of(self.pasted, choice)).as_ref()
    }

    /// The constraints that stand only in descriptions, if there are any.
    pub fn moved(&self, choice: usize) -> Option<&'a MovedConstraints> {
        self.moved[choice].as_deref()
    }

    /// Whether one of those could not be checked. Without `unwrap`, the user has said that a description is only text.
    pub fn has_unchecked_constraints(&self, choice: usize) -> bool {
        self.options.unwrap && self.moved(choice).is_some_and(|moved| !moved.unchecked.is_empty())
    }

    /// Nothing for a pattern in another document.
    pub fn pattern_span(&self, pattern: Value) -> Option<Span> {
        let mut schemas = (0..self.choices.len()).map(|choice| self.listed_schema(choice));
        let (_, origin) = schemas.find(|(schema, _)| schema.contains(pattern))?;
        Some(Positions::new(&self.pasted.text).span(origin.locate(pattern.range())))
    }

    /// The size of both texts, which decides how many steps a walk may take.
    pub fn input_bytes(&self, answer: &str) -> usize {
        self.pasted.text.len() + answer.len()
    }

    pub fn has_tools(&self) -> bool {
        self.has_tools
    }

    /// The outline of the default schema. If the paste has several and no default, it covers them all.
    pub fn outline(&self) -> &Outline<'a> {
        match self.default_choice {
            Some(choice) => self.outline_of(choice),
            None => self.joint_outline.get_or_init(|| self.make_outline(0..self.choices.len())),
        }
    }

    /// Whether the value fits the default schema.
    pub fn admits(&self, value: Value) -> bool {
        let Some(choice) = self.default_choice else { return false };
        let schema = self.compiled(choice);
        // This may be asked of each record of a log.
        let steps = limits::record_step_budget(self.pasted.text.len(), value.source().len());
        let allowance = Allowance::of_steps(steps, 0);
        schema.is_usable()
            && !self.lacks_keywords(choice)
            && Prober::new(schema, allowance).passes(Compiled::ROOT, value)
    }

    /// Whether the default schema has, at any level, an object like this one or like this list's first item.
    pub fn describes_at_some_level(&self, value: Value) -> bool {
        self.default_choice
            .is_some_and(|choice| self.compiled(choice).has_subschema_like(first_object(value).1))
    }
}
