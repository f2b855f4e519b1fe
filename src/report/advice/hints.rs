//! Recognises the slips that models make. A hint adds to a violation, and may carry the edit that mends it.

use std::cell::OnceCell;
use std::sync::OnceLock;

use hashbrown::{HashMap, HashSet};

use super::near::{Speller, Spellings, are_ordinary_spellings};
use crate::assess::prepared::Prepared;
use crate::limits;
use crate::phrases::{quoted, shown};
use crate::read::answers::leaked_markup;
use crate::report::HintKind;
use crate::schema::{Compiled, Members, Rule};
use crate::text::edit::Replacement;
use crate::text::json::{self, Kind, Number, Path, PathStep, Range, Value, wtf8};
use crate::validate::{Findings, Problem, RawViolation};

/// The members of an object that are searched for a misspelt key.
const SEARCHED_MEMBERS: usize = 1_000;
/// A string of up to so many bytes is decoded as often as a rule refuses it.
const SHORT_STRING: usize = 256;

/// A hint, with what a repair needs to act on it.
pub struct Diagnosis {
    pub kind: HintKind,
    pub message: String,
    /// The edit that mends it. Absent if that would be a guess.
    pub fix: Option<Replacement>,
    /// The object in which the fix renames a key, by `Value::index`.
    pub renames_in: Option<u32>,
}

/// What the hints on all answers to one schema share.
#[derive(Default)]
pub struct HintIndex<'a> {
    /// For a repair, which may drop the words "Here are the tags:" if the schema has `tags`.
    pub property_words: OnceLock<HashMap<String, Vec<String>>>,
    property_names: OnceLock<HashSet<&'a [u8]>>,
    listed_values: Spellings<'a, Value<'a>>,
    declared_keys: Spellings<'a, &'a [u8]>,
}

impl<'a> HintIndex<'a> {
    /// Whether any `properties` of the schema has this name.
    pub fn is_declared(&self, schema: &Compiled<'a>, name: &[u8]) -> bool {
        self.property_names.get_or_init(|| schema.property_names()).contains(name)
    }
}

/// What the caller has a use for.
#[derive(Clone, Copy)]
pub enum Wanted {
    Hints,
    /// A name with a wrong letter is never mended, so the search for the nearest one can be spared.
    Fixes,
}

pub struct HintFinder<'s, 'a> {
    schema: &'s Compiled<'a>,
    index: &'s HintIndex<'a>,
    wanted: Wanted,
    required_nulls: &'s [u32],
    required_null_set: OnceCell<HashSet<u32>>,
    speller: &'s mut Speller,
    /// The sentence on leaked markup, by `Value::index` and by whether the value's members were searched too.
    markup: HashMap<(u32, bool), Option<String>>,
    /// How often each long string was decoded, by `Value::index`.
    decodings: HashMap<u32, usize>,
}

impl<'s, 'a> HintFinder<'s, 'a> {
    pub fn new(
        prepared: &'s Prepared<'a>,
        choice: usize,
        found: &'s Findings,
        wanted: Wanted,
        speller: &'s mut Speller,
    ) -> Self {
        HintFinder {
            schema: prepared.compiled(choice),
            index: prepared.hint_index(choice),
            wanted,
            required_nulls: &found.required_nulls,
            required_null_set: OnceCell::new(),
            speller,
            markup: HashMap::new(),
            decodings: HashMap::new(),
        }
    }

    pub fn hint(
        &mut self,
        violation: &RawViolation<'s, 'a, '_>,
        root: Value,
        path: &Path,
    ) -> Option<Diagnosis> {
        let value = violation.value;
        // An argument that is missing may have been swallowed by the one before it.
        let is_missing = matches!(violation.problem, Problem::Missing { .. });
        let siblings = value.values().take(if is_missing { SEARCHED_MEMBERS } else { 0 });
        let markup = self.markup.entry((value.index(), is_missing));
        if let Some(message) = markup.or_insert_with(|| siblings.chain([value]).find_map(markup_in)).clone() {
            return Some(Diagnosis { kind: HintKind::LeakedMarkup, message, fix: None, renames_in: None });
        }
        match &violation.problem {
            Problem::Type(_) | Problem::NotListed(_) if value.is(Kind::Null) => self.null_for_optional(path),
            Problem::Type(types) => self.unquoted(value, &|inner| types.admits(inner, Number::is_whole)),
            Problem::NotListed(rules) | Problem::UnknownTag(rules) => self
                .unquoted(value, &|inner| rules.iter().any(|rule| rule.lists(inner)))
                .or_else(|| self.near_value(value, rules)),
            Problem::UnwantedMember { key, members } => {
                let object = path.0.iter().rev().nth(1).map_or(root, |step| step.value());
                self.near_declared_key(*key, object, (*members)?)
            }
            Problem::Missing { name } => self.near_written_key(name, value),
            _ => None,
        }
    }

    fn unquoted(&mut self, value: Value, is_wanted: &dyn Fn(Value) -> bool) -> Option<Diagnosis> {
        if value.string()?.len() > SHORT_STRING {
            let decodings = self.decodings.entry(value.index()).or_default();
            *decodings += 1;
            if *decodings > limits::DECODINGS {
                self.speller.has_run_out = true;
                return None;
            }
        }
        unquoted(value, is_wanted)
    }

    fn null_for_optional(&self, path: &Path) -> Option<Diagnosis> {
        let Some(PathStep::Member(member)) = path.0.last() else { return None };
        let required = self.required_null_set.get_or_init(|| self.required_nulls.iter().copied().collect());
        let is_declared = self.index.is_declared(self.schema, member.name());
        if !is_declared || required.contains(&member.value.index()) {
            return None;
        }
        let key = shown(member.key);
        let removal = Replacement::new(with_comma(member.value.document().text(), member.range()), "");
        Some(Diagnosis {
            kind: HintKind::NullForOptional,
            message: format!(
                "{key} is optional but cannot be null: leave it out, or allow null in the schema."
            ),
            fix: Some(removal.because(format!("Removed the optional {key}, which was null."))),
            renames_in: None,
        })
    }

    fn near_value(&mut self, value: Value, rules: &[&Rule<'a>]) -> Option<Diagnosis> {
        let written = value.as_str()?;
        let near = match self.wanted {
            Wanted::Hints => {
                self.speller.nearest(written, rules.iter().flat_map(|rule| listed_strings(rule)))
            }
            Wanted::Fixes => {
                let same_words = |rule: &&Rule<'a>| {
                    self.index.listed_values.same_words(written, *rule, listed_strings(rule))
                };
                self.speller.nearest(written, rules.iter().flat_map(same_words))
            }
        }?;
        let meant = shown(near.candidate);
        // `Open` for `OPEN` is a slip. But one letter apart may be another word, as `altitude` and `latitude` are.
        let is_slip = near.is_sure() && are_ordinary_spellings(written, near.candidate.as_str()?);
        let fix = is_slip.then(|| {
            Replacement::new(value.range(), near.candidate.to_json())
                .because(format!("Changed {} to {meant}.", shown(value)))
        });
        Some(Diagnosis {
            kind: HintKind::NearValue,
            message: format!("Did the model mean {meant}?"),
            fix,
            renames_in: None,
        })
    }

    fn near_declared_key(&mut self, key: Value, object: Value, members: &Members<'a>) -> Option<Diagnosis> {
        let names =
            members.properties.iter().filter_map(|(name, _)| Some((str::from_utf8(name).ok()?, name)));
        let written = key.as_str()?;
        let near = match self.wanted {
            Wanted::Hints => self.speller.nearest(written, names),
            Wanted::Fixes => self
                .speller
                .nearest(written, self.index.declared_keys.same_words(written, members, names).into_iter()),
        }?;
        if object.len() > SEARCHED_MEMBERS
            || object.get(near.candidate).is_some()
            || near.candidate == key.string()?
        {
            return None;
        }
        Some(rename(object, key, near.candidate, near.is_sure()))
    }

    fn near_written_key(&mut self, missing: &[u8], object: Value) -> Option<Diagnosis> {
        let keys =
            object.members().take(SEARCHED_MEMBERS).filter_map(|member| Some((member.key.as_str()?, member)));
        let near = self.speller.nearest(str::from_utf8(missing).ok()?, keys)?;
        if self.index.is_declared(self.schema, near.candidate.name()) {
            return None;
        }
        Some(rename(object, near.candidate.key, missing, near.is_sure()))
    }
}

fn listed_strings<'a>(rule: &Rule<'a>) -> impl Iterator<Item = (&'a str, Value<'a>)> {
    rule.listed_values().filter_map(|listed| Some((listed.as_str()?, listed)))
}

/// The sentence for a string that holds a piece of a call's markup.
pub fn markup_in(string: Value) -> Option<String> {
    let piece = leaked_markup(string.as_str()?)?;
    Some(format!(
        "A string holds {piece}, a piece of the call's own markup. The model or the server's tool parser ended an argument in the wrong place."
    ))
}

fn rename(object: Value, key: Value, meant: &[u8], is_sure: bool) -> Diagnosis {
    let (written, name) = (shown(key), quoted(meant));
    let fix = is_sure.then(|| {
        Replacement::new(key.range(), wtf8::quote(meant)).because(format!("Renamed {written} to {name}."))
    });
    Diagnosis {
        kind: HintKind::NearKey,
        message: format!("{written} looks like a misspelling of {name}."),
        fix,
        renames_in: Some(object.index()),
    }
}

/// A string whose content is the JSON that was wanted.
fn unquoted(string: Value, is_wanted: &dyn Fn(Value) -> bool) -> Option<Diagnosis> {
    if string.is_open() {
        return None;
    }
    let reading = json::read(string.as_str()?);
    if !reading.is_json() {
        return None;
    }
    let is_meant = |inner: Value| {
        if inner.is(Kind::String) { unquoted(inner, is_wanted).is_some() } else { is_wanted(inner) }
    };
    let inner = reading.value().filter(|&inner| is_meant(inner))?;
    // In much of the world, `1.000` is a thousand.
    let may_be_thousands =
        inner.is(Kind::Number) && inner.source().ends_with(".000") && !inner.source().starts_with('0');
    let (kind, message, done) = if inner.is_container() || inner.is(Kind::String) {
        (
            HintKind::EncodedJson,
            "This string holds JSON: the value was encoded twice.".into(),
            "Decoded the JSON in this string.".to_string(),
        )
    } else {
        let inner = shown(inner);
        (
            HintKind::QuotedScalar,
            format!("Without its quotes, {inner} has the right type."),
            format!("Removed the quotes around {inner}."),
        )
    };
    Some(Diagnosis {
        kind,
        message,
        fix: (!may_be_thousands).then(|| Replacement::new(string.range(), inner.source()).because(done)),
        renames_in: None,
    })
}

/// A member's range with the comma that goes when it does.
fn with_comma(text: &str, member: Range) -> Range {
    if let Some(after) = text[member.end..].trim_start().strip_prefix(',') {
        return member.start..text.len() - after.trim_start().len();
    }
    text[..member.start].trim_end().strip_suffix(',').map_or(member.start, str::len)..member.end
}
