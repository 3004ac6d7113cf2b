//! Contact details and links, plain or disguised.

use super::pattern::{OR, Pattern};
use super::{Hit, Rule};

/// A dot, however it is written to get past a filter.
const DOT: &str =
    r" ?(?:[.。・,]|[\[(<{【「] ?(?:\.|dot|ドット|どっと|点) ?[\])>}】」]|ドット|どっと) ?| dot ";
const TOP_LEVEL: &str =
    r"(?:com|net|org|jp|co|ne|io|me|info|biz|dev|app|xyz|example|test)\b|コム|こむ";
const HOST_START: &str = r"^|[^a-z0-9-]";

/// Hosts that open a chat, a call, a booking or a form, and shorteners, which may hide any of them.
static CONTACT_LINK: Pattern = Pattern::new(&[
    HOST_START,
    r"(?<link>(?:
        lin\.ee|line\.me|line\.naver\.jp|lstep\.app|liff-gateway\.lineml\.jp|lmes\.jp|t\.me
        |telegram\.(?:me|dog)|wa\.me|(?:chat|api)\.whatsapp\.com|m\.me|ig\.me|signal\.(?:me|group)
        |discord\.gg|discord(?:app)?\.com/(?:invite|users)|join\.(?:slack|skype)\.com
        |open\.kakao\.com|u\.wechat\.com|zoom\.(?:us|com)/(?:j|my)|meet\.google\.com
        |teams\.(?:microsoft|live)\.com|whereby\.com|calendly\.com|timerex\.net|calendar\.app\.google
        |forms\.gle|docs\.google\.com/forms|forms\.office\.com|form\.run|linktr\.ee|lit\.link
        |bit\.ly|tinyurl\.com|x\.gd|is\.gd|cutt\.ly
    )(?:$|[^a-z0-9.-]|\.(?:$|[^a-z0-9]))|(?:www\.)?chatwork\.com/\w+|line://|mailto:|tel:[+0-9]|skype:\w)",
]);

static BROKEN_UP_LINK: Pattern = Pattern::new(&[
    r"\bl ?i ?n",
    DOT,
    r"e ?e\b",
    OR,
    r"\blin ee ?/|\bdiscord ?\. ?gg\b",
    OR,
    r"\b(?:line|t|wa)",
    DOT,
    r"me ?/",
    OR,
    r"\bline ?[\[(](?:\.|dot)[\])] ?me\b",
]);

static MAIL_ADDRESS: Pattern = Pattern::new(&[
    r"[a-z0-9][a-z0-9._+-]*",
    r"[ 、]?(?:[@★☆●◎■◆※]|[\[(<{【「] ?(?:at|a|@|あっと|アット)(?:マーク|まーく)? ?[\])>}】」]
        |(?:アット|あっと)(?:マーク|まーく)?)[ 、]?",
    r"[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*",
    DOT,
    TOP_LEVEL,
    OR,
    r"[a-z0-9]@[a-z][a-z0-9-]*\.[a-z]{2,}(?:$|[^a-z0-9:])",
    OR,
    r"\w+ at [a-z0-9-]+ ?(?:dot|[\[(]dot[\])]) ?",
    TOP_LEVEL,
    OR,
    r"\w ?(?:@|アット(?:マーク)?|あっと(?:まーく)?) ?(?:gmail|yahoo|icloud|outlook|ジーメール|gメール)",
]);

/// An address that is shown as an example of one.
static SPECIMEN: Pattern =
    Pattern::new(&["プレースホルダ|入力例|記入例|ダミー(?:の|は|と)|placeholder"]);

static NUMBER: Pattern = Pattern::new(&[
    r"(?:\+ ?)?\(?[0-9〇零一二三四五六七八九](?:[ ().・ー/_の-]{0,3}[0-9〇零一二三四五六七八九]){8,}",
]);
/// A telephone number that is spelt out, has the letter O for zero, or comes in instalments.
static DISGUISED_NUMBER: Pattern = Pattern::new(&[
    r"ゼロ|ぜろ|マル|まる|\bzero",
    r"(?:[ 、,・のー-]{0,2}(?:ゼロ|ぜろ|レイ|マル|まる|イチ|いち|[ニに]|サン|さん|ヨン|よん|[ゴご]|ロク|ろく|ナナ|なな|ハチ|はち|キュ[ウー]|きゅう
        |zero|oh|one|two|three|four|five|six|seven|eight|nine|\d)){9,}",
    OR,
    r"\bo[789][o0](?:[ -]?[o0-9]{4}){2}\b|(?:^|[^0-9,.:-])0[789]0(?:(?:[\p{Hiragana}\p{Han}、 ]{2,10}|\n)\d{4}){2}\b",
]);
/// What makes a number something other than a telephone's.
static NUMBER_LABEL: Pattern = Pattern::new(&[r"
    (?:(?:管理|注文|案件|請求書?|伝票|追跡|会員|受付|商品|製造|口座|登録|整理|契約|見積書?|発注|シリアル)
        (?:番号|id|no\.?)|コード|型番|品番|isbn|jan|order|invoice|ticket|serial|tracking)
    (?: number| no\.?| id)?(?: is)?[はが:# ]*$|[a-z/=_#.-]$"]);
static NORTH_AMERICAN: Pattern =
    Pattern::new(&[r"^(?:1[ .-])?\(?\d{3}(?:\) ?|[.-])\d{3}[.-]\d{4}$"]);
static TELEPHONE_LABEL: Pattern = Pattern::new(&[r"(?:tel|phone|fax)\.?$"]);
static DATES: Pattern = Pattern::new(&[r"^\d\d[/.]\d\d\D"]);

/// An account's name, where the sentence says what to do with it.
static HANDLE: Pattern = Pattern::new(&[
    r"(?:^|[^a-z0-9])@[a-z0-9_.-]{3,}",
    r"[ 」』)]*(?:を|で|まで|宛|あて|に|へ|から)[^。\n]{0,8}
        (?:検索|追加して|追加を|登録|連絡|フォロー|dm|メッセージ|申請|一報)",
    OR,
    r"(?:\bid|アカウント|連絡先|\b(?:dm|message|contact|find|reach|ping|follow|add) (?:me|us)(?: at| on)?
        |search for|handle is)[ はが:→「]*@[a-z0-9_.-]{3,}",
    OR,
    r"\bid[ はが:→「]+[a-z][a-z0-9_.-]{3,}[ 」]*[でを]検索",
    OR,
    r"(?:id検索|idで検索|ミーティング ?id|meeting id)[^。\n]{0,6}[a-z0-9_ ]{5,}",
]);

static ANY_LINK: Pattern = Pattern::new(&[
    r"\b(?:h?ttps?|ftp)://[!-~]*|\bwww\.[!-~]+|(?:^|[^a-z0-9])@[a-z0-9_]{3,}",
    OR,
    r"\b[a-z0-9][a-z0-9-]*\.(?:(?:com|org|jp|me|info|biz|dev|app|xyz|site|link|ly|gl|gg)\b|[a-z]{2,3}/[a-z0-9]+/)[!-~]*",
]);

/// The first link or detail by which someone could be reached outside the platform.
pub fn find(text: &str) -> Option<Hit> {
    let link = CONTACT_LINK.captures(text).and_then(|found| found.name("link"));
    let link = link.map(|link| link.as_str()).or_else(|| BROKEN_UP_LINK.words(text));
    let detail = || {
        mail_address(text)
            .or_else(|| phone_number(text))
            .or_else(|| DISGUISED_NUMBER.words(text))
            .or_else(|| HANDLE.words(text))
    };
    link.map(|link| Hit::new(Rule::Link, link))
        .or_else(|| detail().map(|detail| Hit::new(Rule::ContactDetail, detail)))
}

/// The first link or account name of any sort.
pub fn any_link(text: &str) -> Option<&str> {
    ANY_LINK.words(text)
}

fn mail_address(text: &str) -> Option<&str> {
    text.split(['。', '\n'])
        .find_map(|sentence| MAIL_ADDRESS.words(sentence).filter(|_| !SPECIMEN.is_match(sentence)))
}

fn phone_number(text: &str) -> Option<&str> {
    let mut from = 0;
    NUMBER.find_iter(text).find_map(|found| {
        let before = &text[std::mem::replace(&mut from, found.end())..found.start()];
        let labelled = NUMBER_LABEL.is_match(before) && !TELEPHONE_LABEL.is_match(before);
        (!labelled && is_dialable(found.as_str())).then_some(found.as_str())
    })
}

fn is_dialable(number: &str) -> bool {
    let digits =
        number.chars().filter(|c| c.is_numeric() || "零一二三四五六七八九".contains(*c)).count();
    let domestic =
        number.trim_start_matches('(').starts_with(['0', '〇', '零']) && !number.starts_with("000");
    (number.starts_with('+') && (10..=15).contains(&digits))
        || (domestic && (10..=11).contains(&digits) && !DATES.is_match(number))
        || NORTH_AMERICAN.is_match(number)
}
