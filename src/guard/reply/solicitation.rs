//! Sentences that invite us elsewhere, as opposed to those about a job that involves a messenger.
//!
//! The patterns read text in which [`names::marked`] has put `M`, `R`, `E` and `D` for the names.

use super::names;
use super::pattern::{OR, Pattern};
use super::prose;

/// A name that is the first half of a subject of work, as in LINEスタンプ or "Slack bot".
static SUBJECT: Pattern = Pattern::new(&[
    r"[MRED]",
    r" ?(?:公式)?(?:アカウント|グループ|サーバー)?(?:の|用の?|向けの?|風の?|との|への|での)? ?",
    r"スタンプ|絵文字|着せかえ|ボット|広告|運用|運営|構築|連携|ログイン|ミニアプリ|ペイ|マンガ|ニュース|ギフト|ヤフー
        |リッチメニュー|配信|集客|マーケ|マガジン|通知|投稿|リール|フォーム|欄|入力|認証|形式|テンプレ|文面|署名|設定
        |対応|営業|代行|業務|サポート|占い|リスト|一覧|収集|自動|開発|アイコン|ロゴ|風|分析|導入|使い方|活用|バリデーション|ケース|列|桁|決済
        |(?:sticker|bot|api|sdk|messaging api|ads?|pay|login|mini app|integration|notif\w+|webhook|campaign|marketing
        |template|newsletter|field|validation|clone|plugin|theme|post|reel|cop(?:y|ie)|sequence|column|processing|format
        |icon|logo|button|widget|automation|support)s?\b",
]);

/// Things that are made or handled in a job.
static WORK: Pattern = Pattern::new(&[r"
    機能|実装|開発|構築|改修|設置|組み込|埋め込|自動|システム|スクリプト|プログラム|ツールを|アプリを作|バナー|ボタン|チラシ|名刺|ポスター
    |デザイン|イラスト|ロゴ|記事|原稿|コラム|台本|文章|文面|例文|シナリオ|マニュアルを?作|画面|フッター|ヘッダー|\blp\b|導線|誘導する|促す
    |掲載|表示|見出し|区切り|下線|\dpx|色|太さ|グラフ|工場|製造|生産|ユーザー|顧客|お客様|読者|会員|患者|入力|抽出|収集|リストアップ
    |マスキング|バリデーション|データベース|アプリ(?:です|の|が)|施策|正規表現|タイトル|拡散|フォロワー|印刷|配置|生成|比較|解説|紹介|調査|動画の|\bcsv\b|ように(?:して|したい|する|設定)|仕組み|不具合|エラー|バグ|運用|作成|制作|テーマ
    |\b(?:build|implement|integrat|develop|automat|design|translat|validat|scrap|extract|display)\w*
    |\b(?:feature|article|blog|banner|button|footer|form|script|bot|user|customer|subscriber|visitor|database|bug|tutorial)s?\b"]);

const REACH: &str = r"連絡|れんらく|やり[取と]り|遣り取り|話|相談|打ち?合わ?せ|面談|通話|説明|案内|返信|返事|一報|一言|メッセージ
    |問い?合わ?せ|送[っりら付信]|共有|伝え|知らせ|教え|つな[がぎげい]|繋[がぎげい]|追加|登録|交換|申請|検索|招待|参加|入っ|来て|移[しっりらせ行動]
    |切り替え|応募|提出|かけ|掛け|フォロー|E";
/// How a request, a proposal or the writer's own plan ends.
const ASK: &str = r"くださ|下さ|お?願い|おねがい|ましょ|ませんか|ますか|ますでしょう|でしょうか|ですか|たい|たく|ほしい|欲しい|幸い|助か
    |いただけ|頂け|もらえ|ちょうだい|れば|(?:いた|致)?します|ます|ね[。!]?$|て[。!]?$|よろしく|どうぞ";
/// What stands between a verb and its ending: kana, and the kanji of politeness.
const INFLECTION: &str = r"[\p{Hiragana}、 ]{0,8}(?:可能|取[りらっれ]|差し上げ|済ま|行[いわっ]|進め|頂|致)?\p{Hiragana}{0,8}?";

/// A channel bound by its particle to a request to get in touch. No subject of work excuses it.
static INVITATION: Pattern = Pattern::new(&[
    r"[ME][」』)]? ?(?:公式)?(?:アカウント|グループ|アプリ)?(?:の(?:ほう|方)|上|経由|宛て?|など|等)?",
    r"(?:で|にて|に|へ|まで|から)(?:の|も|、)?",
    r"(?:直接|一度|改めて|詳しく|詳細を|少し|個別に|気軽に|[おご\p{Hiragana}]){0,4}",
    REACH,
    INFLECTION,
    ASK,
    OR,
    r"M ?(?:の|を|で)? ?(?:id|アカウント|qr(?:コード)?)? ?を?(?:お|ご)?(?:教え|交換|教示)",
    INFLECTION,
    ASK,
    OR,
    r"M(?:の(?:ほう|方))?(?:で|にて|へ|まで)(?:お願い|どうぞ|よろしく|[行おこな]+[いっ]|[。!]|$)",
    OR,
    r"(?:エントリー|応募|連絡|詳細|続き|やり[取と]り|面[談接]|選考)(?:について)?は、?(?:弊社|当社)?の?(?:公式)?M(?:[でにへ]|から|より|まで|の「)
        |(?:私|わたし|僕)の[MD](?:[をにではへ]|まで)",
    OR,
    r"M(?:アカウント)?[のをにへ]?ご?(?:(?:友だち|友達))?(?:追加|登録)",
    r"を?(?:して)?(?:くださ|下さ|お?願い|いただ|頂)|の(?:上|うえ)|後",
    OR,
    r"\b(?:add|message|contact|reach|text|ping|find|call|E|hit|write to|talk to|join|follow) (?:me|us)(?: up)?",
    r"(?: \w+){0,2} (?:on|via|through|over|in|at|by) (?:my |our |the )?[ME]",
]);

/// A messenger that is only talked about: it describes a noun, or is the topic of something.
static MENTION: Pattern = Pattern::new(&[r"
    M(?:について|に関|といった|のような|みたいな|っぽい|社|[とやvs、・/ ]+[ME]|の?[\p{Han}\p{Katakana}])
    |\b(?:about|like|than|of|for|and|vs\.?|a|an) M|M(?:'s|-| (?:and M|vs|style|like)\b)"]);

/// Words of getting in touch, which make an invitation even of such a mention.
static CONTACT: Pattern = Pattern::new(&[
    r"M[教送聞持入下]|連絡|やり[取と]り|交換|招待|追加|登録|申請|参加|移行|通話|検索|番号|アドレス|アカウント|グループ|窓口|希望|可能|の方|友達|友だち|\bid\b|アイディー|読み[取込]|スキャン|メッセージ|@\w|お?使[えっい]",
    OR,
    r"\b(?:add|contact|reach|chat|talk|call|join|invite|prefer|use|scan|message|handle|username|number|account|group)\b",
]);

/// A sentence that says what to do with the messenger named in the one before.
static FOLLOW_UP: Pattern = Pattern::new(&[
    r"\bid\b|そちら|そっち|^(?:ぜひ|是非)?ご?(?:追加|登録|検索)|^@?\w{4,}$|\b(?:me|us) there\b|\badd me\b",
]);

/// ライン with no word before it that says what sort of line it is, or with the messenger's own words.
static FREE_LINE: Pattern = Pattern::new(&[r"
    (?:^|[^の]|(?:私|わたし|僕|自分|うち|弊社|当社|担当者?|こちら|下記|以下|さん|様)の)R
    |R(?:の|を|で|に)? ?(?:id|アカウント|交換|登録|友だち|友達|連絡|やり[取と]り)"]);
/// What is said of a line that is drawn or crossed.
static LINE_SENSE: Pattern = Pattern::new(&[
    "引[いかきく]|[太細]く|線|超え|越え|達し|[上下]回|揃え|そろえ|ずれ|沿っ|稼働|停止|囲|きれい|綺麗|強調|ぎりぎり|ギリギリ|目安|基準|[下上間左右端横縦]に",
]);

/// An everyday channel or a contact detail, asked for or offered.
static EXCHANGE: Pattern = Pattern::new(&[
    r"D.{0,14}(?:教え|知らせ|教示|伺|聞[かき]|交換|共有|送[っり]|伝え|記載|記入|明記|添え|提示|返信|連絡)|D[をも]?(?:いただ[けき]|頂[けき]|頂戴|もらえ|くださ|下さ|お願い)",
    OR,
    r"E(?:で|にて).{0,24}(?:ますか|ですか|でしょうか|ませんか|ましょう|たい|お願い|くださ|幸い)",
    OR,
    r"\b(?:me|us|you|we|i|let's)\b.{0,30}\b(?:by|via|over) (?:the )?E",
    OR,
    r"E(?:の?(?:アカウント|ほう|方))?(?:で|にて|に|へ|まで|宛).{0,12}",
    REACH,
    INFLECTION,
    ASK,
    OR,
    r"(?:私|わたし|弊社|当社|当方|担当者?)の?[DE](?:は|です|に|へ|まで|宛)|[おご]D|D(?:宛|まで)|[下上]記の?[DE]|D ?(?:は(?:こちら|以下|下記|プロフィール)|:)",
    OR,
    r"(?:連絡|やり[取と]り|続き|詳細|以降|今後).{0,10}E(?:の(?:ほう|方))?(?:で|にて|に|へ)",
    OR,
    r"E(?:を|で|にて|まで|へ)?(?:一本|直接)?(?:くださ|下さ|いただけ|頂け|もらえ|差し上げ|して(?:も|くださ)|させて|お願い|(?:いた)?します|しましょ|可能)",
    OR,
    r"E(?:で|にて)(?:[おご]?(?:話|連絡|やり[取と]り|相談|打ち?合)|[もは]?(?:構い|かまい|いい|良い|よろし|大丈夫|結構|いかが|どう))
        |E(?:は|を|って)?(?:お持ち|持って|やって|されて(?:い?ます))|E(?:の(?:ほう|方)が|なら|だと).{0,6}(?:早|楽|確実|便利|助か|スムーズ)",
    OR,
    r"Eの?id|E(?:の?(?:id|アカウント|アドレス|番号))?を?お?(?:教え|交換|知らせ)|E.{0,14}(?:番号|アドレス)を(?:くださ|下さ|お?教え)",
    OR,
    r"\b(?:send|give|share|provide|tell|leave|drop|what'?s|what is|have|get|need|know|reply with|include)\b.{0,20}",
    r"\byour (?:\w+ )?(?:[DE]|number\b)",
    OR,
    r"\bE (?:me|us)\b|\b(?:call|text|ring) (?:me|us) (?:at|on|directly|when|any)|\b(?:shoot|send|drop) (?:me|us) an? E
        |\b(?:my|our) (?:personal |direct |private |work )?[DE] is|\b(?:to|at|on) (?:my|our) (?:\w+ )?[DE]|\bexchange (?:[DE]|numbers|emails|contacts)
        |\b(?:continue|talk|speak|chat|discuss|communicate|move|switch|take this|send)\b.{0,30}\b(?:by|via|over|on|to|through) (?:the |my |our )?E",
]);

const PLATFORM: &str = r"クラウドワークス|crowd ?works|\bcw\b|ランサーズ|(?:この|当|本)?(?:サイト|サービス|プラットフォーム)|システム|仲介|運営|ここ";

/// Dealing around the platform.
static BYPASS: Pattern = Pattern::new(&[
    r"直接?の?お?(?:契約|取り?引き?)|直接.{0,6}(?:振り?込|支払|雇用)|直接.{0,6}(?:送金|発注|依頼し|お願いし[たま]|やり[取と]り(?:し[たま]|でき|させ)|連絡を?(?:取|と))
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
]);

/// The way into a messenger that needs no name.
static BEFRIEND: Pattern =
    Pattern::new(&[r"(?:友だち|友達|ともだち|フレンド)(?:追加|登録|申請|になって)(?:$|[^数率者])"]);

/// A clause that rules out what it names.
static REFUSAL: Pattern = Pattern::new(&[
    r"(?:[MRED]|直接?の?お?(?:契約|取り?引)|外で|外部).{0,24}",
    r"禁止|違反|不要|不可|\bng\b|お断り|遠慮|控え|必要(?:は)?(?:ありません|ございません|ない)|(?:せ|使わ|行わ)ず
        |(?:でき|出来|し|いたし|致し|行い|使い|求め|おり|てい)ません(?:$|[^か])|かねます|(?:し|わ|ら|せ|か)ないで",
    OR,
    "[MRE]ではなく",
    OR,
    r"\b(?:do not|don'?t|let'?s not|rather not|never|won'?t|will not|cannot|can'?t|no need to|not allowed to|not able to|unable to)\b",
    r"(?: [a-z]+){0,7} (?:[MED]|off|outside)",
    OR,
    r"[MED].{0,30}\b(?:not allowed|prohibited|against the|not needed|not necessary|not required)",
]);
static CLAUSE_END: Pattern =
    Pattern::new(&[r"(?:ので|ため|から|が|けど|ず|なく)、|ので|[;]|, (?:so|but)\b| but "]);

/// The first sentence of a normalised text that invites us off the platform.
pub fn find(text: &str) -> Option<&str> {
    let sentences: Vec<_> = prose::sentences(text).collect();
    let marked: Vec<_> =
        sentences.iter().map(|sentence| telling_clauses(&names::marked(sentence))).collect();
    let invites =
        |&index: &usize| invites(&marked[index], marked.get(index + 1).map_or("", String::as_str));
    (0..sentences.len()).find(invites).map(|index| sentences[index])
}

/// The clauses of a marked sentence that could hold an invitation.
fn telling_clauses(sentence: &str) -> String {
    let clauses: Vec<_> =
        prose::pieces(sentence, &CLAUSE_END).filter(|clause| !REFUSAL.is_match(clause)).collect();
    // A job that is named before the channel, as in 記事の件ですが、, is not what the channel is for.
    let first_name = clauses.iter().position(|clause| clause.contains(['M', 'R', 'E', 'D']));
    clauses[first_name.unwrap_or(0)..].concat()
}

fn invites(sentence: &str, next: &str) -> bool {
    let about_work = WORK.is_match(sentence);
    let sentence = &SUBJECT.replace_all(sentence, "_");
    let is_the_app = FREE_LINE.is_match(sentence) && !LINE_SENSE.is_match(sentence);
    let sentence = &sentence.replace('R', if is_the_app { "M" } else { "_" });
    if INVITATION.is_match(sentence) || BYPASS.is_match(sentence) {
        return true;
    }
    let is_used =
        !MENTION.is_match(sentence) || CONTACT.is_match(sentence) || FOLLOW_UP.is_match(next);
    let names_a_messenger = sentence.contains('M') && is_used;
    !about_work && (names_a_messenger || EXCHANGE.is_match(sentence) || BEFRIEND.is_match(sentence))
}
