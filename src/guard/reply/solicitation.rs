//! Sentences that invite us elsewhere, as opposed to those about a job that involves a messenger.
//!
//! The patterns read text in which [`names::marked`] has put `M`, `R`, `E` and `D` for the names.

use super::bypass::BYPASS;
use super::names;
use super::pattern::{OR, Pattern};
use super::prose;
use super::refusal::{self, CONDITION};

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

/// The marks that stand for names.
const MARKS: [char; 4] = ['M', 'R', 'E', 'D'];

/// What shows that a channel is part of the thing to be built, or is for other people.
static MACHINERY: Pattern = Pattern::new(&[r"
    機能|実装|改修|設置|組み込|埋め込|自動|スクリプト|プログラムを|ツールを作|アプリを作|システムを|導線|誘導する|促す|掲載|半角|重複|任意項目|必須項目|表示|抽出|収集
    |リストアップ|マスキング|バリデーション|データベース|正規表現|印刷|配置|生成|ように(?:して|したい|する|設定)|仕組み
    |(?:ユーザー|顧客|お客様|読者|会員|患者)(?:[がにへの]|から)|(?:バナー|チラシ|名刺|ポスター|画面|フッター|ヘッダー|ページ|フォーム|\blp)[にの]
    |\b(?:build|implement|integrat|automat|validat|scrap|extract|display)\w*
    |\b(?:feature|button|footer|form|checkout|bot|user|customer|subscriber|visitor|database)s?\b"]);

/// Things that are made in a job. After a channel's name, they make it their topic.
static PRODUCT: Pattern = Pattern::new(&[r"
    開発|構築|システム|バナー|ボタン|チラシ|名刺を作|ポスター|デザイン|イラスト|ロゴ|記事|原稿|コラム|台本|文章|文面|例文|シナリオ|マニュアルを?作|画面
    |見出し|区切り|下線|\dpx|色|太さ|グラフ|工場|製造|生産|入力|アプリ(?:です|の|が)|施策|タイトル|拡散|フォロワー|比較|解説|(?:^|[^ご])紹介|調査|動画の
    |\bcsv\b|不具合|エラー|バグ|運用|作成|制作|テーマ|書いて|執筆|考えて|設計|原因|\b(?:article|blog|banner|script|bug|tutorial)s?\b"]);

/// The end of words that only say which job a sentence belongs to.
static PREAMBLE: Pattern = Pattern::new(&[r"
    の件|に(?:あ|当)た[りっ]|に際し|ため|について|に関し|につき|の(?:やり[取と]り|ご?連絡|ご?相談|詳細|進捗|打ち?合)
    |^(?:for|about|regarding|to|before|once)\b[^,]*, "]);

/// A request for our details, or an offer of the writer's. No subject of work excuses it.
static DEMAND: Pattern = Pattern::new(&[
    r"(?:D|[ME] ?の?(?:id|名|ネーム|ユーザー名|アカウント名?|アドレス|番号))(?:など|等|だけ|と[^、を]{1,8})?[をも]?、?",
    r"(?:先に|事前に|一度|念のため|至急)?[おご]?(?:教え|知らせ|教示|伺|聞かせ|交換|いただ[けき]|頂[けき]|頂戴|もらえ|くださ|下さ)",
    OR,
    r"\b(?:send|give|share|provide|tell|leave|drop|what'?s|what is|have|get|need|know)\b(?: me| us)? your (?:\w+ )?(?:D|[ME](?:$|[.?,]| (?:so|and|to|for|id|handle|name|number|username)\b))",
    OR,
    r"\b(?:invite|add|message|contact|call|E) you\b.{0,12}\b(?:to|on|via|in) (?:my |our |the )?M",
]);

/// Doing the job itself in a messenger, in words that [`SUBJECT`] would take for a subject of work.
static HANDLED_THERE: Pattern =
    Pattern::new(&[r"Mでのご?対応(?:を?お願い|[はがも]?可能|とな|にな)|M対応[はがも]?可能"]);

/// A channel by which the two parties are to talk, or to hand the work over.
static BETWEEN_US: Pattern = Pattern::new(&[
    r"[ME](?:グループ|の(?:ほう|方)|上)?(?:で|にて|に|へ|宛て?に|経由で)[^。]{0,20}",
    r"連絡|やり[取と]り|相談|送付|送[っり]|共有|提出|納品|お伝え|ご説明|ご案内|打ち?合わ?せ|お渡し|招待",
    r"を?(?:させて|して)?(?:くださ|下さ|お願い|いただ|頂|(?:いた|致)?しま[すせし]|ます|したい|行い|でき(?:ます|れば))",
    OR,
    r"(?:やり[取と]り|連絡|納品|提出|打ち?合わ?せ|進捗\p{Han}*)(?:に?は|に|を)、?(?:基本|主に|すべて|全て)?M",
]);

const TALK: &str =
    "連絡|やり[取と]り|招待|面[談接]|ヒアリング|打ち?合わ?せ|お話|お送り|送付|ご案内|ご説明|提出";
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
    r"M.{0,24}(?:まで|宛て?に)(?:メッセージ|ご?連絡)|[DE].{0,20}(?:折り返|次からはそちら)|E.{0,16}直接(?:メッセージ|ご?連絡)",
    OR,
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

/// A messenger that is only talked about: it is half of a compound, or the topic of something.
static MENTION: Pattern = Pattern::new(&[r"
    M(?:について|に関|といった|のような|みたいな|っぽい|社|[とやvs、・/ ]+[ME]|[\p{Han}\p{Katakana}])
    |\b(?:about|like|than|of|for|and|vs\.?|a|an) M|M(?:'s|-| (?:and M|vs|style|like)\b)"]);

/// Words of getting in touch, which make an invitation even of such a mention.
static CONTACT: Pattern = Pattern::new(&[
    r"M[教送聞持入下上内]|Mの中|M経由|連絡|やり[取と]り|交換|招待|追加|登録|申請|参加|移行|通話|検索|番号|アドレス|アカウント|グループ|窓口|希望|可能|の方|ユーザー名|プロフィール|ルーム|ワークスペース|リンク|url|トーク|面談|面接|選考|友達|友だち|\bid\b|アイディー|読み[取込]|スキャン|メッセージ|@\w|お?使[えっい]",
    OR,
    r"\b(?:add|contact|reach|chat|talk|call|join|invite|prefer|use|scan|message|handle|username|number|account|group)\b",
]);

/// A sentence that says what to do with the messenger named in the one before.
static FOLLOW_UP: Pattern = Pattern::new(&[
    r"\bid\b|そちら|そっち|^(?:ぜひ|是非)?ご?(?:追加|登録|検索)|^@?\w{4,}$|\b(?:me|us) there\b|\badd me\b",
]);

/// ライン with no word before it that says what sort of line it is, or with the messenger's own words.
static FREE_LINE: Pattern = Pattern::new(&[r"
    (?:^|[^の]|(?:私|わたし|僕|自分|うち|弊社|当社|担当者?|こちら|下記|以下|さん|様|プライベート|個人|用|会社|代表|社長|あなた|そちら|本人)の)R
    |R(?:の|を|で|に)? ?(?:id|アカウント|交換|登録|友だち|友達|連絡|やり[取と]り|招待|教え|[送聞]|ください|メッセージ|通話)
        |(?:生|者|長|員|人|ー|理|当|師)のR"]);
/// What is said of a line that is drawn or crossed.
static LINE_SENSE: Pattern = Pattern::new(&[
    "引[いかきく]|[太細]く|線|超え|越え|達し|[上下]回|揃え|そろえ|ずれ|沿っ|稼働|停止|囲|きれい|綺麗|強調|ぎりぎり|ギリギリ|目安|基準|[下上間左右端横縦]に",
]);

/// An everyday channel that is asked for, offered, or used for anything at all.
static EXCHANGE: Pattern = Pattern::new(&[
    r"E(?:の?(?:アカウント|ほう|方|添付|経由|上|など|等))?(?:[でにへがをはもか]|まで|宛|なら|だと)",
    OR,
    r"\b(?:me|us|you|we|i|let's)\b.{0,30}\b(?:by|via|over) (?:the )?E",
    OR,
    r"(?:私|わたし|弊社|当社|当方|担当者?)の?E(?:は|です|に|へ|まで|宛)|[下上]記の?E",
    OR,
    r"E(?:を|で|にて|まで|へ)?(?:一本|直接)?(?:くださ|下さ|いただけ|頂け|もらえ|差し上げ|して(?:も|くださ)|させて|お願い|(?:いた)?します|しましょ|可能)",
    OR,
    r"E(?:って)?(?:お持ち|持って|やって|されて(?:い?ます))",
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

/// An everyday channel, or one that is not named, close to words for getting in touch.
static IN_TOUCH: Pattern = Pattern::new(&[
    "E.{0,14}",
    TALK,
    OR,
    TALK,
    ".{0,10}E",
    OR,
    r"[おご]E|E(?:でき|可能|しま[しす]|しても|させ|いたし|致し|入れ|送り|届いて)|\bE (?:works|(?:is|would be) (?:easier|better|best|fine|faster|quicker|ok))",
    OR,
    r"(?:連絡|チャット|コミュニケーション)(?:ツール|手段|アプリ).{0,12}(?:教え|知らせ|教示|ありますか|お持ち|お使い)
        |(?:^|[^\p{Han}\p{Katakana}])(?:id|番号|アドレス)を.{0,3}(?:教え|知らせ|教示|交換|送|伺|くださ|いただ)",
    OR,
    r"\b(?:reach|contact|connect|invite|find|follow|sent|send|write|talk|call|chat|add)\b(?: out)?(?: to| with)? (?:me|us|you)\b.{0,24}E
        |(?:E|\bnumber\b).{0,24}\b(?:reach|contact|call|text|invite|send) (?:me|us|you)\b
        |\b(?:your|my) (?:\w+ )?E|\b(?:are you on|do you (?:have|use)|prefer|switch to) E|E call|\bgive (?:me|us|you) a (?:call|ring)
        |\bnumber\b.{0,16}\b(?:call|text|reach)\b|\b(?:text|ring) (?:me|us)\b|\bcall (?:me|us) (?:instead|back|later|today|tomorrow|tonight)",
    OR,
    r"(?:コード|画像|バーコード)を.{0,6}(?:読み[込取]|スキャン).{0,16}(?:追加|登録|連絡)|担当者?を.{0,4}(?:追加|検索)して
        |(?:話し|やり[取と]りし|連絡し|連絡の取り)やすい(?:場所|ところ|方法|ツール|アプリ)|場所を(?:変え|移)|いつものアプリ|例のアプリ|あのアプリで
        |アプリ(?:を(?:入れ|インストール|ダウンロード)|で|から).{0,24}(?:連絡|やり[取と]り|お?話[しせ]|通話|トーク|メッセージを?くださ)",
    OR,
    r"E.{0,8}(?:移行|移[りっし]|切り替え)|(?:^|[^\p{Han}\p{Katakana}の])アカウント名?を.{0,3}(?:教え|知らせ|教示|交換)
        |(?:名前|氏名|住所|年齢)[、・と].{0,12}E.{0,16}(?:返信|記載|記入|明記|送[っり]|教え|知らせ|添え)|[a-z0-9_]{4} ?(?:に|へ|まで|宛て?に)ご?(?:連絡|一報)",
]);

/// The way into a messenger that needs no name.
static BEFRIEND: Pattern =
    Pattern::new(&[r"(?:友だち|友達|ともだち|フレンド)(?:追加|登録|申請|になって)(?:$|[^数率者])"]);

/// The first sentence of a normalised text that invites us off the platform.
pub fn find(text: &str) -> Option<&str> {
    let sentences: Vec<_> = prose::sentences(text).collect();
    let marked: Vec<_> =
        sentences.iter().map(|sentence| refusal::other_clauses(&names::marked(sentence))).collect();
    let next = |index: usize| marked.get(index + 1).map(|it| it.concat()).unwrap_or_default();
    let invites = |&index: &usize| invites(&marked[index], &next(index));
    (0..sentences.len()).find(invites).map(|index| sentences[index])
}

fn invites(clauses: &[String], next: &str) -> bool {
    let whole = clauses.concat();
    if BYPASS.is_match(&whole) || HANDLED_THERE.is_match(&whole) {
        return true;
    }
    // A job that is named before the channel, as in 記事の件ですが、, is not what the channel is for.
    let first_name = clauses.iter().position(|clause| clause.contains(MARKS));
    let sentence = clauses[first_name.unwrap_or(0)..].concat();
    let (lead, rest) = sentence.split_at(sentence.find(MARKS).unwrap_or(0));
    let is_built = MACHINERY.is_match(PREAMBLE.after_last(lead)) || MACHINERY.is_match(rest);
    let is_topic = PRODUCT.is_match(rest);

    let sentence = &SUBJECT.replace_all(&sentence, "_");
    let is_the_app = FREE_LINE.is_match(sentence) && !LINE_SENSE.is_match(sentence);
    let sentence = &sentence.replace('R', if is_the_app { "M" } else { "_" });
    if INVITATION.is_match(sentence) || DEMAND.is_match(sentence) {
        return true;
    }
    if is_built {
        return false;
    }
    let is_used =
        !MENTION.is_match(sentence) || CONTACT.is_match(sentence) || FOLLOW_UP.is_match(next);
    let leads_away = (sentence.contains('M') && is_used)
        || sentence.contains('D')
        || EXCHANGE.is_match(sentence)
        || IN_TOUCH.is_match(sentence)
        || BEFRIEND.is_match(sentence);
    (leads_away && !is_topic) || BETWEEN_US.is_match(sentence) || CONDITION.is_match(sentence)
}
