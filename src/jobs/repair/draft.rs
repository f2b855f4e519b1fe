//! An answer's text while it is edited, from taking it out of the paste to the report on the result.

use super::{Edit, Repair, brackets, pleasantries};
use crate::assess::Assessment;
use crate::assess::prepared::Prepared;
use crate::jobs::defaults::Warning;
use crate::order::Order;
use crate::phrases::clip;
use crate::read::answers::{Answer, Surrounding, SurroundingKind};
use crate::report::advice::slips;
use crate::report::compose::{caveats, check_as};
use crate::report::{Cause, Outcome, Report, Status};
use crate::text::edit::{self, Replacement};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Positions, Range, SlipKind, wtf8};

/// An edit quotes so many characters of the words that it drops.
const QUOTED_WORDS: usize = 300;

pub struct Draft {
    pub json: Excerpt<'static>,
    /// Which of the pasted schemas the answer is for.
    pub choice: usize,
    /// The names of the tool and of the schema, as plain words.
    pub own_names: Vec<String>,
    /// Some dropped words may change what the answer means, as "I made this up" would.
    pub drops_meaning: bool,
    /// The steps that each walk over it may take.
    pub steps: u64,
    /// It is the answer's own JSON, in which the check found no violation.
    pub is_known_valid: bool,
    /// What was done so far, and where in the pasted text.
    edits: Vec<(String, Range)>,
}

impl Draft {
    /// Takes the JSON out of its surroundings and mends its syntax. Nothing if any of that is a guess.
    pub fn of(prepared: &Prepared, assessment: &Assessment) -> Option<Draft> {
        let answer @ Answer { body, reading, context } = assessment.answer;
        if !assessment.cause.may_repair() || context.is_unsafe_to_extract {
            return None;
        }
        let (choice, value) = (assessment.choice.ok()?, reading.partial()?);
        let mut replacements =
            reading.slips.iter().map(|slip| mend(slip, answer)).collect::<Option<Vec<_>>>()?;
        let (mut kept, mut around) = (value.range(), context.surroundings.clone());
        if let Some(closing) = brackets::mend(answer, prepared.outline_of(choice)) {
            // What follows the value was measured with the wrong brackets.
            let end_of_body = body.origin.locate(0..body.text.len()).end;
            around.retain(|around| around.is_before || around.range.start >= end_of_body);
            around.extend(Surrounding::after(body, closing.range.end));
            kept.end = closing.range.end;
            replacements.push(closing);
        } else if reading.fault.is_some() {
            return None;
        }
        if around.iter().any(|around| around.kind == SurroundingKind::Json) {
            return None;
        }
        if around.is_empty() {
            kept = 0..body.text.len();
        }

        let json = edit::apply_within(&body.text, &body.origin, kept, &mut replacements);
        let is_unchanged = answer.is_json() && json.text == body.text;
        if !is_unchanged && !json::read(&json.text).is_json() {
            return None;
        }
        let own_names = own_names(prepared, choice, context.tool.as_deref());
        let is_known_valid = is_unchanged && assessment.status == Status::Valid;
        let mut draft = Draft {
            json,
            choice,
            own_names,
            drops_meaning: false,
            steps: assessment.steps,
            is_known_valid,
            edits: Vec::new(),
        };
        if context.wrapper.is_some() {
            let message = "Took the answer out of its wrapper, and left out the rest.";
            draft.edits.push((message.into(), body.origin.locate(value.range())));
        }
        draft.note_dropped_words(answer, &around, prepared);
        draft
            .edits
            .extend(replacements.into_iter().map(|mend| (mend.reason, body.origin.locate(mend.range))));
        Some(draft)
    }

    /// Quotes what stood around the JSON, and finds out whether that or a comment may have mattered.
    fn note_dropped_words(&mut self, answer: &Answer, around: &[Surrounding], prepared: &Prepared) {
        // "Here are the tags:" announces an answer whose schema has `tags`.
        let index = || pleasantries::names_of_properties(prepared.compiled(self.choice).source());
        let mut names = self.own_names.clone();
        for around in around {
            let properties = prepared.hint_index(self.choice).property_words.get_or_init(index);
            names.extend(pleasantries::names_possibly_in(around.words(), properties));
        }

        for around in around {
            let words = around.words();
            let is_harmless =
                if around.is_before { pleasantries::only_announces } else { pleasantries::only_signs_off };
            self.drops_meaning |= !is_harmless(words, &names);
            let what = slips::surrounding(around);
            let message = match around.kind {
                SurroundingKind::Fence => format!("Removed {what}."),
                _ => {
                    format!("Removed {what}: {}", quote(if words.is_empty() { &around.text } else { words }))
                }
            };
            self.edits.push((message, around.range.clone()));
        }
        let mut comments = answer.reading.slips.iter().filter(|slip| slip.kind == SlipKind::Comment);
        self.drops_meaning |= comments.any(|slip| {
            !pleasantries::only_announces(&answer.body.text[slip.range.clone()], &self.own_names)
        });
    }

    pub fn apply(&mut self, mut replacements: Vec<Replacement>) {
        let Excerpt { text, origin } = &self.json;
        let edited = edit::apply_within(text, origin, 0..text.len(), &mut replacements);
        let told = replacements.into_iter().filter(|replacement| !replacement.reason.is_empty());
        self.edits.extend(told.map(|replacement| (replacement.reason, origin.locate(replacement.range))));
        (self.json, self.is_known_valid) = (edited, false);
    }

    /// Lists an edit at this range of the current text.
    pub fn tell(&mut self, message: String, range: Range) {
        self.edits.push((message, self.json.origin.locate(range)));
    }

    /// On the text as it now stands.
    pub fn report(&self, prepared: &Prepared) -> Report {
        check_as(prepared, self.choice, &self.json.text)
    }

    pub fn finish(mut self, mut report: Report, pasted: &str, warnings: Option<Vec<Warning>>) -> Repair {
        self.doubt_dropped_words(&mut report);
        caveats::add(&mut report);
        let edits = self.take_edits(&mut Positions::new(pasted));
        Repair { text: self.json.text.into_owned(), edits, report, warnings }
    }

    pub fn doubt_dropped_words(&self, report: &mut Report) {
        if self.drops_meaning && report.outcome == Outcome::Passed {
            report.set_cause(Cause::DroppedWords);
        }
    }

    /// In the order of the pasted text.
    pub fn take_edits(&mut self, pasted: &mut Positions) -> Vec<Edit> {
        self.edits.order_by_key(|(_, range)| range.start);
        self.edits.drain(..).map(|(message, range)| Edit { message, span: pasted.span(range) }).collect()
    }
}

/// Nothing for a slip that can be read in more than one way.
fn mend(slip: &json::Slip, answer: &Answer) -> Option<Replacement> {
    let reason = match slip.kind {
        SlipKind::Comment => format!("Removed a comment: {}", quote(&answer.body.text[slip.range.clone()])),
        kind => slips::slip(kind).1.into(),
    };
    Some(Replacement::new(slip.range.clone(), slip.replacement.clone()?).because(reason))
}

fn quote(words: &str) -> String {
    wtf8::quote(clip(words, QUOTED_WORDS).as_bytes())
}

/// The tool's name, the name that a request gives the schema, its `title`, and the definition that it refers to.
fn own_names(prepared: &Prepared, choice: usize, tool: Option<&str>) -> Vec<String> {
    let keyword = |name| prepared.compiled(choice).source().get(name)?.as_str();
    let definition = keyword("$ref").and_then(|address| address.rsplit('/').next());
    let names = [tool, Some(&*prepared.pasted.choices[choice].label), keyword("title"), definition];
    names.into_iter().flatten().map(pleasantries::plain_words).filter(|name| !name.is_empty()).collect()
}
