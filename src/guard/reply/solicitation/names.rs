//! Finding the names of messengers in their disguises, and telling LINE from other lines.
//!
//! Each name is replaced by a mark, so that what is learnt about one messenger holds for all.
//! Capital letters serve, since normalised text has none:
//!
//! | Mark | Stands for |
//! |---|---|
//! | `M` | a messenger |
//! | `R` | ライン by itself, which is the messenger about as often as not |
//! | `L` | ライン or "line" beside a word that makes some other line likelier |

use regex::Captures;

use crate::guard::reply::pattern::{OR, Pattern};

/// What may stand between the letters of a name that is spelt out.
const GAP: &str = r"[^\p{L}\p{N}\n]{0,3}";

/// Links, and words that hold a name and mean something else.
static HOMONYM: Pattern = Pattern::new(&[r"
    https?://[!-~]+|スラックス|スラックライン|メッセンジャーバッグ|[<.(!]line\b[^ ]|\bline\(|\b(?:some|any|no|of|up the) slack\b"]);

/// The English word with its neighbours.
static LATIN_LINE: Pattern =
    Pattern::new(&[r"(?<before>[a-z']+[ _-])?\bline\b(?<after>[ _-]?#?[a-z0-9]+)?"]);
static APP_BEFORE: Pattern = Pattern::new(&[r"
    ^(?:on|via|through|over|to|use|using|have|got|prefer|install|download|add|my|your|our|official|personal|private|or) $"]);
static APP_AFTER: Pattern =
    Pattern::new(&["^.(?:id|app|account|group|official|qr|me|works|chat)$"]);
static LINE_AFTER: Pattern = Pattern::new(&[
    r"^.?(?:#?\d+|one|two|three|four|five|ten|height|chart|graph|art|breaks?|items?|numbers?
    |by|up|of|spacing|width|drawings?|managers?|edit\w*|length|feed|endings?|count|color)$",
]);

static MESSENGER: Pattern = Pattern::new(&[
    r"\b[l1i]|\|",
    GAP,
    r"[i1l!|]",
    GAP,
    "n",
    GAP,
    r"[e3]\b@?",
    OR,
    r"\bl[*○◯●〇_]ne\b|\bli[*○◯●〇_]e\b|\bline(?:id|works)\b|エル.?アイ.?エヌ.?イー|える.?あい.?えぬ.?いー
        |ラ[○◯●〇*]ン|[lr]a?[イい][ンん]|ラinn?e?|(?:li|rai)[ンん]|[らラ][ぃィ][んン]|らイン|ラい[ンん]|ライ[んソ]|ライーン",
    OR,
    "[らラ]",
    r"[^\p{L}\p{N}\n]{1,3}",
    "[いイ]",
    GAP,
    "[んン] ?",
    OR,
    r"\b(?:chat ?w[o0]rk|wh[a@4*]t'?s ?[a@4]pp?|t[e3*][l1|][e3*] ?gr[a@4*]m|sk[y*]p[e3]|d[i1*]sc[o0*]rd
        |we ?chat|kakao(?: ?talk)?|slack|messenger|viber|zalo|snapchat|imessage|facetime|hangouts?|lark
        |threema|wickr|kik|google chat)(?:\b|id\b)",
    OR,
    r"チャット・?ワ[ー一]ク|ちゃっとわーく|チャ(?:ット)?ト?ワ|テレ.ラム|テレ グラム|てれぐらむ|テレグラ|ワッツ・?アッ?プ|わっつあっぷ
        |スカイプ|すかいぷ|ディスコード|でぃすこーど|スラック|すらっく|カカオトーク|かかおとーく|カトク|ウィーチャット|微信
        |オープンチャット|オプチャ|(?:google|グーグル) ?チャット|ハングアウト|バイバー|メッセンジャー|しぐなる
        |(?:プラス|\+)メッセージ|ライン(?:ワークス|アット|@)",
]);

/// ライン with whatever could make it part of a longer word.
static KANA_LINE: Pattern = Pattern::new(&[
    r"(?<before>[\p{Han}\p{Katakana}ーa-z0-9]*|[こそあど]の|[いなたくぐつえき])",
    "ライン|らいん",
    r"(?<after>[\p{Katakana}ー]*)",
]);
static APP_PREFIX: Pattern = Pattern::new(&[r"
    ^$|(?:公式|弊社|当社|個人|直接|一度|一旦|今後|以降|以後|是非|用|担当者?|後|日|次第|全部|全員|基本|普段|際|方|グループ|プライベート|チーム|社内|会社|本人|早速|至急)$"]);
static APP_SUFFIX: Pattern =
    Pattern::new(&["^(?:|アカウント|グループ|アプリ|トーク|メッセージ|アイディー?)$"]);
static LOANWORD_PREFIX: Pattern = Pattern::new(&[r"[\p{Katakana}ー]$"]);

/// The text with each name replaced by its mark.
pub fn marked(text: &str) -> String {
    let is_english = text.is_ascii();
    let text = HOMONYM.replace_all(text, "_");
    let text = LATIN_LINE.replace_all(&text, |found: &Captures| {
        let [before, after] =
            ["before", "after"].map(|side| found.name(side).map_or("", |it| it.as_str()));
        let may_be_the_app = if before.is_empty() {
            !is_english || after.is_empty()
        } else {
            APP_BEFORE.is_match(before)
        };
        let is_the_app =
            APP_AFTER.is_match(after) || (may_be_the_app && !LINE_AFTER.is_match(after));
        format!("{before}{}{after}", if is_the_app { "M" } else { "L" })
    });
    let text = MESSENGER.replace_all(&text, "M");
    let text = KANA_LINE.replace_all(&text, |found: &Captures| {
        let (before, after) = (&found["before"], &found["after"]);
        match (APP_PREFIX.is_match(before), APP_SUFFIX.is_match(after)) {
            (true, true) => format!("{before}R{after}"),
            (false, true) if !LOANWORD_PREFIX.is_match(before) => format!("{before}L{after}"),
            _ => found[0].to_owned(),
        }
    });
    text.into_owned()
}
