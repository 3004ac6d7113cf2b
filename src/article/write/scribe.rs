//! Asking the model on a package's behalf: each call goes on record, each answer is checked by
//! code, and a bad one is asked for again, with the reason.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::notebook::{Entry, Notebook};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::production;
use crate::package::Package;
use crate::services::llm::{Exchange, Flaw, Llm, Prompt, Shape};
use crate::stop::Stop;

const ATTEMPTS: usize = 3;

/// The model, at work on one package.
pub struct Scribe<'a> {
    /// The record. Changes are stored by [`Self::save`].
    pub notebook: Notebook,
    llm: Llm,
    desk: &'a Desk,
    package: &'a Package,
    cx: &'a Cx,
}

/// What code makes of an answer.
pub enum Verdict<T> {
    /// It will do.
    Good(T),
    /// It is worth asking again for this reason, but will do if nothing better comes.
    Doubtful(T, String),
    /// It must not be used, for this reason.
    Bad(String),
}

impl<T> From<Result<T, String>> for Verdict<T> {
    fn from(checked: Result<T, String>) -> Self {
        checked.map_or_else(Self::Bad, Self::Good)
    }
}

impl<'a> Scribe<'a> {
    /// Opens the package's notebook.
    pub fn new(
        settings: &production::Llm,
        desk: &'a Desk,
        package: &'a Package,
        cx: &'a Cx,
    ) -> Result<Self, Stop> {
        let (notebook, llm) = (Notebook::read(package.folder())?, Llm::with_stored_key(settings)?);
        Ok(Self { notebook, llm, desk, package, cx })
    }

    /// Fills in one of the desk's prompts.
    pub fn prompt(&self, name: &str, context: &impl Serialize) -> Result<Prompt, Stop> {
        Ok(Prompt::from_template(&self.desk.templates(), name, context)?)
    }

    /// Asks for text. The call that is accepted is stored with the next [`Self::save`], so that it
    /// and what was taken from it reach the disk together.
    pub fn text<T>(
        &mut self,
        purpose: &str,
        prompt: Prompt,
        check: impl Fn(String) -> Verdict<T>,
    ) -> Result<T, Stop> {
        self.insist(purpose, prompt, |llm, prompt, cx| llm.text(prompt, cx), check)
    }

    /// Like [`Self::text`], for a structured answer.
    pub fn structured<A: DeserializeOwned + JsonSchema, T>(
        &mut self,
        purpose: &str,
        prompt: Prompt,
        shape: &Shape<A>,
        check: impl Fn(A) -> Verdict<T>,
    ) -> Result<T, Stop> {
        self.insist(purpose, prompt, |llm, prompt, cx| llm.structured(prompt, shape, cx), check)
    }

    /// Stores the notebook.
    pub fn save(&self) -> Result<(), Stop> {
        Ok(self.notebook.save(self.package.folder())?)
    }

    fn insist<A, T>(
        &mut self,
        purpose: &str,
        mut prompt: Prompt,
        ask: impl Fn(&Llm, &Prompt, &Cx) -> Result<Exchange<A>, Stop>,
        check: impl Fn(A) -> Verdict<T>,
    ) -> Result<T, Stop> {
        let material = prompt.user.clone();
        let mut attempts = 0;
        loop {
            attempts += 1;
            self.package.may_act()?;
            let Exchange { call, answer } = ask(&self.llm, &prompt, self.cx)?;
            let answer = answer.and_then(|answer| match check(answer) {
                Verdict::Good(value) => Ok(value),
                Verdict::Doubtful(value, _) if attempts == ATTEMPTS => Ok(value),
                Verdict::Doubtful(_, why) | Verdict::Bad(why) => Err(Flaw::Unfit(why)),
            });
            let rejected = answer.as_ref().err().map(Flaw::to_string);
            self.notebook.calls.push(Entry { purpose: purpose.to_owned(), rejected, call });
            let flaw = match answer {
                Ok(value) => return Ok(value),
                Err(flaw) => flaw,
            };
            self.save()?;
            self.package.log(format!("discarded the model's {purpose}: {flaw}"));
            if attempts == ATTEMPTS || !flaw.may_pass() {
                return Err(flaw.problem().into());
            }
            prompt.user = format!("{material}\n\nYour last answer was discarded: {flaw}.");
        }
    }
}
