//! The DevTools calls that the desk makes, each under a deadline.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use headless_chrome::browser::transport::Transport;
use headless_chrome::protocol::cdp::types::Method;
use headless_chrome::types::RemoteError;
use serde::Serialize;
use url::Url;

use crate::cx::Cx;
use crate::stop::Stop;

/// The longest that any one call may take.
const CALL: Duration = Duration::from_mins(1);
/// headless_chrome hangs up after this much silence, as when a person takes their time to log in.
const SILENCE: Duration = Duration::from_hours(720);

/// A call that can be handed to another thread.
pub(super) trait Call: Method<ReturnObject: Send> + Serialize + Send + 'static {}
impl<M: Method<ReturnObject: Send> + Serialize + Send + 'static> Call for M {}

/// The connection to one Chrome, or to one of its tabs.
#[derive(Debug, Clone)]
pub(super) struct Connection {
    transport: Arc<Transport>,
    address: Url,
}

impl Connection {
    pub fn open(address: Url, cx: &Cx) -> Result<Self, Stop> {
        let socket = address.clone();
        let transport = cx
            .interruptible(move || Transport::new(socket, None, SILENCE, None))?
            .map_err(|error| Stop::outage(format!("cannot connect to the browser: {error}")))?;
        Ok(Self { transport: Arc::new(transport), address })
    }

    /// Another connection, to one tab. A call cannot be sent until its connection has been silent
    /// for 100 ms, so tabs that shared one would hold each other up.
    pub fn to_tab(&self, id: &str, cx: &Cx) -> Result<Self, Stop> {
        let mut address = self.address.clone();
        address.set_path(&format!("/devtools/page/{id}"));
        Self::open(address, cx)
    }

    /// A refusal concerns one page and is [`Stop::Later`]; a browser that has gone is an outage.
    pub fn call<M: Call>(&self, method: M, cx: &Cx) -> Result<M::ReturnObject, Stop> {
        let connection = self.clone();
        match cx.within(CALL).interruptible(move || connection.send(method)) {
            Err(Stop::Later(_)) => Err(Stop::Later("the page did not answer in time".into())),
            other => other?,
        }
    }

    /// Makes a call whose outcome does not matter, without waiting for it.
    pub fn notify(&self, method: impl Call) {
        let connection = self.clone();
        thread::spawn(move || connection.send(method).is_ok());
    }

    fn send<M: Call>(self, method: M) -> Result<M::ReturnObject, Stop> {
        self.transport.call_method_on_browser(method).map_err(|error| {
            match error.downcast_ref::<RemoteError>() {
                Some(refusal) => Stop::Later(format!("{} failed: {}", M::NAME, refusal.message)),
                None => Stop::outage(format!("the browser has closed: {error}")),
            }
        })
    }
}

/// The library's own types demand every field of one version of the protocol. These name only what
/// the desk reads, so that they go on working as Chrome updates itself.
pub(super) mod method {
    use serde::{Deserialize, Serialize};
    use serde_json::Value;

    use crate::services::browser::Cookie;

    macro_rules! methods {
        ($($call:ident = $name:literal -> $reply:ident { $($field:ident: $type:ty),* })*) => {$(
            #[derive(Debug, Serialize)]
            pub struct $call(pub Value);

            #[derive(Debug, Deserialize)]
            #[serde(rename_all = "camelCase")]
            pub struct $reply { $(pub $field: $type),* }

            impl super::Method for $call {
                const NAME: &'static str = $name;
                type ReturnObject = $reply;
            }
        )*};
    }

    methods! {
        GetVersion = "Browser.getVersion" -> Version { product: String }
        CreateContext = "Target.createBrowserContext" -> Context { browser_context_id: String }
        DisposeContext = "Target.disposeBrowserContext" -> Disposed {}
        SetDownloads = "Browser.setDownloadBehavior" -> DownloadsSet {}
        CreateTarget = "Target.createTarget" -> Target { target_id: String }
        CloseTarget = "Target.closeTarget" -> Closed {}
        SetMetrics = "Emulation.setDeviceMetricsOverride" -> MetricsSet {}
        Navigate = "Page.navigate" -> Navigated { error_text: Option<String> }
        Capture = "Page.captureScreenshot" -> Captured { data: String }
        Evaluate = "Runtime.evaluate" -> Evaluated { result: Object, exception_details: Option<Thrown> }
        GetCookies = "Network.getCookies" -> Cookies { cookies: Vec<Cookie> }
        Mouse = "Input.dispatchMouseEvent" -> MouseMoved {}
        InsertText = "Input.insertText" -> TextInserted {}
    }

    #[derive(Debug, Deserialize)]
    pub struct Object {
        #[serde(default)]
        pub value: Value,
        pub description: Option<String>,
    }

    #[derive(Debug, Deserialize)]
    pub struct Thrown {
        pub text: String,
    }
}
