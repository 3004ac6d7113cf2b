//! The guards on an article's text.

use henshubu::desk::settings::Settings;
use henshubu::document;
use henshubu::guard::article::{self, Subject};
use henshubu::problem::{self, Problem};

use super::faults::{self, inspect};

const BODY: &str = "朝の川沿いを歩いた。\n\n## 橋\n\n水は澄んでいた。";

#[track_caller]
fn assert_finds(markdown: &str, lines: &[usize], what: &str) {
    let findings = inspect(markdown);
    let fits = |finding: &Problem| {
        finding.what.contains(what)
            && finding.file.as_deref() == Some("article.md")
            && finding.line.is_some_and(|line| lines.contains(&line))
    };
    assert!(findings.iter().any(fits), "{markdown}\n{}", problem::list(&findings));
}

#[test]
fn a_preamble_or_an_offer_is_found_at_its_end_of_the_article() {
    for preamble in faults::PREAMBLES {
        assert_finds(&format!("{preamble}\n\n# 題\n\n{BODY}"), &[1], "answer to its prompt");
        assert_finds(&format!("# 題\n\n{preamble}\n\n{BODY}"), &[3], "answer to its prompt");
    }
    for offer in faults::OFFERS {
        assert_finds(&format!("{BODY}\n\n---\n\n{offer}\n"), &[9], "closing words");
    }
}

#[test]
fn a_faulty_block_is_found_at_its_line_but_not_in_code() {
    for (block, what) in faults::BLOCKS {
        assert_finds(&format!("{BODY}\n\n{block}\n\n{BODY}"), &[7, 8], what);
        assert_eq!(inspect(&format!("{BODY}\n\n````\n{block}\n````\n")), [], "{block}");
    }
}

#[test]
fn a_finding_in_raw_html_is_on_a_line_that_the_file_has() {
    assert_finds(&format!("{BODY}\n\n<table><tr><td>a<tr><td>## 見出し</table>"), &[7], "heading");
}

#[test]
fn what_people_write_on_purpose_passes() {
    for text in [
        "晴れ。",
        "以下は前回の記事です。",
        "以下の記事の続きです。",
        "こちらは Rust Advent Calendar 2026 の 5 日目の記事です。",
        "こちらは初心者向けの記事です。",
        "以下は2020年に書いた記事です。",
        "はい、というわけで今回は散歩の記事です。",
        "お待たせしました。連載第2回の記事です。",
        "記事に修正すべき点があればお知らせください。",
        "追加してほしい機能があればお知らせください。",
        "If you want me to cover a topic, reply to this email.",
        "【ここに注目】新機能【写真：筆者撮影】",
        "GET /users/{user_id} costs $$ and |a| + |b|",
        "本文。\n\n[//]: # (内緒)\n\n    let a = 1;",
        "承知しました。この一言が言えない新人だった。",
        "もちろんです。猫は液体です。",
        "もちろん、誰でも失敗します。この記事ではその対策を書きます。",
        "#12 で直した件\nの続きです。",
        "みなさんも自分のブログを作成しましょうか。",
        "推論は<think>と</think>で囲まれ、[INST] というトークンも出る。",
        "Vueでは {{ message }} が値になる。",
        "[名前] 欄と row[Name] と XXL と 20XX年。",
        "#朝活 を始めた。\n\n-5度\n-10度\n\n#散歩\n\n#読書",
        "正規表現 [^abc] と [a][b] と **args と f**king と __init__ と (´・ω・`)",
        "評価は***です。",
        "#PR\n\nこの記事は広告を含みます。",
        "ご要望の多かった散歩の記事です。",
        "Okay, here is the thing about walking.",
        "もちろん、例外はあります。",
        "「承知しました。以下が記事です」とAIは答えた。",
        "> Sure! Here is the article:",
        "Of course, nobody reads manuals.",
        "Here is a post about moss.",
        "誤りや修正すべき点があればコメントでお知らせください。",
        "必要であれば設定を変更できます。",
        "Let me know if you have any questions!",
        "If you'd like me to cover ferns next, say so in the comments.",
        "`<think>`タグと`{{ name }}`と`**`を説明します。",
        r"\*\*太字\*\*と\[ここに名前\]と書きます。",
        "（ここに書いた内容は私見です）",
        "Use ${{ secrets }} and Vec<T> here.",
        "2**10 and x ** y and **kwargs",
        "src/**/*.rs を対象にします。",
        "番号は ****-1234 です。",
        "#散歩 #朝活",
        "grid[i][j] と [INFO][main] と [^a-z] と [1] (https://a.example)",
        "10~20人、30~40人、ですね~~",
        "これは**「重要」**です。",
        "https://undenied.example/denied.example",
        "本文。\n\n<!-- TODO: [ここに図] **あとで -->",
        "Markdownの例です。見出しはこう書きます。\n\n```markdown\n# 題\n```",
        "```rust\nfn main() {}\n```",
    ] {
        assert_eq!(inspect(text), [], "{text}");
    }
}

#[test]
fn a_fence_that_swallows_the_article_is_found() {
    assert_finds(&format!("```markdown\n# 題\n\n{BODY}\n```\n"), &[1], "whole article");
    assert_finds(&format!("```\n{BODY}\n```\n"), &[1], "whole article");
    assert_finds(&format!("```md\n題\n\n```sh\nls\n```\n\n{BODY}\n```\n"), &[1], "whole article");
    assert_finds(&format!("{BODY}\n\n```sh\nls\n\n{BODY}\n"), &[7], "never closed");
    assert_finds(&format!("{BODY}\n\n:::details 補足\n\n{BODY}\n"), &[7], "`:::` block is never");
    for language in ["markdown", ""] {
        let answer = format!("記事を書きました。\n\n```{language}\n# 題\n\n{BODY}\n```\n");
        assert_finds(&answer, &[3], "whole article");
    }
}

#[test]
fn a_comment_that_indentation_made_code_is_found() {
    assert_finds("<details>\n\n    a\n    <!-- 内緒 -->\n\n</details>", &[4], "is indented");
    assert_finds("本文。\n\n\t%% 内緒 %%", &[3], "is indented");
}

#[test]
fn a_formula_that_is_never_closed_is_found() {
    for formula in ["$$\nx = 1", "式は $$x = 1 です。"] {
        assert_finds(&format!("{BODY}\n\n{formula}\n\n{BODY}"), &[7], "`$$`");
    }
}

#[test]
fn a_credential_is_found_wherever_it_hides_and_is_never_repeated() {
    for credential in faults::credentials(1) {
        for (before, after) in [("", ""), ("<!-- ", " -->"), ("[ここに ", "]")] {
            let markdown = format!("{BODY}\r\n\r\n{before}{}{after}", credential.text);
            assert_finds(&markdown, &[7], credential.kind);
            assert!(!problem::list(&inspect(&markdown)).contains(&credential.secret[..8]));
        }
    }
    let token = faults::credentials(1).into_iter().find(|one| one.kind == "npm").unwrap();
    assert_finds(&token.text.replace('_', r"\_"), &[1], "npm");
}

#[test]
fn findings_past_twenty_of_a_guard_are_counted() {
    let findings = inspect(&"[TODO]\n\n".repeat(100));
    assert_eq!(findings.len(), 21);
    assert!(findings[20].what.ends_with("(and 79 more findings after it)"));
}

fn with_manifest(manifest: &str, title: &str, genre: Option<&str>, settings: &str) -> String {
    let document = document::parse(BODY).unwrap();
    let (markdown, document) = (BODY, &document);
    let subject =
        Subject { markdown, document, title, description: None, tags: &[], genre, manifest };
    problem::list(&article::inspect(&subject, &Settings::parse(settings).unwrap().guards))
}

#[test]
fn the_manifest_is_guarded_too() {
    let credential = &faults::credentials(2)[4].text;
    let manifest = format!("# {credential}\ntitle: '**{{{{title}}}}**'\n");
    let findings = with_manifest(&manifest, "**{{title}}**", None, "");
    let starts = [
        "manifest.yaml:1: this looks like an AWS access key",
        "manifest.yaml:2: `{{title}}` is an unfilled placeholder",
        "manifest.yaml:2: Markdown in a title",
    ];
    assert_eq!(findings.lines().count(), starts.len(), "{findings}");
    assert!(
        findings.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{findings}"
    );
}

#[test]
fn length_is_judged_by_the_genre_or_else_the_default() {
    let settings =
        "guards: {length: {default: {max: 18}, Essay: {min: 20}, note: {min: 19, max: 19}}}";
    let judge = |genre| with_manifest("", "題", genre, settings);
    assert!(judge(Some("essay")).contains("has 19 characters, and the least is 20"));
    assert!(judge(Some("other")).contains("the most is 18"));
    assert!(judge(None).contains("`guards.length.default`"));
    assert_eq!(judge(Some("note")), "");
}

#[test]
fn a_mistyped_host_in_the_settings_is_refused_at_its_line() {
    for key in ["deny_hosts", "allow_hosts"] {
        let problem = Settings::parse(&format!("guards:\n  {key}: [a.example/b]\n")).unwrap_err();
        assert_eq!((problem.line, problem.what.contains("is not a host")), (Some(2), true));
    }
}
