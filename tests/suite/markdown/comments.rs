//! Private comments, and marks that only look like them.

use henshubu::document;

use super::assert_all;
use super::reading::html;

#[test]
fn private_comments_are_never_published() {
    assert_all(
        html,
        &[
            ("a <!-- secret --> b %%secret%% c", "<p>a  b  c</p>"),
            ("a<!-- secret\n\n# secret\n-->b", "<p>ab</p>"),
            ("%%\n```\nsecret\n%%\n\n%%secret%%あ", "<p>あ</p>"),
            ("a %% secret\nsecret %%\n\n%% secret\n\nsecret %%", "<p>a</p>"),
            (
                "[a](/a%%b) c [d] %% [e](/e%%f) secret %%\n\n[d]: /d%%e",
                "<p><a href=\"/a%%b\">a</a> c <a href=\"/d%%e\">d</a></p>",
            ),
            ("<div>\n<!-- secret -->a %% secret %%\n</div>", "<p>a</p>"),
            ("![a<!--secret-->](b.png)", "<figure><img src=\"b.png\" alt=\"a\"></figure>"),
            (
                "`<!-- a -->` 50\\%% 60\\%%\n```\n%% b\n```",
                "<p><code>&lt;!-- a --&gt;</code> 50%% 60%%</p><pre><code>%% b</code></pre>",
            ),
        ],
    );
    for unclosed in ["a\n\nb <!-- secret", "a\n\n%% secret"] {
        assert_eq!(document::parse(unclosed).unwrap_err().line, Some(3));
    }
}

#[test]
fn a_comment_within_a_sentence_or_after_it_needs_no_review() {
    assert_all(
        html,
        &[
            ("本文 %%メモ%% 続き", "<p>本文  続き</p>"),
            ("東京%%要確認%%は広い。", "<p>東京は広い。</p>"),
            ("これは%%もう少し詳しく%%大事です。", "<p>これは大事です。</p>"),
            ("text %% note to self %% more", "<p>text  more</p>"),
            ("See the %%to do%% map.", "<p>See the  map.</p>"),
            ("Kyoto %% check this %% is old.", "<p>Kyoto  is old.</p>"),
            ("Done. %% is this right? %%", "<p>Done.</p>"),
            ("以上。%%後で%%", "<p>以上。</p>"),
            ("%% to ask what this is for %%\n\na", "<p>a</p>"),
            ("a <!-- to do --> b <!-- and this too -->", "<p>a  b</p>"),
        ],
    );
}

#[test]
fn marks_that_may_not_be_a_comment_are_refused_with_both_lines() {
    for (text, last_line) in [
        ("先頭に %%time と書く。\n\n## 保存\n\n%%writefile を使う。", 5),
        ("Write %% in printf.\n\nA chapter.\n\nIn SQL, write %%", 5),
        ("- printf の %% は\n- LIKE の %% は", 2),
        ("- printf の %% は\n- LIKE の %%", 2),
        ("printf の %% と LIKE の %% は", 1),
        ("printfの%%とLIKEの%%は別物だ。", 1),
        ("%% はそのまま出ない。必ず %% を使う。", 1),
        ("C では %% 記号、SQL ならやはり %% 記号。", 1),
        ("Use %% in printf and %% in LIKE", 1),
        ("Use %% sparingly, since cron mangles %% badly.", 1),
        ("We print %% signs in C, and SQL takes %% too.", 1),
        ("Write %% for a percent sign, as in 100%%", 1),
        ("In R, x %% 2 differs from that old favourite x %% n.", 1),
        ("| %% | percent | %% |\n|-|-|-|", 1),
        ("Comments start with <!-- and end with --> in HTML.", 1),
        ("コメントは<!--で始まり-->で終わる。", 1),
        ("%%timeと%%writefileを使う。", 1),
        ("「%%」と「%%」", 1),
        ("本文の%%氏名%%は顧客名になる。", 1),
        ("The template has %%FIRST_NAME%% tokens.", 1),
        ("Python lacks %% here, though R has %% built in.", 1),
        ("https://a.example/%%1 and https://b.example/%%2", 1),
        ("今期は20%%ここは社外秘 昨年は15%%伸びた。", 1),
        ("Version 2%%secret%% is out.", 1),
        ("Open with <!-- and\n\nclose with --> later.", 3),
    ] {
        let problem = document::parse(text).expect_err(text);
        assert_eq!(problem.line, Some(1), "{text}");
        assert!(problem.what.contains(&format!("on line {last_line} ")), "{text}: {problem}");
    }
}

#[test]
fn hidden_rows_of_a_table_are_never_published() {
    let table = html(
        "<table><tr><td>shown<tr hidden><td>secret\
         <tfoot style='display: none'><tr><td>secret</table>",
    );
    assert!(table.contains("shown") && !table.contains("secret"), "{table}");
}
