//! A vision model's look at a picture, for owners who ask for one.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::studio::Order;
use crate::article::write::{Scribe, Verdict};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::production;
use crate::package::Package;
use crate::services::llm::{Prompt, Shape};
use crate::stop::Stop;
use crate::text;

#[derive(Deserialize, JsonSchema)]
struct Judgement {
    seen: String,
    matches: bool,
    lettering: bool,
    logo: bool,
}

/// What the vision model has against a picture, if there is such a model and it has anything.
pub fn objection(
    desk: &Desk,
    package: &Package,
    order: &Order,
    png: &[u8],
    cx: &Cx,
) -> Result<Option<String>, Stop> {
    let Some(llm) = &desk.settings().llm else { return Ok(None) };
    let Some(model) = llm.vision_model.clone() else { return Ok(None) };
    let mut scribe = Scribe::new(&production::Llm { model, ..llm.clone() }, desk, package, cx)?;
    let prompt = scribe.prompt("judge", &json!({"prompt": order.recipe.subject}))?;
    let prompt = Prompt { picture: Some(png.to_vec()), ..prompt };
    let purpose = format!("judgement of {}", order.slot);
    let Judgement { seen, matches, lettering, logo } = scribe
        .structured(&purpose, prompt, &Shape::named("judgement"), Verdict::Good)
        .map_err(|stop| match stop {
            // These would pause the GPU, which is not at fault.
            Stop::Outage { .. } | Stop::Login(_) => Stop::Later(stop.to_string()),
            other => other,
        })?;
    scribe.save()?;
    let seen = format!("it shows something else ({})", text::shorten(&text::one_line(&seen), 160));
    let faults = [(lettering, "it has lettering"), (logo, "it has a logo"), (!matches, &seen)];
    let faults =
        Vec::from_iter(faults.into_iter().filter_map(|(found, fault)| found.then_some(fault)));
    Ok((!faults.is_empty()).then(|| faults.join(", and ")))
}
