//! Finding the names of other channels in their disguises, and telling them from their homonyms.
//!
//! Each name is replaced by a mark for its class, so that the rules about sentences need not know
//! any name. Capital letters serve, since normalised text has none:
//!
//! | Mark | Stands for |
//! |---|---|
//! | `M` | a messenger or a QR code, which is seldom named but to be used |
//! | `R` | ライン, which is a messenger or any sort of line |
//! | `E` | an everyday channel, such as mail or a social network, which jobs are often about |
//! | `D` | a contact detail, such as "phone number" |

use super::pattern::{OR, Pattern};

/// What may stand between the letters of a name that is spelt out.
const GAP: &str = r"[^\p{L}\p{N}\n]{0,3}";

/// Words that hold a name and mean something else.
static HOMONYM: Pattern = Pattern::new(&[r"
    https?://[!-~]+|スラックス|スラックライン|[<.]line\b|\bline\(|\b(?:some|any|no|of|up the) slack\b
    |\bsignal (?:processing|handl|strength|is|to)|\b(?:a|the|no|weak|strong|trading) signal\b|シグナル\p{Han}"]);

/// The English word with its neighbours.
static LATIN_LINE: Pattern =
    Pattern::new(&[r"(?<before>[a-z']+[ _-])?\bline\b(?<after>[ _-]?#?[a-z0-9]+)?"]);
static APP_BEFORE: Pattern = Pattern::new(&[
    "^(?:on|via|through|over|to|use|using|have|got|prefer|install|download|add|my|your|our|official|or) $",
]);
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
    r"\bl[*○◯●〇_]ne\b|\bli[*○◯●〇_]e\b|\bline(?:id|works)\b|エル・?アイ・?エヌ・?イー|ラ[○◯●〇*]ン|[lr]イン|ラinn?e?|liン",
    OR,
    "[らラ]",
    r"[^\p{L}\p{N}\n]{1,3}",
    "[いイ]",
    GAP,
    "[んン] ?",
    OR,
    r"らイン|ラいン|ラいん|ライん|(?:緑|みどり|ミドリ|グリーン|🟢|💚)色?の(?:アイコンの)?(?:あの)?
        (?:(?:チャット|メッセージ|トーク|通話|連絡|無料通話)?アプリ|sns|やつ|アレ|あれ)
        |green (?:chat |messaging )?app|(?:l|エル|ラ)(?:から|で)始まる.{0,8}(?:アプリ|sns|やつ)|吹き出しの(?:アイコンの)?アプリ|紙飛行機の(?:アイコンの)?アプリ",
    OR,
    r"\b(?:chat ?w[o0]rk|te[l1]egram|wh[a@4*]t'?s ?[a@4]pp?|t[e3*]l[e3*]gr[a@4*]m|sk[y*]p[e3]|d[i1*]sc[o0*]rd|threema|wickr|kik|we ?chat|kakao(?: ?talk)?|skype|disc[o0]rd|slack|signal
        |messenger|viber|zalo|snapchat|imessage|facetime|hangouts?|lark|google chat|t e l e g r a m|w h a t s ?a p p)(?:\b|id\b)",
    OR,
    r"チャット・?ワーク|ちゃっとわーく|しぐなる|すかいぷ|でぃすこーど|すらっく|かかおとーく|わっつあっぷ|チャトワ|テレグラム|てれぐらむ|ワッツ・?アップ|ワッツアプ|ウィーチャット|微信
        |オープンチャット|オプチャ|(?:google|グーグル) ?チャット|ハングアウト|バイバー|カカオトーク|カトク|スカイプ|ディスコード|スラック|メッセンジャー|ラインワークス|ラインアット|ライン@
        |\bqr(?:コード| code|\b)|[二2]次元(?:バー)?コード",
]);

/// ライン with whatever could make it part of a longer word.
static KANA_LINE: Pattern = Pattern::new(&[
    r"(?<before>[\p{Han}\p{Katakana}ーa-z0-9]*|[こそあど]の|(?:予算|価格|金額|単価|合格|最低限|品質|ギリギリ|体|顔|身体|服|くらい|程度|色)の|[いなた]|[くぐつえき])",
    "ライン|らいん",
    r"(?<after>[\p{Katakana}ー]*)",
]);
static MESSENGER_PREFIX: Pattern = Pattern::new(&[r"
    ^$|(?:公式|弊社|当社|個人|直接|一度|一旦|今後|以降|以後|是非|[専絡事務募]用|担当者?|後|日|次第|全部|基本|普段|際|方|グループ|プライベート|チーム|社内|会社|本人|私用|早速|至急)$"]);
static MESSENGER_SUFFIX: Pattern = Pattern::new(&[
    "^(?:|アカウント|グループ|アプリ|トーク|メッセージ|アイディー?|オープンチャット)$",
]);

static DETAIL: Pattern = Pattern::new(&[r"
    (?:電話|携帯|ケータイ|携帯電話)の?番号|(?:e|g)?メール・?アドレス|メアド|連絡先|連絡[のが]?(?:取れる|とれる|つく)(?:番号|アドレス|手段|方法)
    |(?:連絡|やり[取と]り)(?:用|可能な|できる)の?(?:番号|アドレス|id)|(?:zoom|ズーム)の?(?:id|アカウント)|(?:個人|直通)の?(?:番号|アドレス)|gmailの?アドレス
    |\b(?:(?:tele)?phone|mobile|cell|contact)(?: phone)? (?:number|no\b|details|info(?:rmation)?)s?
    |\b(?:e-?mail|gmail) address(?:es)?"]);

static EVERYDAY: Pattern = Pattern::new(&[r"
    (?:ショート|ダイレクト|e|g|ジー)?メール|電話|携帯|ダイレクトメッセージ|インスタ(?:グラム)?|ツイッター|チームズ|カカオ|シグナル|ディスコ|フェイスブック|リンクトイン
    |(?:別|他|ほか|外部)の?(?:チャット|連絡|メッセージ)?(?:ツール|アプリ|手段)|外部チャット
    |\b(?:e-?mail|gmail|mail|(?:tele)?phone|sms|dm|insta(?:gram)?|twitter|x|facebook|fb|linkedin|teams|sns|tel)\b
    |\b(?:another|other|a different) (?:app|platform|messaging app|channel)"]);

/// The text with each name of a channel replaced by its mark.
pub fn marked(text: &str) -> String {
    let is_english = text.is_ascii();
    let text = HOMONYM.replace_all(text, "_");
    let text = LATIN_LINE.replace_all(&text, |found: &regex::Captures| {
        let [before, after] =
            ["before", "after"].map(|side| found.name(side).map_or("", |it| it.as_str()));
        let may_be_the_app = if before.is_empty() {
            !is_english || after.is_empty()
        } else {
            APP_BEFORE.is_match(before)
        };
        let is_the_app =
            APP_AFTER.is_match(after) || (may_be_the_app && !LINE_AFTER.is_match(after));
        format!("{before}{}{after}", if is_the_app { "M" } else { "_" })
    });
    let text = MESSENGER.replace_all(&text, "M");
    let text = KANA_LINE.replace_all(&text, |found: &regex::Captures| {
        let (before, after) = (&found["before"], &found["after"]);
        if MESSENGER_PREFIX.is_match(before) && MESSENGER_SUFFIX.is_match(after) {
            format!("{before}R{after}")
        } else {
            found[0].to_owned()
        }
    });
    EVERYDAY.replace_all(&DETAIL.replace_all(&text, "D"), "E").into_owned()
}
