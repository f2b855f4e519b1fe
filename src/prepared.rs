//! A pasted schema box with each of its schemas compiled on first use, for the list and for the gate.

use std::cell::OnceCell;

use crate::advice::{self, SchemaPlaces};
use crate::gates;
use crate::json::{Positions, Span, Value};
use crate::limits;
use crate::options::Options;
use crate::paste::{Channel, Expectation, PastedSchema, Text, Unchosen};
use crate::report::{Note, SchemaIssue, UncheckedFormat};
use crate::schema::{self, Compiled, Library, Patterns, Settings, Types};
use crate::verdict::Gate;

/// All that a [`Prepared`] borrows.
pub struct Sources {
    pub pasted: PastedSchema,
    pub options: Options,
    library: Library,
}

impl Sources {
    pub fn new(schema: Text, mut options: Options) -> Sources {
        let library = Library::new(std::mem::take(&mut options.documents));
        Sources { pasted: PastedSchema::read(schema, options.unwrap), options, library }
    }
}

pub struct Prepared<'a> {
    pub pasted: &'a PastedSchema,
    pub options: &'a Options,
    pub patterns: Patterns<'a>,
    library: &'a Library,
    choices: Vec<Stages<'a>>,
}

#[derive(Default)]
struct Stages<'a> {
    compiled: OnceCell<Compiled<'a>>,
    gate: OnceCell<Gate<'a>>,
    other_gates: gates::Cache<'a>,
    remarks: OnceCell<Remarks>,
}

/// What every report says about a schema, whatever the answer.
#[derive(Clone)]
pub struct Remarks {
    pub notes: Vec<Note>,
    pub issues: Vec<SchemaIssue>,
    pub formats: Vec<UncheckedFormat>,
}

impl<'a> Prepared<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let Sources { pasted, options, library } = sources;
        let choices = pasted.choices.iter().map(|_| Stages::default()).collect();
        Prepared { pasted, options, patterns: Patterns::default(), library, choices }
    }

    pub fn choose<'n>(&'n self, called: Option<&'n str>, channel: Channel) -> Result<usize, Unchosen<'n>> {
        self.pasted.choose(called, self.options.tool.as_deref(), channel)
    }

    /// The schema for an answer that says nothing of itself.
    pub fn default_choice(&self) -> Option<usize> {
        self.choose(None, Channel::Text).ok()
    }

    pub fn compiled(&self, choice: usize) -> &Compiled<'a> {
        let settings = Settings {
            draft: self.options.draft,
            checks_formats: self.options.formats,
            library: self.library,
        };
        self.choices[choice]
            .compiled
            .get_or_init(|| schema::compile(self.pasted.listed(choice).0, settings, &self.patterns))
    }

    pub fn gate(&self, choice: usize) -> &Gate<'a> {
        let Stages { compiled, gate, .. } = &self.choices[choice];
        gate.get_or_init(|| {
            let schema = self.pasted.gated(choice);
            let is_known_legal =
                compiled.get().is_some_and(|list| list.source().id() == schema.id() && list.is_plain_2020());
            Gate::new(schema, is_known_legal, &self.patterns)
        })
    }

    pub fn gate_subject(&self, choice: usize) -> gates::Subject<'_, 'a> {
        gates::Subject {
            compiled: self.compiled(choice),
            source: self.pasted.gated(choice),
            found_at: self.pasted.choices[choice].path.as_deref(),
            patterns: &self.patterns,
            ajv: self.gate(choice),
            cache: &self.choices[choice].other_gates,
        }
    }

    pub fn places(&self, choice: usize) -> SchemaPlaces<'_, 'a> {
        SchemaPlaces::new(self.compiled(choice), &self.pasted.text, self.pasted.listed(choice).1)
    }

    pub fn remarks(&self, choice: usize) -> &Remarks {
        self.choices[choice].remarks.get_or_init(|| {
            let (compiled, mut places) = (self.compiled(choice), self.places(choice));
            let formats = compiled.unchecked_formats.iter().take(limits::SCHEMA_REMARKS);
            Remarks {
                notes: advice::reading::of_schema(self.pasted, Some(choice)),
                formats: formats
                    .map(|&name| UncheckedFormat {
                        format: name.to_text().into(),
                        schema_path: places.of(name).path,
                    })
                    .collect(),
                issues: advice::schema_issues(&compiled.issues, &mut places),
            }
        })
    }

    /// Nothing for a pattern in another document.
    pub fn pattern_span(&self, pattern: Value) -> Option<Span> {
        let mut schemas = (0..self.choices.len()).map(|choice| self.pasted.listed(choice));
        let (_, origin) = schemas.find(|(schema, _)| schema.contains(pattern))?;
        Some(Positions::new(&self.pasted.text).span(origin.locate(pattern.range())))
    }

    /// The bytes that a step budget is reckoned from.
    pub fn input_bytes(&self, answer: &str) -> usize {
        self.pasted.text.len() + answer.len()
    }

    pub fn expectation(&self) -> Option<&dyn Expectation> {
        self.options.unwrap.then_some(self)
    }

    /// The default schema, or all of them if there is none.
    fn candidates(&self) -> impl Iterator<Item = &Compiled<'a>> {
        let range = self.default_choice().map_or(0..self.choices.len(), |choice| choice..choice + 1);
        range.map(|choice| self.compiled(choice))
    }
}

impl Expectation for Prepared<'_> {
    fn declares(&self, name: &[u8], in_items: bool) -> bool {
        self.candidates().any(|schema| schema.declares(name, in_items))
    }

    fn takes_any_key(&self, in_items: bool) -> bool {
        self.candidates().any(|schema| schema.takes_any_key(in_items))
    }

    fn has_tool(&self, name: &str) -> bool {
        self.pasted.has_tool(name)
    }

    fn root_kinds(&self) -> Types {
        self.candidates().map(Compiled::intended_kinds).reduce(|all, own| all | own).unwrap_or(Types::ANY)
    }
}
