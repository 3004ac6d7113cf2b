//! What is asked, and the shape that the answer must have.

use std::marker::PhantomData;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Value, json};

use crate::desk::templates::Templates;
use crate::problem::Problem;

/// A question for the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prompt {
    /// The instructions.
    pub system: String,
    /// The material to work on.
    pub user: String,
    /// A PNG to look at.
    pub picture: Option<Vec<u8>>,
}

impl Prompt {
    /// A prompt with no picture.
    pub fn new(system: impl Into<String>, user: impl Into<String>) -> Self {
        Self { system: system.into(), user: user.into(), picture: None }
    }

    /// Fills in `templates/prompts/<name>.md`: the instructions, a line of `---`, and the material.
    /// The file is split before it is filled in, so no value can move text across that line.
    pub fn from_template(
        templates: &Templates,
        name: &str,
        context: &impl Serialize,
    ) -> Result<Self, Problem> {
        let file = format!("prompts/{name}.md");
        let broken = |what: String| {
            Problem::new(what, "Correct the template, or remove it to use the built-in one")
                .in_file(format!("templates/{file}"))
        };
        let source = templates.text(&file)?;
        let lines: Vec<_> = source.lines().collect();
        let rule = lines.iter().position(|line| line.trim() == "---").ok_or_else(|| {
            broken("no line of `---` divides the instructions from the material".into())
        })?;
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        let fill = |from: usize, to: usize| {
            environment
                .render_str(&lines[from..to].join("\n"), Serde(context))
                .map(|text| text.trim().to_owned())
                .map_err(|error| {
                    broken(error.to_string()).at_line(error.line().map(|line| from + line))
                })
        };
        Ok(Self::new(fill(0, rule)?, fill(rule + 1, lines.len())?))
    }

    pub(super) fn messages(&self) -> Value {
        let content = match &self.picture {
            None => json!(self.user),
            Some(png) => {
                let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
                json!([
                    {"type": "text", "text": self.user},
                    {"type": "image_url", "image_url": {"url": url}},
                ])
            }
        };
        json!([{"role": "system", "content": self.system}, {"role": "user", "content": content}])
    }
}

/// The JSON Schema of the struct `T`, in the strict form that every server takes.
#[derive(Debug, Clone)]
pub struct Shape<T> {
    name: &'static str,
    schema: Value,
    answer: PhantomData<T>,
}

impl<T: JsonSchema> Shape<T> {
    /// The shape of `T`, under a name of letters, digits and underscores.
    pub fn named(name: &'static str) -> Self {
        let generator = SchemaSettings::draft2020_12()
            .with(|settings| {
                settings.meta_schema = None;
                settings.inline_subschemas = true;
            })
            .with_transform(RecursiveTransform(make_strict))
            .into_generator();
        Self { name, schema: generator.into_root_schema_for::<T>().into(), answer: PhantomData }
    }

    /// Limits the text field `field` to `choices`. The caller must still check the answer.
    #[must_use]
    pub fn choosing(mut self, field: &str, choices: &[&str]) -> Self {
        self.schema["properties"][field]["enum"] = json!(choices);
        self
    }

    pub(super) fn response_format(&self) -> Value {
        json!({
            "type": "json_schema",
            "json_schema": {"name": self.name, "strict": true, "schema": self.schema},
        })
    }
}

/// OpenAI's strict mode wants every property required, no others allowed, and no number formats.
fn make_strict(schema: &mut Schema) {
    for keyword in ["format", "minimum", "maximum", "default", "title"] {
        schema.remove(keyword);
    }
    if let Some(properties) = schema.get("properties").and_then(Value::as_object) {
        let required = properties.keys().cloned().collect();
        schema.insert("required".into(), required);
        schema.insert("additionalProperties".into(), false.into());
    }
}
