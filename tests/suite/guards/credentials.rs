//! The credential scan.

use henshubu::credentials::{find, redact};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::faults;

#[test]
fn each_sort_is_found_once_and_redacted_whole() {
    for credential in (0..20).flat_map(faults::credentials) {
        let text = format!("前の行\n\n{}\n\n次の行", credential.text);
        let kinds: Vec<_> = find(&text).into_iter().map(|found| found.kind).collect();
        assert!(matches!(kinds[..], [kind] if kind.contains(credential.kind)), "{text}: {kinds:?}");

        let redacted = redact(&text);
        let (head, tail) = credential.secret.split_at(credential.secret.len() - 6);
        assert!(!redacted.contains(head) && !redacted.contains(tail), "{redacted}");
        assert!(redacted.starts_with("前の行\n") && redacted.ends_with("\n次の行"), "{redacted}");
    }
}

#[test]
fn what_manuals_and_programs_write_in_place_of_a_secret_passes() {
    let masked = |prefix: &str, mask: &str| format!("{prefix}{}", mask.repeat(40));
    let built = [masked("ghp_", "x"), masked("sk-", "0"), masked("password: ", "*")];
    let written = [
        "AKIAIOSFODNN7EXAMPLE",
        "OPENAI_API_KEY=sk-your-api-key-goes-right-here",
        "api_key: YOUR_API_KEY_GOES_HERE",
        "token = 1234567890abcdef1234",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "password=$DATABASE_PASSWORD_2",
        "const apiKey = process.env.NEXT_SERVICE_API_KEY;",
        "let token = base64UrlEncode(sha256Digest);",
        "secret: kubernetes-dashboard-certs-v2",
        "accessToken: getAccessTokenSilently",
        "token: CancellationToken",
        "token: 0x7c3E91a4B05d28F6e1a9C47b3D80f52E6a1c94Bd",
        "| API_KEY | YOUR_API_KEY_GOES_HERE | パスワードは environment から",
        "curl -u me:$API_PASSWORD_2; mysql -p shop_production; docker run -u 1000:1000",
        "use oauth2::token::Rfc6749TokenV2Kind;",
        "GOOGLE_APPLICATION_CREDENTIALS=/etc/desk/service-account.json",
        "PUBLIC_KEY=9f3Kq7ZxB2mW8vT4cY6n",
        "commit: 3f9a1c77e0b24d5a8c6e19f0b7d2a4c8e5f61b03",
        "postgres://user:password@localhost/db redis://:${REDIS_PASSWORD}@cache",
        "amqp://guest:guest@localhost https://host:8080/@me ssh://git@host:22/a",
        "[a](https://host.example:8080)とme@host.example",
        "https://blog.example/sk-learn-pipelines-explained-in-2027",
        "hf_hub_download npm_config_registry task-Q7w9E2r5T8y1U4i6O3p0A7s2D5",
        "https://hooks.slack.com/services/T00000000/B00000000/XXXXXXXXXXXXXXXXXXXXXXXX",
        "https://calendar.google.com/calendar/ical/ja.japanese%23holiday/public/basic.ics",
        "Copy the `_note_session_v5` cookie into HENSHUBU_NOTE_SESSION_COOKIE",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        "The file starts with `-----BEGIN OPENSSH PRIVATE KEY-----`.",
        "-----BEGIN PUBLIC KEY-----\nq7Zx9f3KB2mW8vT4cY6nq7Zx9f3KB2mW\n-----END PUBLIC KEY-----",
    ];
    for text in built.iter().map(String::as_str).chain(written) {
        assert_eq!(find(text), [], "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn findings_are_ordered_slices_of_any_text(
        text in "(sk-|://|token=|パスワード：|connect.sid|-----BEGIN PRIVATE KEY-----|[:@ \n題]|[a-zA-Z0-9]{1,30})*"
    ) {
        let mut end = 0;
        for found in find(&text) {
            prop_assert!(found.range.start >= end);
            end = found.range.end;
            prop_assert!(text.get(found.range).is_some_and(|secret| !secret.is_empty()));
        }
    }
}
