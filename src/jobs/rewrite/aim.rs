//! The settings in which a rewrite must be taken: those that the caller names, as a provider's error corrects them.

use crate::assess::prepared::Prepared;
use crate::providers::{CallSetting, Diagnosis, RewriteRequest, Sent, Target};

pub struct Aim<'r, 'a> {
    pub request: &'r RewriteRequest,
    /// Absent without an error, and for the error of a provider that is not among the targets.
    pub diagnosis: Option<Diagnosis<'a>>,
}

impl<'r, 'a> Aim<'r, 'a> {
    pub fn new(prepared: &Prepared<'a>, request: &'r RewriteRequest) -> Self {
        let error = request.error.as_deref().filter(|error| !error.trim().is_empty());
        let diagnosis =
            error.map(|error| Diagnosis::of(prepared.pasted, prepared.options.tool.as_deref(), error));
        let is_relevant = |diagnosis: &Diagnosis| {
            let Some(destination) = diagnosis.destination() else { return true };
            let vendor = destination.target.vendor();
            request.targets.is_empty() || request.targets.iter().any(|target| target.vendor() == vendor)
        };
        Aim { request, diagnosis: diagnosis.filter(is_relevant) }
    }

    /// Every setting in which this schema must be taken. For the target that gave the error, a schema keeps the mode
    /// of its request. So the plain tool beside a strict one that was refused is not made strict.
    pub fn settings_of<'s>(&self, sent: &Sent<'s>) -> Vec<CallSetting<'s>>
    where
        'a: 's,
    {
        let RewriteRequest { targets, usage, .. } = self.request;
        let is_as_sent = targets.is_empty();
        // In a fixed order, so that the result does not depend on how the targets were listed.
        let named = Target::ALL.into_iter().filter(|target| targets.contains(target));
        let mut settings = Vec::from_iter(named.map(|target| sent.setting_for(target, *usage)));
        settings.extend(sent.setting.filter(|_| is_as_sent));
        let Some(diagnosis) = &self.diagnosis else { return settings };
        let (Some(destination), Some(shown)) = (diagnosis.destination(), diagnosis.setting_of(sent)) else {
            return settings;
        };
        for setting in &mut settings {
            if setting.target == if is_as_sent { shown.target } else { destination.target } {
                *setting = shown;
            }
        }
        settings
    }

    /// Each schema with each of its settings. Those of one target stay together, since its limits count over them all.
    pub fn settings_of_all<'s, 't>(&self, schemas: &'s [Sent<'t>]) -> Vec<(&'s Sent<'t>, CallSetting<'t>)>
    where
        'a: 't,
    {
        let mut by_target = vec![Vec::new(); self.request.targets.len().max(1)];
        for sent in schemas {
            for (own, setting) in by_target.iter_mut().zip(self.settings_of(sent)) {
                own.push((sent, setting));
            }
        }
        by_target.concat()
    }
}
