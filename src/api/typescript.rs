//! TypeScript's declarations of all that crosses the boundary. `scripts/types.js` runs this, and formats the result.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use crate::jobs::{batch, tool};
use crate::{Explanation, Options, Repair, providers};

/// Some types and all that they lead to.
struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        // Only our own types have a file that they would be exported to.
        if T::output_path().is_some() && self.seen.insert(TypeId::of::<T>()) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            assert!(
                self.by_name.insert(T::ident(&self.config), declaration).is_none(),
                "two types share a name"
            );
            T::visit_dependencies(self);
        }
    }
}

#[test]
#[ignore = "it is a generator, which scripts/types.js runs"]
fn write_declarations() {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, seen: HashSet::new(), by_name: BTreeMap::new() };
    all.visit::<Options>();
    all.visit::<Repair>();
    all.visit::<crate::jobs::choices::SchemaTraits>();
    all.visit::<crate::PlainSchema>();
    all.visit::<super::Command>();
    all.visit::<super::Printed>();
    all.visit::<super::host::Stoppage>();
    all.visit::<Explanation>();
    all.visit::<providers::ProviderReport>();
    all.visit::<providers::Rewrite>();
    all.visit::<providers::NoRewrite>();
    all.visit::<crate::RestoreOffer>();
    all.visit::<crate::Log>();
    all.visit::<crate::BatchCommand>();
    all.visit::<batch::Order>();
    all.visit::<batch::Tally>();
    all.visit::<batch::FailuresPiece>();
    all.visit::<batch::Comparison>();
    all.visit::<tool::ToolResult>();
    let file = std::env::var("MISFIT_TYPES_FILE").unwrap();
    std::fs::write(file, all.by_name.into_values().collect::<Vec<_>>().join("\n")).unwrap();
}
