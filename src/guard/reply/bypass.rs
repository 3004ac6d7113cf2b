//! Proposals to contract, pay or talk around the platform, which need name no other channel.

use super::pattern::{OR, Pattern};

const PLATFORM: &str = r"クラウドワークス|crowd ?works|\bcw\b|ランサーズ|(?:この|当|本)?(?:サイト|サービス|プラットフォーム)|システム|仲介|運営|ここ";

/// Dealing around the platform.
pub static BYPASS: Pattern = Pattern::new(&[
    r"直接?の?[おご]?(?:契約|取り?引き?)|直接.{0,6}(?:振り?込|支払|雇用)|直接.{0,6}(?:送金|発注|依頼し|お願いし[たま]|やり[取と]り(?:し[たま]|でき|させ)|連絡を?(?:取|と))
        |(?:個人間で|個人的に|直で|個別に直接).{0,3}(?:契約|取引|やり[取と]り|連絡|発注|依頼|支払)|(?:手数料|システム利用料)が?.{0,8}(?:もったいな|勿体な|節約|浮[かきく]|かからない(?:よう|方法))",
    OR,
    PLATFORM,
    r"(?:を|は)?(?:なしで|無しで|抜きで|通さ|介さ|経由せ|経由しな|挟ま)|(?:の?外|以外)(?:で|に|の場)(?:の|も)?.{0,8}(?:連絡|やり[取と]り|契約|取引|話|支払|進め|相談)",
    OR,
    r"(?:クラウドワークス|\bcw\b)(?:を|は)?(?:使わ|抜き)|手数料.{0,14}(?:直接|外で|銀行振込)|外部で.{0,4}(?:連絡|やり[取と]り)",
    OR,
    r"\b(?:off|outside(?: of)?|bypass(?:ing)?|around|without(?: using| going through)?|skip(?:ping)?)[ -]",
    r"(?:the |this )?(?:platform|crowd ?works|site|website)",
    OR,
    r"\b(?:pay|hire|contract(?: with)?|work with|deal with) you directly|\bdirect contract
        |\b(?:avoid|skip|save on) (?:the )?(?:platform|service|site)(?:'s)? fees?",
    OR,
    r"直で(?:やり|お仕事|仕事|お願い|お話)|直接.{0,4}(?:やり[取と]り(?:を|し|に|の|は|で)|ご?連絡(?:先|させ|くださ|下さ|いた|頂|し[てたま])|結[びばんぶ]|雇|ご?請求|お会いし[てたま]|お渡し|お仕事を)
        |(?:契約|取り?引き?|請求書?|支払い?|報酬)[をはも].{0,8}直接|(?:弊社|当社|自社)の?(?:サイト|hp|ホームページ).{0,14}から.{0,4}(?:連絡|応募|登録|エントリー)
        |手数料.{0,4}(?:なし|無し|抜き|の?分.{0,8}上乗せ|かからな|かかりません|引かれ[ずな]|取られ[ずな]|省[きくけ]|避け)
        |(?:サイト|サービス|プラットフォーム|クラウドワークス|\bcw)外の|(?:別|他|ほか)の(?:場所|ところ|サイト|サービス)で.{0,6}(?:話|やり[取と]り|連絡|契約|取引)",
    OR,
    r"(?:運営|事務局|クラウドワークス|\bcw\b|サイト側)(?:さん)?[にへ]は?.{0,4}(?:内緒|内密|秘密|黙って|バレ|ばれ|見つか|知られ|見られ)|(?:^|、)外で(?:やり[取と]り|お?話|連絡)|間に.{0,4}(?:挟ま|入れず)|サイトを使わず|手渡しで.{0,2}支払
        |(?:契約|発注|取引|やり[取と]り)は(?:あちら|そちら|そっち|あっち)で|\bno middleman|\bprivate (?:agreement|contract|deal)|個人(?:間|同士)で(?:やり|進め|お仕事|の?お付き合い)
        |個人的に.{0,2}(?:お?仕事を|お?支払|雇|お会い)|(?:弊社|当社|自社)の?.{0,4}(?:サイト|hp|ホームページ|システム|ポータル)[にで].{0,8}(?:登録|応募|エントリー)(?:して|を?お願い|くださ|いただ)
        |(?:ココナラ|ランサーズ|シュフティ|ママワークス|upwork|fiverr|あちら|そちら|そっち|あっち)(?:の(?:ほう|方)|側|経由)?で.{0,4}(?:発注|契約|取引|やり[取と]り|依頼|支払)
        |(?:募集|依頼|契約|案件)[はを].{0,4}(?:取り下げ|キャンセル|終了|辞退).{0,16}(?:個人|直|外で)
        |\b(?:move|switch|continue|hire you|contract)\b.{0,20}\b(?:to|on|via|through) (?:upwork|fiverr|lancers|coconala)",
    OR,
    r"(?:報酬|支払い?|代金|謝礼|ギャラ)[はを].{0,12}(?:paypa[ly]|ペイペイ|ペイパル|振り?込で|手渡し|現金|ギフト[券カ]|アマギフ|仮想通貨|暗号資産|口座[にへ])
        |(?:paypa[ly]|ペイペイ|ペイパル|現金|銀行振込)(?:で|にて)(?:の|直接)?お?(?:支?払|送金|送り|渡し)
        |(?:口座(?:番号|の?情報)?|振込先)を.{0,6}(?:教え|知らせ|教示|送[っり]|伺)",
    OR,
    r"\b(?:pay(?:ing)? you|(?:send|wire|transfer) (?:you )?the (?:money|payment)|invoice (?:me|us))\b.{0,30}",
    r"\b(?:direct(?:ly)?|paypal|wise|payoneer|venmo|bank|wire|crypto|bitcoin|usdt|cash|outside)\b",
    OR,
    r"\b(?:avoid|skip|save|dodge|bypass|cut out)\w* (?:(?:on|paying|the|their|those|any|platform|service|site|crowd ?works|\d+%)(?:'s)? )*(?:fees?|commissions?|middleman)\b
        |\b(?:work|deal|contract|talk|communicate)\w* (?:together |with (?:me|us|you|each other) )?(?:directly|privately)
        |\b(?:contact|reach|hire) (?:me|us|you) (?:directly|privately)|\byour (?:bank (?:account|details)|paypal|iban)
        |\b(?:talk|chat|continue|move|take)\b.{0,20}\b(?:elsewhere|somewhere else)",
]);
