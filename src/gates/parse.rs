//! What Pydantic's and Zod's rules share while they read an answer: the first error, the limits, and trying a union's options.

use std::borrow::Cow;

use super::{Doubt, Leniency, Objection, Tolerated};
use crate::limits;
use crate::read::source::{Reach, Unread};
use crate::schema::{Compiled, Node, Pattern};
use crate::text::json::{PathStep, Paths, Value, pointer_segment};

/// Ends an option that has failed, or the whole reading if a limit was reached.
pub struct Abandoned;

pub type Parsed = Result<(), Abandoned>;

pub type Message = Cow<'static, str>;

/// An error as a library raises it.
pub struct LibraryError<'v> {
    pub value: Value<'v>,
    /// The key or index that `value` lacks.
    pub missing: Option<String>,
    pub code: &'static str,
    pub message: Message,
    /// Words that Pydantic puts into the location after these values, innermost first, as `Dog` in `pets.0.Dog.age`.
    pub labels: Vec<(Value<'v>, String)>,
    /// Zod goes on after a value that has the right type and fails a check.
    pub is_fatal: bool,
}

/// One part of an error's location.
pub enum LocationPart<'e> {
    Key(Cow<'e, str>),
    Index(usize),
    Label(&'e str),
}

/// What reading a value as one option of a union came to.
pub struct OptionTrial<'v> {
    pub first_error: Option<LibraryError<'v>>,
    /// An error was fatal, so the rest of the value was not read.
    pub ended_early: bool,
}

/// The state of one library's reading of one answer.
pub struct Parse<'s, 'a: 'v, 'v> {
    pub schema: &'s Compiled<'a>,
    /// Present if the schema came from this library's own source code, and so has facts and marks.
    unread: Option<&'s [Unread]>,

    pub first_error: Option<LibraryError<'v>>,
    pub error_count: usize,
    pub tolerated: Vec<Tolerated<'v>>,
    /// Why some value could not be checked, so that the answer cannot be called accepted.
    pub doubt: Option<Doubt>,
    /// An option of a union is being tried.
    is_in_trial: bool,
    /// A limit was reached.
    is_halted: bool,
    /// What is left of the budget.
    steps: u64,
    pub pattern_steps: u64,
    depth: usize,
}

/// Each level of the answer may take three types to read: a reference, a union and a container.
const MOST_DEPTH: usize = 3 * limits::NESTING + 16;

// What work costs, in steps of the budget.
const STEPS_PER_VALUE: usize = 4;
const STEPS_PER_ERROR: usize = 8;
pub const STEPS_PER_OPTION: usize = 8;
const BYTES_PER_STEP: usize = 8;

impl<'v> LibraryError<'v> {
    pub fn new(value: Value<'v>, code: &'static str, message: impl Into<Message>) -> Self {
        let message = message.into();
        LibraryError { value, missing: None, code, message, labels: Vec::new(), is_fatal: true }
    }

    /// The same error, about a key or an index that the value lacks.
    pub fn lacking(self, name: impl ToString) -> Self {
        LibraryError { missing: Some(name.to_string()), ..self }
    }

    /// `print_place` spells the location as the library does, and `code_label` is what it prints before the code.
    pub fn objection(
        self,
        root: Value<'v>,
        print_place: fn(&[LocationPart]) -> String,
        code_label: &str,
    ) -> Objection<'v> {
        let location = self.location(root);
        let printed = one_line(&print_place(&location), &self.message, &[code_label, self.code].concat());
        Objection {
            value: Some(self.value),
            instance_path: pointer(&location),
            code: self.code.into(),
            printed,
            message: self.message.to_string(),
        }
    }

    /// The path from the root to the error, with Pydantic's labels among its steps.
    fn location(&self, root: Value<'v>) -> Vec<LocationPart<'_>> {
        let labels_after = |value: Value<'v>| {
            let own = self.labels.iter().rev().filter(move |(after, _)| after.id() == value.id());
            own.map(|(_, label)| LocationPart::Label(label))
        };
        let mut segments: Vec<LocationPart> = labels_after(root).collect();
        for step in Paths::default().find(root, self.value).0 {
            match step {
                PathStep::Item(index, _) => segments.push(LocationPart::Index(index)),
                PathStep::Member(member) => {
                    segments.push(LocationPart::Key(member.key.to_text()));
                    segments.extend(labels_after(member.key));
                }
            }
            segments.extend(labels_after(step.value()));
        }
        segments.extend(self.missing.as_deref().map(|name| LocationPart::Key(name.into())));
        segments
    }
}

/// An error much as the libraries print it: `lines.1.qty: Field required [type=missing]`.
pub fn one_line(place: &str, message: &str, code: &str) -> String {
    let separator = if place.is_empty() { "" } else { ": " };
    format!("{place}{separator}{message} [{code}]")
}

/// The location as an RFC 6901 pointer.
pub fn pointer(location: &[LocationPart]) -> String {
    let mut pointer = String::new();
    for segment in location {
        match segment {
            LocationPart::Key(name) => pointer.extend(["/", &pointer_segment(name)]),
            LocationPart::Index(index) => pointer.extend(["/", &index.to_string()]),
            LocationPart::Label(_) => {}
        }
    }
    pointer
}

impl<'s, 'a: 'v, 'v> Parse<'s, 'a, 'v> {
    pub fn new(schema: &'s Compiled<'a>, unread: Option<&'s [Unread]>, steps: u64) -> Self {
        Parse {
            schema,
            unread,
            first_error: None,
            error_count: 0,
            tolerated: Vec::new(),
            doubt: None,
            is_in_trial: false,
            is_halted: false,
            steps,
            pattern_steps: limits::pattern_step_budget(steps),
            depth: 0,
        }
    }

    /// Whether the schema was read from the library's own code, so that nothing need be guessed back from it.
    pub fn knows_code(&self) -> bool {
        self.unread.is_some()
    }

    /// What the source code says of a subschema under this name. See `read::source`.
    pub fn fact<'n>(&self, node: &Node<'n>, name: &str) -> Option<Value<'n>> {
        if self.knows_code() { node.source.get(name) } else { None }
    }

    /// Comes before a value is read as this subschema. If unread code applies to it, the answer can no longer be
    /// accepted. True if that code may convert the value, so that reading it would prove nothing.
    #[inline(never)]
    pub fn reach_unread(&mut self, marked: Value) -> bool {
        let Some(places) = self.unread.filter(|places| !places.is_empty()) else { return false };
        let Some((index, reach)) = Unread::all_of_subschema(marked).next() else { return false };
        if self.doubt.is_none() {
            let finding = places.get(index).map(|unread| unread.finding.clone()).unwrap_or_default();
            self.take_on_trust(Doubt::Unread { index, finding });
        }
        reach == Reach::MayConvert
    }

    pub fn refuse(&mut self, value: Value<'v>, code: &'static str, message: impl Into<Message>) -> Parsed {
        self.raise(LibraryError::new(value, code, message))
    }

    /// Outside a union the reading goes on, to learn what else the library would let through.
    #[inline(never)]
    pub fn raise(&mut self, error: LibraryError<'v>) -> Parsed {
        self.spend(STEPS_PER_ERROR + error.message.len() / BYTES_PER_STEP)?;
        let ends_trial = self.is_in_trial && error.is_fatal;
        self.error_count += 1;
        self.first_error.get_or_insert(error);
        if ends_trial { Err(Abandoned) } else { Ok(()) }
    }

    pub fn tolerate(&mut self, value: Value<'v>, leniency: Leniency<'v>) {
        if self.tolerated.len() < limits::TOLERATED {
            self.tolerated.push(Tolerated { value, leniency });
        }
    }

    /// Lets the value pass for now. The answer can still be refused, but no longer accepted.
    pub fn take_on_trust(&mut self, doubt: Doubt) {
        self.doubt.get_or_insert(doubt);
    }

    pub fn spend(&mut self, steps: usize) -> Parsed {
        self.steps = misfit_engine::host::spend(self.steps, steps).ok_or_else(|| self.halt())?;
        Ok(())
    }

    fn halt(&mut self) -> Abandoned {
        self.is_halted = true;
        Abandoned
    }

    /// Comes before a value is read, and `leave` after.
    pub fn enter(&mut self, value: Value) -> Parsed {
        if self.depth == MOST_DEPTH {
            return Err(self.halt());
        }
        self.depth += 1;
        let size = if value.is_container() { value.len() } else { value.range().len() / BYTES_PER_STEP };
        self.spend(STEPS_PER_VALUE + size)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Reads a value as an option of a union. Unless it passes, it leaves no trace.
    #[inline(always)]
    pub fn try_reading(
        &mut self,
        read: &mut impl FnMut(&mut Self) -> Parsed,
    ) -> Result<OptionTrial<'v>, Abandoned> {
        let (outer_error, outer_doubt) = (self.first_error.take(), self.doubt.clone());
        let (error_count, tolerated, depth) = (self.error_count, self.tolerated.len(), self.depth);
        let was_in_trial = std::mem::replace(&mut self.is_in_trial, true);
        let ended_early = read(self).is_err();
        let first_error = std::mem::replace(&mut self.first_error, outer_error);
        (self.is_in_trial, self.error_count, self.depth) = (was_in_trial, error_count, depth);
        if self.is_halted {
            return Err(Abandoned);
        }
        if first_error.is_some() {
            self.tolerated.truncate(tolerated);
            self.doubt = outer_doubt;
        }
        Ok(OptionTrial { first_error, ended_early })
    }

    /// Adds a word to the first error's location, if that error is within `after` and was raised since
    /// `error_count` was read.
    pub fn label_since(&mut self, error_count: usize, after: Value<'v>, label: &dyn Fn() -> String) {
        if let Some(error) = &mut self.first_error
            && self.error_count > error_count
            && after.contains(error.value)
        {
            error.labels.push((after, label()));
        }
    }

    pub fn matches(&mut self, pattern: &Pattern, string: Value) -> bool {
        pattern.matches_within(string, &mut self.pattern_steps).unwrap_or_else(|_| {
            self.take_on_trust(Doubt::Limit);
            true
        })
    }
}
