//! What Ajv 8.21 answers, as `new Ajv2020({strict: false, validateFormats: false})`, first error only.
//!
//! Ajv turns a schema into JavaScript. Here `build` turns it into a `Program` of the same shape and
//! `run` interprets that, so the order of checks follows from the structure, and so do most of Ajv's departures
//! from the specification. [`Oddity`] names those that a report can explain. Where Ajv's behaviour is too rare to
//! be worth copying, the outcome is [`NoVerdict`].
//!
//! | Word        | Meaning                                                                         |
//! | ----------- | ------------------------------------------------------------------------------- |
//! | unit        | A function that Ajv generates                                                   |
//! | section     | The code for one subschema, within a unit                                       |
//! | instruction | One check of a section                                                          |
//! | group       | A section's instructions for one kind of value, or for every kind               |
//! | flag        | A unit's variable that says whether the last item or key passed                 |
//! | coverage    | The properties or items that count as evaluated, for the `unevaluated` keywords |
//! | cell        | A unit's variable that holds a coverage                                         |
//! | phantom     | A value that JavaScript finds and the JSON lacks, such as `constructor`         |

mod address;
mod admit;
mod agreement;
mod build;
mod evaluated;
mod formats;
mod identifiers;
pub mod javascript;
mod keywords;
mod oddity;
mod outcome;
mod program;
mod resolve;
mod run;
mod sentence;

pub use agreement::Agreement;
pub use oddity::{Oddities, Oddity};
pub use outcome::{AjvOutcome, NoVerdict, SchemaFault, Unbuilt, WordedError};
use program::Program;

use crate::schema::Patterns;
use crate::text::json::Value;

/// How Ajv is made, and what it is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    /// The settings of the verdict.
    Verdict,
    /// The settings of the verdict, on the schema with its `$schema` taken out.
    WithoutSchemaLine,
    /// Ajv's class for draft 7, with ajv-formats and no check of the schema, as MCP's TypeScript SDK 1 has it.
    McpClient,
    /// `McpClient`'s settings with the class for 2020-12, which SDK 2 takes unless the schema names an older draft.
    McpClient2020,
}

/// A schema as Ajv compiles it, or the reason that it does not.
pub struct Ajv<'a>(Result<Program<'a>, Unbuilt>);

impl<'a> Ajv<'a> {
    /// A schema that `is_known_legal` in 2020-12 is not looked over again.
    pub fn new(schema: Value<'a>, is_known_legal: bool, patterns: &Patterns<'a>) -> Self {
        Ajv(admit::admit(schema, Setup::Verdict, is_known_legal, patterns))
    }

    pub fn set_up(setup: Setup, schema: Value<'a>, patterns: &Patterns<'a>) -> Self {
        Ajv(admit::admit(schema, setup, false, patterns))
    }

    pub fn unbuilt(&self) -> Option<&Unbuilt> {
        self.0.as_ref().err()
    }

    pub fn judge<'v>(&self, answer: Value<'v>, budget: u64) -> AjvOutcome<'v>
    where
        'a: 'v,
    {
        match &self.0 {
            Ok(program) => run::first_failure(program, answer, budget),
            Err(unbuilt) => AjvOutcome::Unbuilt(unbuilt.clone()),
        }
    }

    /// Runs again, to find the oddity that bears on one value within the answer.
    pub fn oddity_at<'v>(&self, answer: Value<'v>, disputed: Value<'v>, budget: u64) -> Option<Oddity>
    where
        'a: 'v,
    {
        run::oddity_at(self.0.as_ref().ok()?, answer, disputed, budget)
    }
}
