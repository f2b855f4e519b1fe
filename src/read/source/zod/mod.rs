//! Reads Zod 4, and Zod 3's spellings, without running it.
//!
//! `javascript` works out the code's values. Where a call is Zod's, a row of `constructors`, `methods` or `checks`
//! makes the [`Type`] that Zod would make. `print` turns those into JSON Schema, as `z.toJSONSchema` does for input.

mod build;
mod checks;
mod constructors;
mod definitions;
mod formats;
mod keywords;
mod methods;
mod objects;
mod print;
mod simplify;
mod tags;
mod traits;
pub mod types;

use std::sync::Arc;

pub use build::{Builder, Call, member_of_namespace};
pub use formats::{HTTP_PROTOCOL, format_printed_as};
pub use methods::takes_unknown_receiver;
use oxc_allocator::Allocator;
pub use types::TypeId;
use types::Types;

use super::javascript::Evaluator;
pub use super::javascript::{LARGEST_SAFE_INTEGER, trim};
use super::{Input, Offer, UnreadPlaces};
use crate::schema::Unreadable;

/// One definition, as Zod holds it.
pub struct ZodSchema {
    pub types: Arc<Types>,
    pub root: TypeId,
    pub unread: UnreadPlaces,
}

pub fn read(input: &Input) -> Result<Offer, Unreadable> {
    let allocator = Allocator::default();
    let mut evaluator = Evaluator::new(&allocator, input)?;
    let (definitions, roots) = definitions::find(&mut evaluator);
    evaluator.check_budget()?;
    let types = Arc::new(evaluator.zod.finish());
    input.offer(definitions, &mut |index| print::schemas(&types, roots[index]))
}
