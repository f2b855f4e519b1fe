//! What a type gets from the types within it, such as whether its key may be missing.

use super::types::{Kind, Types, Wrapper};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Traits {
    pub absence: Absence,
    /// The key is left out of `required`. A key with `.catch()` is not, though it may be missing.
    pub prints_optional: bool,
    /// The result may lack the key.
    pub yields_optional: bool,
    /// Somewhere within is a transform, so a default is not a value of the input.
    pub transforms: bool,
}

/// What Zod does where a key is missing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Absence {
    #[default]
    Refused,
    Allowed,
    Defaulted,
}

impl Types {
    /// Works out every type's traits. Parts come before what holds them, except behind `z.lazy`, and each
    /// further round sees through one more of those.
    pub fn settle(&mut self) {
        const MOST_ROUNDS: usize = 16;
        for _ in 0..MOST_ROUNDS {
            let mut has_changed = false;
            for index in 0..self.0.len() {
                let traits = self.traits_of(&self.0[index].kind);
                has_changed |= std::mem::replace(&mut self.0[index].traits, traits) != traits;
            }
            if !has_changed {
                break;
            }
        }
    }

    fn traits_of(&self, kind: &Kind) -> Traits {
        let transforms = kind.parts().iter().any(|&part| self[part].traits.transforms);
        let required = Traits { transforms, ..Traits::default() };
        let omissible = |absence| Traits { absence, prints_optional: true, ..required };
        match kind {
            Kind::Wrapped(wrapper, inner) => {
                let inner = self[*inner].traits;
                let absence = inner.absence.max(Absence::Allowed);
                match wrapper {
                    Wrapper::Optional | Wrapper::ExactOptional => {
                        Traits { yields_optional: true, ..omissible(absence) }
                    }
                    Wrapper::Default(_) | Wrapper::Prefault(_) => omissible(Absence::Defaulted),
                    Wrapper::Catch(_) => Traits { absence, ..inner },
                    Wrapper::NonOptional => required,
                    Wrapper::Nullable | Wrapper::Readonly | Wrapper::Lazy => {
                        Traits { prints_optional: inner.absence != Absence::Refused, ..inner }
                    }
                    Wrapper::Getter => inner,
                }
            }
            Kind::Union { options, .. } => {
                let each = || options.iter().map(|&option| self[option].traits);
                let absence = each().map(|traits| traits.absence).max().unwrap_or_default();
                let yields_optional = each().any(|traits| traits.yields_optional);
                Traits { absence, prints_optional: absence != Absence::Refused, yields_optional, transforms }
            }
            Kind::Pipe(from, to) => {
                let absence = self[*from].traits.absence;
                let prints_optional = match self[*from].kind {
                    Kind::Transform(_) => self[*to].traits.prints_optional,
                    _ => absence != Absence::Refused,
                };
                Traits {
                    absence,
                    prints_optional,
                    yields_optional: self[*to].traits.yields_optional,
                    transforms,
                }
            }
            Kind::Transform(_) => Traits { transforms: true, ..omissible(Absence::Allowed) },
            // It may be optional, so its absence is no certain fault.
            Kind::Unread(_) => omissible(Absence::Allowed),
            _ => required,
        }
    }
}
