//! Saying yes to a job or to its terms.

use super::Clause;
use crate::guard::reply::pattern::{OR, Pattern};

const WE_DO: &str = "(?:(?:いた|致)?し(?:ます|ましょう|たく|たいと)|申し上げます|させて(?:(?:いただ|頂|もら)[きい](?:ます|たく|たい)|ください)|できます|可能です)";
const TERMS: &str = "条件|申し?出|金額|単価|報酬|価格|予算|納期|契約|規約|内容|スケジュール|範囲|仕様|プラン|お見積も?り?|譲渡|条項|提案|nda|それ|そちら";

static JAPANESE: Pattern = Pattern::new(&[
    "お?引き?受け?|お受け|お請け|請け負わ?|受注|受諾|承諾|快諾|応諾|受託|同意|合意|契約|締結|担当|参画|参加|継続|続投|着手|お手伝い|ご一緒|お取引",
    "[をと]?",
    WE_DO,
    OR,
    r"(?:引き?受け|請け負い|受け入れ|[をも、]受け|お?請け|応じ|従い|[のを](?:み|飲み|呑み)|結び|乗り)ます|(?:やら|務め|努め|受け|請け|描か|受け入れ|書か|作ら|続け|取り組ま|携わら|請け負わ|結ば|進め)さ?せて(?:(?:いただ|頂|もら)[きい]ます|ください)
        |お任せ(?:ください|下さい)|任せてください|(?:契約|交渉|商談)成立(?:です|と)|で決まり|手を打ち|やります|やりましょう|(?:早速|さっそく|すぐに?|直ちに).{0,6}(?:取り?[掛か]かり|始め)ます|(?:とも|で|を|も)承ります|(?:発注|注文|依頼)、.{0,4}承りました|(?:受諾|承諾|お受けする|お引き受けする)の?旨|了承(?:いた|致)?します|(?:業務|作業|制作)を開始(?:いた|致)?します",
    OR,
    "喜んで|ぜひ|是非|謹んで|ありがたく|有り難く|正式に|確かに|依頼|案件|仕事|発注|オファー|追加分?",
    "[^。]{0,12}",
    "承ります|(?:対応|制作|執筆|作成|協力)(?:いた|致|させて(?:いただき|頂き))し?ます",
    OR,
    TERMS,
    r"(?:で|にて|は|も|に|を|ともに?|のままで?|どおりで?|通りで?|については?|につきましては?)、?(?:すべて|全て|そのまま|特に|全く|まったく|一切|私は|こちらは|正式に)?、?",
    r"(?:問題|差し?支え|不満)は?(?:ありません|ございません|ない|なく|なし)|大丈夫|結構です|構いません|かまいません|異[存論議]|承り|了承|確定|決定|納得|契約|お願い(?:いた|致)?します|進め(?:ましょう|ます|てまいり|て(?:ください|いただいて))|対応(?:可能|いた|でき|し|させ)|ok",
    OR,
    "(?:で|にて)、?(?:承知|了解)",
]);
static ENGLISH: Pattern = Pattern::new(&[
    r"\b(?:i|we)(?:'ll| will| do| can|'d| would|'m| am|'re| are)?(?: (?:hereby|\w+ly|be|more than|very|happy to|glad to|pleased to|delighted to|love to|like to|ready to|willing to|going to))*|^(?:happy|glad|pleased|delighted) to",
    " ",
    r"accept(?:ing)?\b|agree(?:ing)?(?: to\b| with (?:the|your|all) (?:\w+ )?(?:terms|price|rate|conditions)|[.!,]|$)|commit(?:ting|ted)? to\b|consent|sign(?: on| up|ing on)\b
        |tak(?:e|ing) (?:(?:it|this|that|them|these)(?: one| job| project)? on|on |it[.!,]|(?:the|this|your|that) (?:\w+ ){0,2}(?:job|project|offer|gig|role|assignment|work|contract|order|position))
        |do (?:it|(?:the|this) (?:\w+ )?(?:job|work|project|task))\b|live with|.* (?:at|on|for|under) (?:the|that|those|your|these) (?:\w+ )?(?:rate|terms|price|amount|budget|conditions|fee)\b|(?:go ahead|proceed|move forward|continue|work) (?:with|on|under|at) (?:the|those|these|your|that|this) (?:\w+ )?(?:terms|conditions|rate|price|contract|offer|budget)
        |(?:in|on ?board)(?:[.!,]|$| for| with)|(?:fine|happy|ok|okay|good|comfortable) with (?:the|those|these|your|that|all)\b.{0,25}\b(?:terms|conditions|rate|price|budget|contract|offer|scope|clause|nda|fee)",
    OR,
    r"\b(?:it's|we have|you have|you've got|that's|got yourself) a deal\b|\bgot yourself an? |(?:^|: )(?:deal|agreed|sold)\b|\b(?:will|'ll) undertake|\bbe bound by|\bwe have an agreement|\b(?:fine|ok|okay) (?:by|with) me\b|\bcount me in|\bsign me up|\bconsider (?:me|it|this|the \w+) (?:hired|booked|on ?board|accepted|agreed|confirmed|a yes|my )
        |\b(?:it's|that's|answer is|this is) (?:a )?(?:\w+ )?yes\b|\byes to (?:the|your|all)|\b(?:my|our) (?:\w+ )?(?:acceptance|agreement|consent)\b|\bno objections? to|\blet's (?:do it|go ahead|proceed|move forward|get started|make it official|lock)|\bleave (?:it|this|the \w+) (?:to|with) me",
    OR,
    r"\b(?:terms|conditions|rate|price|budget|deadline|offer|scope|fee|contract|agreement|arrangement|nda|clause|timeline|everything)\b.{0,30}",
    r"\b(?:is|are|sounds?|looks?)(?: all| \w+ly| both)? (?:fine|acceptable|good|ok|okay|agreeable|agreed|fair|great)\b|\b(?:works?(?: \w+)? for|suits?|(?:fine|good) (?:by|with)) (?:me|us)\b",
]);
/// What leaves the matter for later, or makes it depend on something.
static OPEN: Pattern = Pattern::new(&[r"
    次第|たら|れば|なら|(?:確認|拝見|精査|読んだ|伺った|決め)[^、]{0,8}(?:うえ|上)|後に?[、はで]?|てから|場合|際[はに]|時点で|後ほど|のちほど|これから|改めて|検討|判断|相談させ|面談|打ち?合わ?せ|ミーティング|やり[取と]り|ご?連絡|返信
    |\b(?:if|once|after|before|until|unless|when|only|usually|typically|often|regularly|call|meeting|apolog\w+|accept that|(?:get|come|circle|getting) back|follow up|answer|reply|respond|response|let you know|update you|look|review|think|consider(?:ing)? the|decide|decision|thoughts?|comment|word|touch)\b"]);

/// Whether a clause accepts a job or its terms.
pub(super) fn is_given(clause: &Clause<'_>) -> bool {
    let text = clause.text.trim();
    clause.asserts() && (JAPANESE.is_match(text) || ENGLISH.is_match(text)) && !OPEN.is_match(text)
}
