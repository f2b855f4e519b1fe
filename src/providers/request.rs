//! What a caller asks of a rewrite, and so of the restoring of its answers.

use std::fmt;

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use crate::read::schemas::target::{Target, Use};

/// What a schema is to be rewritten for. The default rewrites each schema of a request for the mode that it is sent in.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RewriteRequest {
    /// Those that must all take the result. With none, each schema of a request keeps the mode that it is sent in.
    #[serde(rename = "target", deserialize_with = "read_targets")]
    #[cfg_attr(test, ts(type = r#"Target | Array<Target> | "as-sent""#))]
    pub targets: Vec<Target>,
    /// What a bare schema is for.
    #[serde(rename = "use", default)]
    #[cfg_attr(test, ts(as = "Option<Use>", optional))]
    pub usage: Use,
    /// The provider's error, as pasted. The rewrite mends what it names, whatever the rules say.
    #[cfg_attr(test, ts(optional))]
    pub error: Option<String>,
}

impl RewriteRequest {
    /// For one schema that all these targets take.
    pub fn new(targets: &[Target], usage: Use) -> Self {
        RewriteRequest { targets: targets.into(), usage, error: None }
    }
}

fn read_targets<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Target>, D::Error> {
    json.deserialize_any(TargetsVisitor)
}

struct TargetsVisitor;

impl<'de> de::Visitor<'de> for TargetsVisitor {
    type Value = Vec<Target>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(r#"a target, a list of one or more targets, or "as-sent""#)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Vec<Target>, E> {
        if name == "as-sent" {
            return Ok(Vec::new());
        }
        Target::deserialize(name.into_deserializer()).map(|target| vec![target])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Vec<Target>, A::Error> {
        let targets = Vec::deserialize(de::value::SeqAccessDeserializer::new(list))?;
        if targets.is_empty() { Err(de::Error::invalid_length(0, &self)) } else { Ok(targets) }
    }
}
