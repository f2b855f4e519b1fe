//! The table of the types that TypeScript has built in, such as `Record` and `Partial`.

use hashbrown::HashSet;

use super::shape::{Form, Shape};
use super::types::{Read, Reader};
use crate::read::source::javascript::{Literal, Place, placed, range};
use crate::read::source::{Reach, Unread};
use crate::text::tree::Json;

#[rustfmt::skip]
const BUILT_IN: [&str; 23] = [
    "Array", "Awaited", "Boolean", "Date", "Exclude", "Extract", "Map", "NonNullable", "Number", "Object", "Omit",
    "Partial", "Pick", "Promise", "Readonly", "ReadonlyArray", "ReadonlySet", "Record", "Required", "ReturnType", "Set",
    "String", "URL",
];

/// The code need not declare it, even where no row reads it.
pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.contains(&name)
}

impl Reader<'_, '_> {
    #[inline(never)]
    pub fn built_in(&mut self, name: &str, arguments: &[Shape], place: Place) -> Read<Option<Shape>> {
        let keyword = |name, value| Json::object().with(name, placed(value, place));
        let form = match (name, arguments) {
            ("String", []) => Form::Scalar("string"),
            ("Number", []) => Form::Scalar("number"),
            ("Boolean", []) => Form::Scalar("boolean"),
            ("Object", []) => Form::Scalar("object"),
            ("Date" | "URL", []) => {
                let format = Json::string(if name == "Date" { "date-time" } else { "uri" });
                Form::Documented(self.make(Form::Scalar("string"), place)?, keyword("format", format))
            }
            ("Array" | "ReadonlyArray", [items]) => Form::Array(items.clone()),
            ("Set" | "ReadonlySet", [items]) => {
                let finding =
                    format!("JSON has no `{name}`, and whether the code makes one of the array is not known");
                Form::Set(items.clone(), Unread::at_run_time(Reach::MayRefuse, finding, range(place)))
            }
            ("Readonly" | "Promise" | "Awaited", [inner]) => return Ok(Some(inner.clone())),
            ("Record", [keys, values]) => {
                Form::Object(self.object_with_keys(keys, &mut |_, _| Ok(values.clone()))?)
            }
            ("Partial" | "Required", [source]) => {
                let mut options = Vec::new();
                for option in self.options(source)? {
                    let Some(mut object) = self.as_object(&option)? else { return Ok(None) };
                    object.fields.iter_mut().for_each(|field| field.is_required = name == "Required");
                    options.push(self.make(Form::Object(object), place)?);
                }
                return self.union(options, place).map(Some);
            }
            ("Pick" | "Omit", [source, keys]) => {
                let (Some(mut object), Some(keys)) = (self.as_object(source)?, self.literals(keys)?) else {
                    return Ok(None);
                };
                let keys: HashSet<_> = keys.iter().map(Literal::to_text).collect();
                object.fields.retain(|field| keys.contains(&field.name) == (name == "Pick"));
                if name == "Pick" && object.fields.len() == keys.len() {
                    (object.rest, object.gaps) = (None, Vec::new());
                } else if name == "Pick" && object.gaps.is_empty() {
                    // The other keys would come from an index signature.
                    return Ok(None);
                }
                Form::Object(object)
            }
            ("NonNullable", [source]) => {
                let mut options = self.options(source)?;
                if options.iter().any(|option| matches!(option.form, Form::Any)) {
                    return Ok(None);
                }
                options
                    .retain(|option| !matches!(option.form, Form::Undefined | Form::Literal(Literal::Null)));
                return self.union(options, place).map(Some);
            }
            ("Exclude" | "Extract", [source, test]) => {
                return self.filtered(source, test, name == "Extract", place);
            }
            _ => return Ok(None),
        };
        self.make(form, place).map(Some)
    }

    fn literals(&mut self, shape: &Shape) -> Read<Option<Vec<Literal>>> {
        Ok(self.options(shape)?.iter().map(|option| option.literal().cloned()).collect())
    }

    /// The options of a union that are, or are not, assignable to a type.
    fn filtered(
        &mut self,
        source: &Shape,
        test: &Shape,
        keeps_matches: bool,
        place: Place,
    ) -> Read<Option<Shape>> {
        let mut kept = Vec::new();
        for option in self.options(source)? {
            let Some(matches) = self.is_assignable(&option, test)? else { return Ok(None) };
            kept.extend((matches == keeps_matches).then_some(option));
        }
        self.union(kept, place).map(Some)
    }

    /// For scalars, and for objects by their fields, as in `Extract<Event, { type: "click" }>`. Nothing for the rest.
    fn is_assignable(&mut self, shape: &Shape, target: &Shape) -> Read<Option<bool>> {
        let targets = self.options(target)?;
        for option in self.options(shape)? {
            let mut fits_any = false;
            for target in &targets {
                self.spend(1)?;
                fits_any |= match (&option.form, &target.form) {
                    (Form::Literal(own), Form::Literal(wanted)) => own == wanted,
                    (Form::Literal(own), Form::Scalar(wanted)) => own.type_name() == *wanted,
                    (Form::Scalar("boolean"), Form::Literal(Literal::Boolean(_))) => return Ok(None),
                    (Form::Scalar(own), Form::Scalar(wanted)) => own == wanted,
                    (Form::Undefined, Form::Undefined) => true,
                    (Form::Object(own), Form::Object(wanted))
                        if own.gaps.is_empty() && wanted.gaps.is_empty() && wanted.rest.is_none() =>
                    {
                        let mut fits_all = true;
                        for wanted in &wanted.fields {
                            self.spend(own.fields.len())?;
                            let field = own.fields.iter().find(|field| field.name == wanted.name);
                            fits_all &= match field.filter(|field| field.is_required || !wanted.is_required) {
                                Some(field) => match self
                                    .deeper(|reader| reader.is_assignable(&field.shape, &wanted.shape))?
                                {
                                    Some(fits) => fits,
                                    None => return Ok(None),
                                },
                                None => !wanted.is_required,
                            };
                        }
                        fits_all
                    }
                    (
                        Form::Literal(_) | Form::Scalar(_) | Form::Undefined,
                        Form::Literal(_) | Form::Undefined,
                    )
                    | (Form::Undefined, Form::Scalar(_))
                    | (
                        Form::Object(_) | Form::Array(_),
                        Form::Literal(_) | Form::Undefined | Form::Scalar("string" | "number"),
                    ) => false,
                    _ => return Ok(None),
                };
            }
            if !fits_any {
                return Ok(Some(false));
            }
        }
        Ok(Some(true))
    }
}
