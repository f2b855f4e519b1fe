//! Interfaces, object types, and the operators on them: `&`, `keyof`, `T[K]` and mapped types.

use hashbrown::HashMap;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::shape::{Field, Form, Object, Shape};
use super::types::{Context, Read, Reader};
use crate::read::source::Reach;
use crate::read::source::by_name::last_of_each;
use crate::read::source::javascript::{Literal, Place, TypeDeclaration};

impl<'a> Reader<'_, 'a> {
    #[inline(never)]
    pub fn members(&mut self, signatures: &'a [TSSignature<'a>], context: &Context<'a>) -> Read<Object> {
        let mut object = Object::default();
        for signature in signatures {
            match signature {
                TSSignature::TSPropertySignature(property)
                    if let Some(name) = self.evaluator.key(&property.key, context.scope()) =>
                {
                    let place = self.place(property.key.span(), context);
                    let shape = match &property.type_annotation {
                        Some(annotation) => self.read(&annotation.type_annotation, context)?,
                        None => self.make(Form::Any, place)?,
                    };
                    let is_required = !property.optional && !self.takes_undefined(&shape)?;
                    let shape = self.documented(shape, property.span, context)?;
                    object.fields.push(Field { name: name.into(), place, is_required, shape });
                }
                TSSignature::TSIndexSignature(index) => {
                    let keys = self.read(&index.parameter.type_annotation.type_annotation, context)?;
                    let values = self.read(&index.type_annotation.type_annotation, context)?;
                    let signatures = self.object_with_keys(&keys, &mut |_, _| Ok(values.clone()))?;
                    self.extend(&mut object, signatures)?;
                }
                // JSON has no methods, and `JSON.stringify` leaves them out.
                TSSignature::TSMethodSignature(method) if method.kind == TSMethodSignatureKind::Method => {}
                _ => object.gaps.push(
                    self.evaluator.computed(signature.span(), context.scope()).to_unread(Reach::MayRefuse),
                ),
            }
        }
        Ok(Object { fields: last_of_each(object.fields, |field| &field.name), ..object })
    }

    /// JSON says `undefined` by leaving the key out. Only aliases are followed, since an object may contain itself.
    fn takes_undefined(&mut self, shape: &Shape) -> Read<bool> {
        let options =
            if let Form::Union(options) = &shape.form { &options[..] } else { std::slice::from_ref(shape) };
        for option in options {
            let takes = match option.form {
                Form::Named(index)
                    if self.is_alias_of_union(index)
                        && let Some(union) = self.shape_of_instance(index)? =>
                {
                    self.spend(1)?;
                    self.deeper(|reader| reader.takes_undefined(&union))?
                }
                Form::Documented(ref inner, _) => self.takes_undefined(inner)?,
                ref form => matches!(form, Form::Undefined),
            };
            if takes {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    pub fn interface(&mut self, declarations: &[TypeDeclaration<'a>], context: &Context<'a>) -> Read<Form> {
        let mut object = Object::default();
        for declaration in declarations {
            let TypeDeclaration::Interface(interface) = declaration else { continue };
            for base in &interface.extends {
                let shape =
                    self.reference(&base.type_name, base.type_arguments.as_deref(), base.span, context)?;
                let inherited = match shape {
                    Some(shape) if let array @ Form::Array(_) = &self.resolved(&shape)?.form => {
                        return Ok(array.clone());
                    }
                    Some(shape) => self.as_object(&shape)?,
                    None => None,
                };
                let gap = || self.evaluator.computed(base.span, context.scope()).to_unread(Reach::MayRefuse);
                let inherited =
                    inherited.unwrap_or_else(|| Object { gaps: vec![gap()], ..Object::default() });
                self.extend(&mut object, inherited)?;
            }
            let own = self.members(&interface.body.body, context)?;
            self.extend(&mut object, own)?;
        }
        Ok(Form::Object(object))
    }

    /// A later field replaces an earlier one of its name.
    fn extend(&mut self, object: &mut Object, more: Object) -> Read<()> {
        self.spend(object.fields.len() + more.fields.len() + more.gaps.len())?;
        object.fields =
            last_of_each([std::mem::take(&mut object.fields), more.fields].concat(), |field| &field.name);
        if let Some((keys, values)) = more.rest {
            object.add_signature(keys, values);
        }
        object.gaps.extend(more.gaps);
        Ok(())
    }

    /// An unread type may be an object, with any fields.
    pub fn as_object(&mut self, shape: &Shape) -> Read<Option<Object>> {
        Ok(match &self.resolved(shape)?.form {
            Form::Object(object) => {
                self.spend(object.fields.len() + object.gaps.len()).map(|()| Some(object.clone()))?
            }
            Form::Unread(gap) => Some(Object { gaps: vec![gap.clone()], ..Object::default() }),
            _ => None,
        })
    }

    /// Objects become one, so that `keyof` and `Pick` can see their fields.
    #[inline(never)]
    pub fn intersection(&mut self, parts: Vec<Shape>, place: Place) -> Read {
        let (mut objects, mut scalar) = (Vec::new(), None);
        for part in &parts {
            match &self.resolved(part)?.form {
                Form::Object(_) => objects.extend(self.as_object(part)?),
                Form::Scalar(name) if *name != "object" => scalar = Some(part.clone()),
                _ => {}
            }
        }
        // A brand, as in `string & { __brand: "Id" }`, exists only for the compiler.
        if let Some(scalar) = scalar.filter(|_| objects.len() + 1 == parts.len()) {
            return Ok(scalar);
        }
        if objects.len() < parts.len() || objects.iter().filter(|object| object.rest.is_some()).count() > 1 {
            return self.make(Form::Intersection(parts), place);
        }
        // An index signature holds for the fields of the other parts too.
        let signature = objects.iter().find_map(|object| object.rest.clone()).filter(|(keys, values)| {
            matches!(keys.form, Form::Scalar("string")) && !matches!(values.form, Form::Any)
        });
        let mut merged = Object::default();
        for mut object in objects {
            if let (Some((_, values)), None) = (&signature, &object.rest) {
                for field in &mut object.fields {
                    field.shape = self
                        .make(Form::Intersection(vec![field.shape.clone(), values.clone()]), field.place)?;
                }
            }
            let earlier: HashMap<_, _> = merged.fields.iter().map(|field| (&*field.name, field)).collect();
            for field in &mut object.fields {
                let Some(same) = earlier.get(&*field.name) else { continue };
                field.is_required |= same.is_required;
                field.shape = self
                    .make(Form::Intersection(vec![same.shape.clone(), field.shape.clone()]), field.place)?;
            }
            drop(earlier);
            self.extend(&mut merged, object)?;
        }
        self.make(Form::Object(merged), place)
    }

    #[inline(never)]
    pub fn keys_of(&mut self, shape: &Shape, place: Place) -> Read<Option<Shape>> {
        let Some(Object { fields, rest, gaps }) = self.as_object(shape)? else { return Ok(None) };
        let names = fields.into_iter().map(|field| Form::Literal(Literal::Text(field.name)));
        let forms = names.chain(gaps.into_iter().map(Form::Unread));
        let mut options: Vec<_> = forms.map(|form| self.make(form, place)).collect::<Read<_>>()?;
        options.extend(rest.map(|(keys, _)| keys));
        self.union(options, place).map(Some)
    }

    /// `object[index]`.
    #[inline(never)]
    pub fn indexed(&mut self, object: &Shape, index: &Shape, place: Place) -> Read<Option<Shape>> {
        let (mut found, keys) = (Vec::new(), self.options(index)?);
        for object in self.options(object)? {
            for key in &keys {
                self.spend(
                    1 + if let Form::Object(object) = &object.form { object.fields.len() / 16 } else { 0 },
                )?;
                match (&object.form, &key.form) {
                    (Form::Unread(_), _) => found.push(object.clone()),
                    (_, Form::Unread(_)) => found.push(key.clone()),
                    (Form::Array(items), Form::Scalar("number") | Form::Literal(Literal::Number(_))) => {
                        found.push(items.clone())
                    }
                    (Form::Tuple { items, rest, .. }, Form::Scalar("number")) => {
                        found.extend(items.iter().chain(rest).cloned())
                    }
                    (Form::Tuple { items, .. }, Form::Literal(Literal::Number(at)))
                        if let Some(item) = items.get(*at as usize) =>
                    {
                        found.push(item.clone());
                    }
                    (Form::Object(object), Form::Literal(name))
                        if let name = name.to_text()
                            && let Some(field) = object.fields.iter().find(|field| field.name == name) =>
                    {
                        found.push(field.shape.clone());
                        if !field.is_required {
                            found.push(self.make(Form::Undefined, place)?);
                        }
                    }
                    (Form::Object(Object { rest: Some((_, values)), .. }), _) => found.push(values.clone()),
                    _ => return Ok(None),
                }
            }
        }
        self.union(found, place).map(Some)
    }

    /// An object with a field for each key that is listed, and an index signature for any other kind of key.
    pub fn object_with_keys(
        &mut self,
        keys: &Shape,
        value_for: &mut dyn FnMut(&mut Self, &Shape) -> Read,
    ) -> Read<Object> {
        let mut object = Object::default();
        for key in self.options(keys)? {
            match &key.form {
                Form::Literal(name) => {
                    let shape = value_for(self, &key)?;
                    let is_required = !self.takes_undefined(&shape)?;
                    object.fields.push(Field { name: name.to_text(), place: key.place, is_required, shape });
                }
                Form::Unread(gap) => object.gaps.push(gap.clone()),
                _ => object.add_signature(key.clone(), value_for(self, &key)?),
            }
        }
        Ok(Object { fields: last_of_each(object.fields, |field| &field.name), ..object })
    }

    /// `{ [K in Keys]: Value }`.
    #[inline(never)]
    pub fn mapped(&mut self, mapped: &'a TSMappedType<'a>, context: &Context<'a>) -> Read<Option<Form>> {
        let (None, Some(value)) = (&mapped.name_type, &mapped.type_annotation) else { return Ok(None) };
        // Over `keyof T`, a field stays optional if it was. Over anything but an object, it is no object.
        let source = match &mapped.constraint {
            TSType::TSTypeOperatorType(keys) if keys.operator == TSTypeOperatorOperator::Keyof => {
                let source = self.read(&keys.type_annotation, context)?;
                let Some(source) = self.as_object(&source)? else { return Ok(None) };
                source.fields
            }
            _ => Vec::new(),
        };
        let keys = self.read(&mapped.constraint, context)?;
        let mut object = self.object_with_keys(&keys, &mut |reader, key| {
            let mut context = context.clone();
            reader.spend(context.parameters.len())?;
            context.parameters.push((mapped.key.name.as_str(), key.clone()));
            reader.read(value, &context)
        })?;
        let were_required: HashMap<_, _> =
            source.iter().map(|field| (&*field.name, field.is_required)).collect();
        for field in &mut object.fields {
            field.is_required = match mapped.optional {
                Some(modifier) => modifier == TSMappedTypeModifierOperator::Minus,
                None => field.is_required && were_required.get(&*field.name) != Some(&false),
            };
        }
        Ok(Some(Form::Object(object)))
    }
}
