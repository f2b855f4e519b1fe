//! Reads the schema box into the schemas that it offers.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::choice::{Choice, SchemaAddress};
use super::requests::{self, FoundSchema};
use super::{delivery, gemini, openapi, shell, yaml};
use crate::limits;
use crate::order::Order;
use crate::read::Text;
use crate::read::prose::{Find, find_values};
use crate::read::source::Language;
use crate::schema::Unreadable;
use crate::text::excerpt::{Excerpt, Origin};
use crate::text::json::{self, Document, Fault, FaultKind, Kind, Range, Reading, SlipKind, Value};

/// Something to tell the user about how the text was read. Ranges are in the pasted text.
pub enum SchemaRemark {
    Curl,
    /// Among other text, such as code or a fence.
    Embedded(Range),
    /// As a string that holds JSON.
    Encoded,
    Yaml,
    /// A keyword that OpenAPI 3.0 ignores, since it stands beside a `$ref`.
    BesideRef(Range),
    /// A `nullable` in OpenAPI 3.1 or later.
    IgnoredNullable(Range),
    /// A name in `required` that OpenAPI 3.0 does not ask for in this direction.
    NotDue(Range),
    OpenApiWithoutSchema,
    Slips(Vec<SlipKind>, Range),
    RepeatedKey(String, Range),
}

pub(super) struct SchemaText {
    /// Shared, so that its values can be held while more sources are added.
    document: Arc<Document<'static>>,
    origin: Origin,
}

#[derive(Default)]
pub struct PastedSchema {
    pub text: String,
    pub(super) sources: Vec<SchemaText>,
    pub choices: Vec<Choice>,
    pub(super) forced_tool: Option<String>,
    pub remarks: Vec<SchemaRemark>,
    /// Present if the text is source code.
    pub language: Option<Language>,
    /// Why no schema could be read.
    pub fault: Option<Unreadable>,
}

impl PastedSchema {
    pub fn read(text: Text, unwrap: bool) -> PastedSchema {
        PastedSchema::read_for(text, unwrap, &BTreeMap::new(), None)
    }

    /// `documents` may hold the files that source code imports. Of the many schemas in an OpenAPI document or in
    /// source code, the `picked` one is written out.
    pub fn read_for(
        text: Text,
        unwrap: bool,
        documents: &BTreeMap<String, String>,
        picked: Option<&str>,
    ) -> PastedSchema {
        let (text, fault) = text.decode(limits::SCHEMA_BYTES);
        let mut pasted = PastedSchema { text: text.into(), ..PastedSchema::default() };
        let outcome = match fault {
            Some(fault) => Err(fault.into()),
            None => pasted.read_text(text, unwrap),
        };
        if let Err(fault) = outcome {
            pasted.fail(fault);
        }
        if fault.is_none()
            && let Some(code) = pasted.as_code(documents, picked)
        {
            pasted = code;
        }
        pasted.label_choices();
        pasted.take_from_openapi(picked);
        pasted
    }

    pub(super) fn fail(&mut self, fault: Unreadable) {
        self.fault = Some(fault);
        self.choices.clear();
    }

    /// YAML comes first, or the search for JSON among other text would take a `{…}` in it for the schema.
    fn read_text(&mut self, text: &str, unwrap: bool) -> Result<(), Unreadable> {
        let excerpt = Excerpt::without_byte_order_mark(text);
        match yaml::read(&excerpt, is_or_holds_schema) {
            Some(documents) => {
                self.remarks.push(SchemaRemark::Yaml);
                for Excerpt { text, origin } in documents.map_err(Unreadable::Yaml)? {
                    let add = if unwrap { Self::add_schemas } else { Self::add_bare };
                    add(self, json::read(&text), &origin)?;
                }
            }
            None if unwrap => self.unwrap(&excerpt)?,
            None => self.take_as_it_stands(text)?,
        }
        Ok(())
    }

    fn take_as_it_stands(&mut self, text: &str) -> Result<(), Fault> {
        let reading = json::read(text);
        if let Some(slip) = reading.slips.iter().min_by_key(|slip| slip.range.start) {
            return Err(Fault { kind: FaultKind::Slip(slip.kind), at: slip.range.start });
        }
        self.add_bare(reading, &Origin::default())
    }

    fn add_bare(&mut self, reading: Reading, origin: &Origin) -> Result<(), Fault> {
        let address = self.keep(reading, origin)?;
        self.choices.push(Choice::bare(address));
        Ok(())
    }

    fn unwrap(&mut self, excerpt: &Excerpt) -> Result<(), Fault> {
        let reading = json::read(&excerpt.text);
        let Some(fault) = reading.fault else {
            let holds_json =
                |value: &Value| value.as_str().is_some_and(|text| text.trim_start().starts_with(['{', '[']));
            return match reading.value().filter(holds_json) {
                Some(encoded) => {
                    self.remarks.push(SchemaRemark::Encoded);
                    self.unwrap(&Excerpt::decoded(encoded, &excerpt.origin))
                }
                None => self.add_schemas(reading, &excerpt.origin),
            };
        };
        let text = excerpt.text.trim_start();
        if reading.limit().is_some() || text.starts_with('{') && fault.kind != FaultKind::Trailing {
            return Err(located(fault, &excerpt.origin));
        }
        if self.remarks.is_empty()
            && let Some(body) =
                shell::curl_body(excerpt).filter(|body| body.text.trim_start().starts_with('{'))
        {
            self.remarks.push(SchemaRemark::Curl);
            return self.unwrap(&body);
        }
        let members = json::read_members(&excerpt.text);
        let is_fragment = is_whole(&members, is_or_holds_schema);
        if is_fragment { self.add_schemas(members, &excerpt.origin) } else { self.search(excerpt, fault) }
    }

    /// Takes the requests among other text, or failing that the bare schemas.
    fn search(&mut self, excerpt: &Excerpt, mut fault: Fault) -> Result<(), Fault> {
        let (mut wrapped, mut bare, mut is_broken) = (Vec::new(), Vec::new(), false);
        for find in find_values(&excerpt.text).in_code() {
            match find {
                Find::Value(reading) | Find::Broken(reading) if let Some(own) = reading.fault => {
                    // A whole schema next to a broken one may be only one of its properties, so the fault is reported.
                    if reading.partial().is_some_and(requests::is_bare) && wrapped.is_empty() {
                        return Err(located(own, &excerpt.origin));
                    }
                    fault = if is_broken { fault } else { own };
                    is_broken = true;
                }
                Find::Value(reading) | Find::Piece(reading) if is_whole(&reading, holds_schemas) => {
                    wrapped.push(reading)
                }
                Find::Value(reading) if is_whole(&reading, requests::is_bare) => bare.push(reading),
                _ => {}
            }
            if wrapped.len() + bare.len() > limits::PARTS {
                break;
            }
        }
        // A stray `}` ends a schema early. The members that follow it must not be dropped in silence.
        let is_split = |reading: &Reading| {
            let rest = excerpt.text[reading.end..].trim_start();
            rest.strip_prefix(',').is_some_and(|rest| rest.trim_start().starts_with('"'))
                || rest.starts_with('"')
        };
        let is_damaged = bare.iter().any(is_split)
            || is_broken && excerpt.text.trim_start().starts_with(['{', '[', '"', '`']);
        // Instructions for a model give an example in passing, and the real schema in a fence.
        let is_fenced = |reading: &Reading| excerpt.text[reading.end..].trim_start().starts_with("```");
        if bare.iter().any(is_fenced) {
            bare.retain(is_fenced);
        }
        let found = if wrapped.is_empty() { bare } else { wrapped };
        if found.is_empty() || is_damaged {
            return Err(located(fault, &excerpt.origin));
        }
        self.remarks.extend(
            found[0].value().map(|value| SchemaRemark::Embedded(excerpt.origin.locate(value.range()))),
        );
        for reading in found {
            // Each source keeps its text, so each gets only its own stretch.
            let own = excerpt.slice(reading.value().map_or(0..0, Value::range));
            self.add_schemas(json::read(&own.text), &own.origin)?;
        }
        Ok(())
    }

    /// Adds the schemas of a request, or else the value itself.
    fn add_schemas(&mut self, reading: Reading, origin: &Origin) -> Result<(), Fault> {
        let (source, root) = self.keep(reading, origin)?;
        let document = Arc::clone(&self.sources[source].document);
        let value = document.value(root);
        if openapi::is_document(value) && self.add_openapi_schemas(source, value) {
            return Ok(());
        }
        let is_command = matches!(self.remarks.first(), Some(SchemaRemark::Curl));
        let google = if is_command { delivery::google_endpoint(&self.text) } else { None };
        let request = requests::search(value, google);
        self.forced_tool = request.forced_tool.map(String::from).or(self.forced_tool.take());
        if request.schemas.iter().any(|found| found.schema.is_some() || found.placement.is_listed) {
            request.schemas.into_iter().try_for_each(|found| self.add_found(found, source, origin))
        } else {
            self.add_choice(Choice::bare((source, root)), value, origin)
        }
    }

    fn add_found(&mut self, found: FoundSchema, source: usize, origin: &Origin) -> Result<(), Fault> {
        let choice = |address| Choice {
            name: found.name.map(String::from),
            role: found.role,
            placement: Some(requests::Placement { source, ..found.placement }),
            is_stand_in: found.schema.is_none(),
            is_undescribed: found.is_undescribed,
            ..Choice::bare(address)
        };
        let inner = match found.schema {
            Some(encoded) if encoded.is(Kind::String) => Excerpt::decoded(encoded, origin),
            Some(schema) => return self.add_choice(choice((source, schema.index())), schema, origin),
            None => Excerpt { text: "{}".into(), origin: Origin::nowhere() },
        };
        let address = self.keep(json::read(&inner.text), &inner.origin)?;
        let written = found.schema.map_or(address, |encoded| (source, encoded.index()));
        self.choices.push(Choice { written, ..choice(address) });
        Ok(())
    }

    /// A schema in Gemini's dialect is converted. Ajv is given the conversion only if the schema came in a request
    /// to Gemini: whoever pastes a bare one may be handing it to Ajv as it is, and should see Ajv refuse it.
    fn add_choice(&mut self, mut choice: Choice, schema: Value, origin: &Origin) -> Result<(), Fault> {
        let is_for_gemini = choice.placement.as_ref().is_some_and(|placement| placement.is_read_as_dialect);
        if (is_for_gemini || gemini::is_dialect(schema))
            && let Some(converted) = gemini::converted(schema)
        {
            let converted = converted.into_builder().finish(origin);
            choice.spec_schema = self.add_source(json::read(&converted.text), &converted.origin)?;
            choice.ajv_schema = if is_for_gemini { choice.spec_schema } else { choice.ajv_schema };
            choice.is_converted = true;
        }
        self.choices.push(choice);
        Ok(())
    }

    /// Like `add_source`, with remarks on what is not JSON in the text, and on repeated keys.
    fn keep(&mut self, reading: Reading, origin: &Origin) -> Result<SchemaAddress, Fault> {
        if let Some(first) = reading.slips.first() {
            let mut kinds: Vec<_> = reading.slips.iter().map(|slip| slip.kind).collect();
            kinds.order_by_key(|&kind| kind as usize);
            kinds.dedup();
            self.remarks.push(SchemaRemark::Slips(kinds, origin.locate(first.range.clone())));
        }
        let (source, root) = self.add_source(reading, origin)?;
        let repeated = self.sources[source].document.repeated_keys().take(limits::VIOLATIONS);
        self.remarks.extend(
            repeated.map(|key| SchemaRemark::RepeatedKey(key.to_text().into(), origin.locate(key.range()))),
        );
        Ok((source, root))
    }

    pub(super) fn add_source(&mut self, reading: Reading, origin: &Origin) -> Result<SchemaAddress, Fault> {
        let document = reading.into_document().map_err(|fault| located(fault, origin))?.into_owned();
        self.sources.push(SchemaText { document: document.into(), origin: origin.clone() });
        Ok((self.sources.len() - 1, 0))
    }

    pub(super) fn value(&self, (source, index): SchemaAddress) -> (Value<'_>, &Origin) {
        (self.sources[source].document.value(index), &self.sources[source].origin)
    }

    /// Where a console left part of this schema out, in the pasted text.
    pub fn elision(&self, choice: usize) -> Option<Range> {
        let has_elisions = |remark: &SchemaRemark| matches!(remark, SchemaRemark::Slips(kinds, _) if kinds.contains(&SlipKind::Elided));
        if !self.remarks.iter().any(has_elisions) {
            return None;
        }
        // Converting a schema writes what was left out as null, so only the pasted text still shows it.
        let own = &self.choices[choice];
        let (schema, origin) =
            if own.is_from_openapi() { self.value(own.written) } else { self.sent(choice) };
        let mut parts = own.referred_to.iter().map(|&index| schema.document().value(index)).chain([schema]);
        parts.find_map(|part| Some(origin.locate(part.elided_values().first()?.range())))
    }

    /// The schema that the list of violations is made from: always JSON Schema.
    pub fn spec_schema(&self, choice: usize) -> (Value<'_>, &Origin) {
        self.value(self.choices[choice].spec_schema)
    }

    /// The value that holds the schema in what was pasted.
    pub fn written(&self, choice: usize) -> (Value<'_>, &Origin) {
        let choice = &self.choices[choice];
        self.value(if choice.is_from_openapi() { choice.spec_schema } else { choice.written })
    }

    /// The value that holds the schema in each later request of a batch that repeats it.
    pub fn written_copies(&self, choice: usize) -> impl Iterator<Item = (Value<'_>, &Origin)> {
        self.choices[choice].copies.iter().map(|copy| self.value(copy.written))
    }

    /// The schema that a provider is given.
    pub fn sent(&self, choice: usize) -> (Value<'_>, &Origin) {
        let written = self.written(choice);
        if written.0.is(Kind::String) { self.spec_schema(choice) } else { written }
    }

    /// The schema that Ajv and the other gates are given.
    pub fn ajv_schema(&self, choice: usize) -> Value<'_> {
        self.value(self.choices[choice].ajv_schema).0
    }
}

pub fn holds_schemas(value: Value) -> bool {
    openapi::is_document(value)
        || requests::search(value, None).schemas.iter().any(|found| found.schema.is_some())
}

fn is_or_holds_schema(value: Value) -> bool {
    requests::is_bare(value) || holds_schemas(value)
}

fn is_whole(reading: &Reading, test: fn(Value) -> bool) -> bool {
    reading.fault.is_none() && reading.value().is_some_and(test)
}

fn located(fault: Fault, origin: &Origin) -> Fault {
    Fault { at: origin.offset(fault.at), ..fault }
}
