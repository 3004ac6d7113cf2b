//! One tab, and what can be done in it.

use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::SecretString;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;
use url::Url;

use super::protocol::{Connection, method};
use crate::cx::Cx;
use crate::stop::Stop;

/// What Chrome calls an error status that came with no page to show.
const EMPTY_ERROR: &str = "net::ERR_HTTP_RESPONSE_CODE_FAILURE";
/// How often a page may send the browser on to another while it is being read.
const FORWARDS: usize = 4;

/// A device to pose as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Screen {
    /// In CSS pixels.
    pub width: u32,
    /// In CSS pixels.
    pub height: u32,
    /// Whether pages are laid out as on a phone, where they must ask for its width to get it.
    pub mobile: bool,
}

/// Where a navigation ended.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Landing {
    /// The address after every redirect.
    pub url: Url,
    /// The HTTP status.
    pub status: u16,
    /// The document's title.
    pub title: String,
}

/// A cookie. Its value cannot be printed by accident.
#[derive(Debug, Clone, Deserialize)]
pub struct Cookie {
    /// Its name.
    pub name: String,
    /// Its value.
    #[serde(deserialize_with = "secret")]
    pub value: SecretString,
}

fn secret<'de, D: Deserializer<'de>>(value: D) -> Result<SecretString, D::Error> {
    String::deserialize(value).map(SecretString::from)
}

/// A tab in a window of its own. Dropping it closes it.
#[derive(Debug)]
pub struct Tab<'a> {
    browser: &'a Connection,
    page: Connection,
    id: String,
}

impl<'a> Tab<'a> {
    pub(super) fn open(
        browser: &'a Connection,
        context: Option<&str>,
        cx: &Cx,
    ) -> Result<Self, Stop> {
        // A tab behind another in one window draws no frames, so it could not be photographed.
        let mut target = json!({"url": "about:blank", "newWindow": true});
        if let Some(context) = context {
            target["browserContextId"] = context.into();
        }
        let id = browser.call(method::CreateTarget(target), cx)?.target_id;
        Ok(Self { browser, page: browser.to_tab(&id, cx)?, id })
    }

    /// Lays pages out as `screen` would. A window cannot be made as narrow as a phone.
    pub fn emulate(&self, screen: Screen, cx: &Cx) -> Result<(), Stop> {
        let mut metrics = json!(screen);
        metrics["deviceScaleFactor"] = 1.into();
        self.page.call(method::SetMetrics(metrics), cx).map(drop)
    }

    /// Goes to `url` and waits until the page is parsed. A host that cannot be reached is
    /// [`Stop::Later`]; an error status is the caller's to judge.
    pub fn navigate(&self, url: &Url, cx: &Cx) -> Result<Landing, Stop> {
        self.navigate_and_read(url, "() => {}", &(), cx).map(|(landing, ())| landing)
    }

    /// Navigates and then evaluates, in fewer calls than the two would take. `function` must only
    /// read: it is run again if the page forwards the browser meanwhile.
    pub fn navigate_and_read<T: DeserializeOwned>(
        &self,
        url: &Url,
        function: &str,
        argument: &impl Serialize,
        cx: &Cx,
    ) -> Result<(Landing, T), Stop> {
        let navigated = self.page.call(method::Navigate(json!({"url": url})), cx)?;
        if let Some(error) = navigated.error_text.filter(|error| error != EMPTY_ERROR) {
            let site = url.origin().ascii_serialization();
            return Err(Stop::Later(format!("the browser cannot open {site}: {error}")));
        }
        let once_parsed = format!("({})({function}\n)", include_str!("landing.js"));
        let mut forwards = 0;
        loop {
            match self.evaluate(&once_parsed, argument, cx) {
                Err(Stop::Later(why)) if forwards < FORWARDS && is_forward(&why) => forwards += 1,
                result => return result,
            }
        }
    }

    /// Calls a JavaScript function in the page and awaits its result. `argument` reaches it as
    /// data, never as code.
    pub fn evaluate<T: DeserializeOwned>(
        &self,
        function: &str,
        argument: &impl Serialize,
        cx: &Cx,
    ) -> Result<T, Stop> {
        let call = json!({
            "expression": format!("({function}\n)({})", json!(argument)),
            "awaitPromise": true,
            "returnByValue": true,
        });
        let evaluated = self.page.call(method::Evaluate(call), cx)?;
        let failed = |why: &str| {
            Stop::Later(format!("the page cannot be read: {}", why.lines().next().unwrap_or(why)))
        };
        match evaluated.exception_details {
            Some(thrown) => Err(failed(&evaluated.result.description.unwrap_or(thrown.text))),
            None => T::deserialize(evaluated.result.value).map_err(|e| failed(&e.to_string())),
        }
    }

    /// A JPEG of this much of the page from its top left corner, on screen or not.
    pub fn screenshot(&self, width: u32, height: u32, cx: &Cx) -> Result<Vec<u8>, Stop> {
        let capture = json!({
            "format": "jpeg",
            "quality": 70,
            "optimizeForSpeed": true,
            "captureBeyondViewport": true,
            "clip": {"x": 0, "y": 0, "width": width, "height": height, "scale": 1},
        });
        let captured = self.page.call(method::Capture(capture), cx)?;
        BASE64_STANDARD
            .decode(captured.data)
            .map_err(|error| Stop::Later(format!("the screenshot is damaged: {error}")))
    }

    /// The cookies that would be sent to `url`, including those that scripts cannot read.
    pub fn cookies(&self, url: &Url, cx: &Cx) -> Result<Vec<Cookie>, Stop> {
        Ok(self.page.call(method::GetCookies(json!({"urls": [url]})), cx)?.cookies)
    }

    /// Clicks, once and with the mouse, on the first element that `selector` matches. It is an
    /// error if there is none, or if something else is in the way.
    pub fn click(&self, selector: &str, cx: &Cx) -> Result<(), Stop> {
        let (x, y): (f64, f64) = self.evaluate(include_str!("aim.js"), &selector, cx)?;
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.page.call(method::Mouse(event), cx)?;
        }
        Ok(())
    }

    /// Replaces what the first field that `selector` matches holds. No key is pressed, so a line
    /// break in `text` cannot send a form.
    pub fn type_text(&self, selector: &str, text: &str, cx: &Cx) -> Result<(), Stop> {
        self.evaluate::<()>(include_str!("focus.js"), &selector, cx)?;
        self.page.call(method::InsertText(json!({"text": text})), cx).map(drop)
    }
}

impl Drop for Tab<'_> {
    fn drop(&mut self) {
        self.browser.notify(method::CloseTarget(json!({"targetId": self.id})));
    }
}

/// Whether a script failed because its page was replaced by another.
fn is_forward(why: &str) -> bool {
    why.contains("context was destroyed") || why.contains("target navigated")
}
