//! The schemas that one paste offers, and which of them an answer is for.

use hashbrown::HashMap;

use super::definitions::FromCode;
use super::requests::Placement;
use super::{Delivery, PastedSchema, Role};
use crate::read::answers::Channel;

/// Which of the pasted schema's texts, and which value in it.
pub type SchemaAddress = (usize, u32);

#[derive(Default)]
pub struct Choice {
    /// What `Options::tool` calls it.
    pub label: String,
    pub(super) name: Option<String>,
    pub role: Role,
    /// Absent unless it was found in a request, or in a part of one.
    pub placement: Option<Placement>,
    /// It is a tool without a schema, and `{}` stands in.
    pub is_stand_in: bool,
    /// The tool may take arguments, but its schema was not found.
    pub(super) is_undescribed: bool,
    /// It is written in Gemini's dialect, and `spec_schema` is its conversion to JSON Schema.
    pub is_converted: bool,
    /// The OpenAPI document that it is a part of.
    pub(super) openapi_source: Option<usize>,
    /// The other schemas of that document that it leads to, once it has been written out.
    pub(super) referred_to: Vec<u32>,
    /// Present for a definition in source code, once it has been written out.
    pub(super) from_code: Option<FromCode>,
    /// It is the definition in source code that an answer is for, unless something names another.
    pub is_root: bool,
    /// In the request: not converted, and still a string if it is one there.
    pub(super) written: SchemaAddress,
    /// What the list of violations is made from.
    pub(super) spec_schema: SchemaAddress,
    /// What Ajv is given, which is not always converted.
    pub(super) ajv_schema: SchemaAddress,
    /// The same schema under the same name, in the later requests of a batch. They are not offered.
    pub(super) copies: Vec<Choice>,
}

/// Why an answer has no schema.
#[derive(Clone, Copy)]
pub enum Unchosen<'n> {
    UnknownTool(&'n str),
    /// The tool is built in, or has its schema where no protocol does.
    Undescribed(&'n str),
    /// The request has schemas only for tools, and the response has only text.
    NoCall,
    Several,
}

impl Choice {
    pub(super) fn bare(address: SchemaAddress) -> Choice {
        Choice { written: address, spec_schema: address, ajv_schema: address, ..Choice::default() }
    }

    fn is_tool(&self, name: &str) -> bool {
        self.role == Role::Tool && self.name.as_deref() == Some(name)
    }

    fn namespace(&self) -> Option<&str> {
        self.placement.as_ref()?.namespace.as_deref()
    }

    /// What the schema describes, if it is that of an MCP tool.
    pub fn mcp_role(&self) -> Option<Role> {
        self.placement.as_ref()?.is_mcp.then_some(self.role)
    }

    /// How a request sends it, if that is to a provider whose rules are known.
    pub fn delivery(&self) -> Option<&Delivery> {
        self.placement.as_ref()?.delivery.as_ref()
    }

    pub fn is_in_same_request_as(&self, other: &Choice) -> bool {
        let request = |choice: &Choice| {
            (choice.written.0, choice.placement.as_ref().map(|placement| placement.request))
        };
        request(self) == request(other)
    }

    pub fn is_from_openapi(&self) -> bool {
        self.openapi_source.is_some()
    }

    pub fn is_converted_for_ajv(&self) -> bool {
        self.is_converted && self.spec_schema == self.ajv_schema
    }
}

impl PastedSchema {
    /// Gives each choice a label of its own. A file of batch requests repeats its schemas, so copies are set aside.
    pub(super) fn label_choices(&mut self) {
        let mut choices: Vec<Choice> = Vec::new();
        let mut indexes_by_label: HashMap<String, Vec<usize>> = HashMap::new();
        for mut choice in std::mem::take(&mut self.choices) {
            choice.label = match (&choice.name, choice.role) {
                (Some(name), Role::Output) => format!("{name} (output)"),
                (Some(name), _) => name.clone(),
                (None, _) if choice.placement.is_none() => {
                    choices.push(choice);
                    continue;
                }
                (None, Role::Format) => "response format".into(),
                (None, Role::Tool) => "input".into(),
                (None, Role::Output) => "output".into(),
            };
            // A schema that is strict in one request and not in another is judged once for each.
            let target = |own: &Choice| own.delivery().map(|delivery| delivery.target);
            let is_same = |other: &Choice| self.are_alike(&choice, other) && target(&choice) == target(other);
            // Only the first and the last are compared, since every pair would be too many.
            let same_label = indexes_by_label.entry(choice.label.clone()).or_default();
            let mut compared = same_label.first().into_iter().chain(same_label.last());
            if let Some(&original) = compared.find(|&&index| is_same(&choices[index])) {
                choices[original].copies.extend(choice.placement.is_some().then_some(choice));
                continue;
            }
            same_label.push(choices.len());
            if same_label.len() > 1 {
                choice.label = format!("{} #{}", choice.label, same_label.len());
            }
            choices.push(choice);
        }
        if choices.len() > 1 {
            for (number, choice) in (1..).zip(&mut choices).filter(|(_, choice)| choice.label.is_empty()) {
                choice.label = format!("schema {number}");
            }
        }
        self.choices = choices;
    }

    /// Whether it makes no difference to an answer which of the two it is checked against.
    fn are_alike(&self, one: &Choice, other: &Choice) -> bool {
        let text = |choice: &Choice| self.value(choice.ajv_schema).0.source();
        text(one) == text(other) && one.namespace() == other.namespace()
    }

    /// The labels to choose from.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().filter(|choice| !choice.is_stand_in).map(|choice| choice.label.as_str())
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tool(name).is_some()
    }

    pub fn has_tools(&self) -> bool {
        self.choices.iter().any(|choice| choice.role == Role::Tool && choice.name.is_some())
    }

    /// Whether a request gives a schema for the model's text.
    pub fn has_response_format(&self) -> bool {
        self.choices.iter().any(|choice| choice.role == Role::Format && choice.placement.is_some())
    }

    /// Whether this is a request with a list of tools, and with no schema for the model's text.
    pub fn offers_only_tools(&self) -> bool {
        let is_listed = |placement: &Placement| placement.is_listed;
        self.choices
            .iter()
            .all(|choice| choice.role != Role::Format && choice.placement.as_ref().is_some_and(is_listed))
    }

    fn tool(&self, name: &str) -> Option<usize> {
        self.find(|choice| choice.is_tool(name))
    }

    fn find(&self, is_it: impl Fn(&Choice) -> bool) -> Option<usize> {
        self.choices.iter().position(is_it)
    }

    /// The schema for an answer. The first of these decides: the name of the tool that was called, the user's
    /// pick, the request's `tool_choice`, and being the only schema for that kind of answer.
    pub fn choose<'n>(
        &self,
        called: Option<&'n str>,
        namespace: Option<&str>,
        picked: Option<&'n str>,
        channel: Channel,
    ) -> Result<usize, Unchosen<'n>> {
        if let Some(name) = called
            && self.has_tools()
        {
            // A tool in the call's own namespace comes first. One in another namespace is another tool.
            let has_exact =
                self.find(|choice| choice.is_tool(name) && choice.namespace() == namespace).is_some();
            let is_called = |choice: &Choice| {
                let is_unstated = namespace.is_none() || choice.namespace().is_none();
                choice.is_tool(name) && if has_exact { choice.namespace() == namespace } else { is_unstated }
            };
            let found = self.find(is_called).ok_or(Unchosen::UnknownTool(name))?;
            if self.choices[found].is_undescribed {
                return Err(Unchosen::Undescribed(name));
            }
            // If several tools are still left, the user picks.
            let is_rival =
                |choice: &Choice| is_called(choice) && !self.are_alike(choice, &self.choices[found]);
            if !self.choices[found + 1..].iter().any(is_rival) {
                return Ok(found);
            }
            return self
                .find(|choice| is_called(choice) && Some(&*choice.label) == picked)
                .ok_or(Unchosen::Several);
        }
        if self.language.is_some() {
            return self.choose_definition(called, picked);
        }
        let is_result = channel == Channel::ToolResult;
        if let Some(label) = picked
            && (self.has_tools() || self.choices.len() > 1)
        {
            let is_its_output =
                |choice: &Choice| choice.role == Role::Output && choice.name.as_deref() == Some(label);
            let output = if is_result { self.find(is_its_output) } else { None };
            return output.or(self.find(|choice| choice.label == label)).ok_or(Unchosen::UnknownTool(label));
        }
        if self.choices.len() == 1 && !(is_result && self.has_tools()) {
            return Ok(0);
        }
        if !is_result && let Some(forced) = self.forced_tool.as_deref().and_then(|name| self.tool(name)) {
            return Ok(forced);
        }
        self.only_one_for(channel).ok_or(Unchosen::Several)
    }

    /// In source code the user's pick comes first, since a tool need not be named after its class.
    fn choose_definition<'n>(
        &self,
        called: Option<&str>,
        picked: Option<&'n str>,
    ) -> Result<usize, Unchosen<'n>> {
        let named = |name: &str| self.find(|choice| choice.label == name && choice.from_code.is_some());
        match picked {
            Some(name) if self.choices.len() > 1 => named(name).ok_or(Unchosen::UnknownTool(name)),
            _ => called.and_then(named).or(self.find(|choice| choice.is_root)).ok_or(Unchosen::Several),
        }
    }

    /// For text, that is the one format, or failing any the one tool. Nothing if there are several to choose from.
    fn only_one_for(&self, channel: Channel) -> Option<usize> {
        let with = |role| {
            (0..self.choices.len())
                .filter(move |&at| self.choices[at].role == role && !self.choices[at].is_stand_in)
        };
        let roles: &[Role] = match channel {
            Channel::ToolResult => &[Role::Output],
            Channel::Call => &[Role::Tool, Role::Format],
            Channel::Text => &[Role::Format, Role::Tool, Role::Output],
        };
        let mut suited = roles.iter().map(|&role| with(role)).find(|found| found.clone().next().is_some())?;
        let first = suited.next()?;
        let is_twin = |at: usize| {
            let (own, other) = (&self.choices[first], &self.choices[at]);
            own.delivery().is_some() && own.name == other.name && self.are_alike(own, other)
        };
        suited.all(is_twin).then_some(first)
    }
}
