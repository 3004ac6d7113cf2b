//! Which addresses may be linked to.

/// The scheme as a browser would find it, in lower case.
fn scheme(url: &str) -> Option<String> {
    let (scheme, _) = url.split_once(':').filter(|(head, _)| !head.contains(['/', '?', '#']))?;
    let scheme: String = scheme.chars().filter(|c| *c > ' ').collect();
    scheme.is_ascii().then(|| scheme.to_ascii_lowercase())
}

/// Whether following a link can do no more than open a page or start an email.
pub fn is_safe(url: &str) -> bool {
    matches!(scheme(url).as_deref(), None | Some("http" | "https" | "mailto"))
}
