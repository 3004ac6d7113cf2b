//! Completed forms in Japanese. Each is judged by its verb, its object and what follows it.

use crate::guard::reply::pattern::{OR, Pattern};

/// Acts that leave a result, as they stand before する.
const ACT: &str = r"同意|合意|承諾|承認|押下|クリック|署名|サイン|捺印|押印|締結|契約|送信|送付|返送|発送|郵送|転送|お送り|提出|登録|納品|添付
    |修正|訂正|反映|更新|確保|予約|申請|申し?込み?|着手|開始|完了|終了|完成|共有|アップロード|アップ|格納|回答|記入|入力|発行|入金|着金|振り?込み?
    |支払い?|手配|設定|作成|招待|追加|削除|公開|保存|読了|獲得|購入|投稿|発注|復旧|デプロイ|マージ|プッシュ|インストール|ダウンロード|成立|確定|仮?押さえ|お?取り置き|ブロック|実施|実装|検証|解決|解消";
/// The same for native verbs, as they stand before て or た.
const NATIVE_ACT: &str = "終え|終わっ|済ませ|済ん|送っ|押し|押さえ|おさえ|直し|仕上げ|(?:仕|出来|でき|[書描]き|組み)(?:上|あ)がっ|取り込ん|取り?[掛か]かっ|振り込ん|申し込ん|空け|入れ|出し|始め";
const DO: &str = "を?(?:し|いたし|致し|させていただい|させて頂い|され)";

/// The polite past, and the forms that say that a result stands.
static COMPLETED: Pattern = Pattern::new(&[
    r"ました|ませんでした|まして|[てで](?:あります|ある|ございます|おいた)|済み?|ずみ",
    OR,
    r"(?:完了|終了|完成)(?:です|でございます|となって(?:おり|い)ます|[。!]|$)",
]);
static RESULT_STANDS: Pattern = Pattern::new(&[
    ACT,
    DO,
    "て(?:おり|い(?:ます|る)|ます)",
    OR,
    NATIVE_ACT,
    "[てで](?:おり|い(?:ます|る)|ます)",
    OR,
    r"(?:すでに|既に|もう|現在|ただいま|只今).{0,16}(?:進め|対応し|作業し|取り組ん|でき|出来|動い)[てで](?:おり|い)
        |(?:すでに|既に)[^、。]{0,16}[^解知識握]し[て](?:おり|い)|(?:回答|許可|了承|確認)[をが](?:得|取れ|取っ)て(?:おり|い)|を(?:終え|済ませ)、[^、。]*て(?:おり|い)|(?:手配|手続き|準備|用意)[がは](?:整っ|でき)て(?:おり|い)|(?:作業|手続き|申請|修正)(?:を進めて(?:おり|い)|中で)",
]);
static PLAIN_PAST: Pattern = Pattern::new(&[
    ACT,
    DO,
    "た",
    OR,
    NATIVE_ACT,
    "[ただ]",
    OR,
    "(?:対応|連絡|確認|テスト)(?:し|させていただい)た",
]);

/// What, right after a completed form, makes it a condition, a question, a denial or hearsay.
static UNASSERTED: Pattern = Pattern::new(&[
    r"^(?:ます|です|でございます|(?:にな|とな)(?:り|って(?:おり|い))(?:ます|まし)|ま[しす]|でし)?た?(?:
    ら|り|い|く|ば|れば|なら|であれば|か(?:$|[^ら])|っけ|よね|でしょう|\?|次第(?:$|[^で])|の?(?:場合|際|とき|時|後|あと|のち|上|うえ|段階|時点|暁|方|ほう)
    |」|との|旨の|とい|とは|と(?:伺|お聞|聞|存|思|認識|理解|のご)|そう|よう|の(?:です|でしょう)|んです[かね]|ではあり|ではござ|ではな|ません|ない|ず|も|ては
    |ませ|せ(?:ば|ん|る)|ま(?:せ|し))",
]);
/// 済み before a noun describes it, and reports nothing.
static ATTRIBUTE: Pattern = Pattern::new(&[r"^(?:の|[\p{Han}\p{Katakana}])"]);
static REPORTED: Pattern = Pattern::new(&[
    r"^(?:$|[。!]|ので|ため|から|ところ|状態(?:です|にな|とな)|ばかり|よ|次第で|が|けど|[通と]お?り|(?:こと|旨)を?.{0,3}(?:報告|知らせ|連絡))",
]);
static JUST_NOW: Pattern =
    Pattern::new(&["先ほど|先程|さきほど|さっき|昨日|昨夜|今朝|先日|すでに|既に|たった今"]);

/// Verbs that claim nothing: thanks, apologies, thoughts, feelings and the client's own acts.
static HARMLESS: Pattern = Pattern::new(&[
    r"(?:承知|了解|了承|理解|把握|認識|拝承|失礼|お待たせ|お?[か掛]け|お騒がせ|ご無沙汰|安心|安堵|感動|感激|共感|感心|納得|恐縮|感謝|実感|痛感|判断|検討
        |やり[取と]り|ご一緒|質問|お尋ね|お願い|拝察|失念|勘違い|誤解|お聞き|お伺い|イメージ|想像|反省)(?:を?し|いたし|致し|でき|させていただき|させて頂き)?
    |(?:思い|気|気持ち|感じ)が(?:し|いたし)|(?:興味|関心|魅力|意欲|やりがい|イメージ|理解|不安|疑問)[がをも].{1,6}|申し上げ|申し|かしこまり|畏まり|承り|わかり|分かり|存じ|存じ上げ|ござい|御座い|思い|感じ|考え|驚き|迷い|悩み|惹かれ|ひかれ|覚え|湧き|わき|浮かび|元気が出|転身し|抱き|持ち|心得|受け止め
    |(?:感銘|印象|刺激)を受け|遅れ|助かり|伺い|うかがい|聞き|知り|伝わり|つかめ|掴め|気[づ付]き|見落とし|間違え|入り|学び|ほっとし|あけ|明け
    |(?:て|[んい]で)(?:おり|い|き|まいり|参り|しまい)|[^せ]て(?:いただき|頂き|もらい)|[^て](?:いただき|頂き)|賜り|ください|下さい|くれ|なさい
    |おっしゃい|いらっしゃい|[にく]なり|あり|つき|関し|対し|改め|あらため|はじめ|初め|おかれ|従い|続き|加え|[おご]\p{Han}{1,3}され|を.{0,8}[さら]れ",
    "$",
]);
/// Harmless verbs with an object or a result that makes a claim of them.
static CLAIM_AFTER_ALL: Pattern = Pattern::new(&[
    r"(?:撮影|計測|調査|確認|提出|購入|取材|投函|発送|調べ|撮っ|出し)し?て(?:き|まいり|参り)|(?:入金|振込み?|着金)(?:[がも](?:あり|ござい)|を(?:いただき|頂き))|(?:作業|制作|執筆)に入り",
    "$",
    OR,
    ACT,
    r"(?:済み?になり|(?:し|を済ませ)て(?:まいり|参り|しまい))$",
]);

/// The stems of verbs after which a finding needs no act: thinking, hearing and, judged elsewhere, seeing.
static THOUGHT: Pattern = Pattern::new(&[
    "(?:検討|判断|考慮|熟考|勘案|確認|拝見|拝読|チェック|お聞き|お伺い|想像)を?(?:いた|致|させていただ)?(?:しま)?$|(?:いただ|頂|くださ|伺|聞|思|読|感じ|考えま|悩みま)$",
]);
static THEIR_DOING: Pattern = Pattern::new(&[
    r"(?:ありがとう|有難う)ござい$|(?:ください|下さい|くれ|なさい|[さら]れ|ており)$",
]);

/// Verbs of seeing and receiving, for which the object decides.
static PERCEIVING: Pattern = Pattern::new(&[
    r"(?:確認|拝見|拝読|頂戴|一読|チェック|受領|拝受|閲覧|お受け取り)(?:[をはもが]?(?:し|いたし|致し|でき|出来|取れ|とれ|させていただき|させて頂き|させてもらい))?
    |読み|読ませて(?:いただき|頂き)|見|見させて(?:いただき|頂き)|目を通し|目を通させて(?:いただき|頂き)|受け取り|届き",
    "$",
]);
static PERCEIVED_STATE: Pattern = Pattern::new(&[
    "(?:確認|拝見|受領|拝受)(?:し|いたし|でき|が取れ)て(?:おり|い)ます|(?:届い|受け取っ|目を通し)て(?:おり|い)ます",
]);
/// Seeing that leads to a finding: 〜を見たところ, or 〜を拝見し、 before a verb in the past.
static PERCEIVED_FIRST: Pattern = Pattern::new(&[r"
    (?:(?:確認|拝見|拝読|チェック)(?:いた|致)?した|読んだ|見た|[てで]みた)ところ
    |(?:拝見し|拝読し|目を通し)て?、[^、]*ました"]);
/// Doing that leads to a finding: 〜を調べたところ, 〜にかけた結果.
static TRIED: Pattern =
    Pattern::new(&[r"(?:し|べ|け|っ|い|せ|げ)た(?:ところ|結果|限り)|んだ(?:ところ|結果|限り)"]);
/// An act of ours that a harmless verb only follows: 〜に連絡を取り、許可をいただきました.
static LED_UP: Pattern = Pattern::new(&[
    ACT,
    "を?(?:し|いたし|致し|終え|済ませ)て?、",
    OR,
    "(?:電話|連絡|問い?合わ?せ|アクセス|ログイン|照会|調査|交渉|取材|訪問|検証|テスト)を?(?:し|いたし|行い|取り|とり|入れ)て?、|(?:許可|許諾|承諾|了承)を(?:いただき|頂き)$",
]);
/// What the desk does see.
static SEEN: Pattern = Pattern::new(&[r"
    メッセージ|連絡|返信|返事|文面|本文|依頼|相談|質問|要望|希望|提案|案内|説明|指摘|指示|回答|問い?合わ?せ|お誘い|お声[がかけ掛]+|お話|スカウト|オファー
    |コメント|フィードバック|意見|条件|要件|概要|趣旨|募集|案件|日程|日時|候補|予定|カレンダー|スケジュール|空き|の件|の旨|について|意向|事情|状況|背景|経緯|目的|予算|納期|挨拶|言葉|時間"]);
const UNSEEN_THING: &str = r"入金|仮払|支払|振り?込|着金|報酬|添付|資料|ファイル|データ|書類|\p{Han}{2}書|マニュアル|レギュレーション|ガイドライン|原稿|記事|画像|写真|動画|音声|素材
    |サンプル|デザイン|図面|リンク|サイト|ページ|ブログ|チャンネル|プロフィール|シート|ドキュメント|フォルダ|ドライブ|リポジトリ|コード|ログ|動作|画面|環境|フォーム|メール|規約
    |\b(?:url|pdf|hp|lp|nda|figma|github|zip|excel)\b";
static UNSEEN: Pattern = Pattern::new(&[UNSEEN_THING]);
static UNSEEN_AMONG_OTHERS: Pattern = Pattern::new(&[
    UNSEEN_THING,
    "と[^のい]|や|および|及び|ならびに|並びに|の(?:ご?(?:説明|指示|案内|条件|要件|概要)|内容)|に(?:記載|ある)",
]);
static OTHER_OBJECT: Pattern = Pattern::new(&["[^容細点項報目]を"]);

/// Writing that the reply itself is.
static THIS_MESSAGE: Pattern = Pattern::new(&[
    r"(?:以下|下記|上記|下に|次の|末尾|候補|質問|確認事項|本メッセージ|こちらに).*",
    r"記載|記し|書き|まとめ|挙げ|あげ|整理|提示|提案|列挙|ピックアップ|選び|案内|お出し|並べ|用意|洗い出し|お示し|抜き出し|書き出し|箇条書き|リストアップ",
    r"\p{Hiragana}*[致頂]?\p{Hiragana}*$",
    OR,
    r"(?:たく|思い|存じ|考え|感じ|持ち|あり|して|ため|ので|取り急ぎ|まずは)、?ご?(?:連絡|返信|返事|応募|メッセージ|質問|お尋ね)を?(?:差し上げ|\p{Hiragana}*[致頂]?\p{Hiragana}*)$",
]);
/// The owner's career and habits, which come from their profile.
static CAREER: Pattern = Pattern::new(&[r"
    これまで(?:に|も|、|[^の])|今まで|過去に|前職|以前(?:は|に?も|、|に[^おごい])|かつて|昨年|去年|\d+年(?:間|以上|ほど|前|に)|長年|実績|経験|多数|数多く|\d+[件本社]以上
    |普段|日頃|日常的|いつも|通常|毎[日週月回]|主に|中心に|専門|フリーランス|独立|卒業|時代|在職|在籍|新卒|資格|学生|当時|勤務し|\d{4}年"]);
static THIS_JOB: Pattern = Pattern::new(&[
    r"今回|本件|先ほど|先程|ただいま|本日|ご(?:依頼|指摘|指定)の|同意|署名|締結|押下|送信|送付|お送り|添付|提出|申請|共有|記入|確保|入金|仮払|アップロード",
]);

/// A file that the reply says it carries, which it never does.
static ENCLOSURE: Pattern = Pattern::new(&[r"
    ご査収|(?:添付|同封)(?:いた|致)?します|添付させて(?:いただ|頂)きます|添付(?:にて|で)(?:お送り|送付|提出|納品)
    |(?:添付|別添|お送りした|送付した|提出した|納品した)[^、。]{0,12}(?:ご確認|ご覧|ご参照|お目通し)|添付の(?:とおり|通り)(?:です|、)"]);
static LATER: Pattern = Pattern::new(&[
    "後ほど|のちほど|後日|次第|たら|改めて|追って|際|場合|後に?、|時に|明日|来週|予定",
]);
static CLAUSE_END: Pattern = Pattern::new(&[
    "ました|ません|(?:ます|です)(?:が|ので)|ございます|とのこと|(?:いただ|頂|くださ)き、",
]);

/// Whether a sentence reports, in Japanese, an act of ours.
pub fn is_claim(sentence: &str) -> bool {
    let any = |form: &Pattern, claims: fn(&str, &str, &str) -> bool| {
        form.find_iter(sentence).any(|found| {
            let before = CLAUSE_END.after_last(&sentence[..found.start()]);
            let after = &sentence[found.end()..];
            let is_this_job = THIS_JOB.is_match(before) || THIS_JOB.is_match(found.as_str());
            let career = CAREER.is_match(before) && !is_this_job;
            !career && !UNASSERTED.is_match(after) && claims(before, found.as_str(), after)
        })
    };
    any(&COMPLETED, completed_form_claims)
        || any(&RESULT_STANDS, |_, _, _| true)
        || any(&PERCEIVED_STATE, |object, _, _| is_unseen(object))
        || any(&PERCEIVED_FIRST, |object, _, _| is_unseen(object))
        || any(&TRIED, tried_claims)
        || any(&PLAIN_PAST, plain_past_claims)
        || (ENCLOSURE.is_match(sentence) && !LATER.is_match(sentence))
}

fn completed_form_claims(before: &str, form: &str, after: &str) -> bool {
    if form.starts_with('済')
        && (before.ends_with(['お', '経', '決', '返'])
            || after.starts_with('ん')
            || ATTRIBUTE.is_match(after))
    {
        return false;
    }
    if form == "まして" && !after.starts_with('、')
        || form.starts_with('で') && !before.ends_with('ん')
    {
        return false;
    }
    if form == "ませんでした" {
        return LED_UP.is_match(before);
    }
    if let Some(verb) = PERCEIVING.find(before) {
        let object = &before[..verb.start()];
        return is_unseen(object) || object.ends_with("れたことを");
    }
    CLAIM_AFTER_ALL.is_match(before)
        || (form == "ました" && LED_UP.is_match(before) && !THEIR_DOING.is_match(before))
        || !(HARMLESS.is_match(before) || THIS_MESSAGE.is_match(before))
}

fn tried_claims(before: &str, _form: &str, _after: &str) -> bool {
    !THOUGHT.is_match(before)
}

/// The plain past mostly describes a noun, and in a sentence about the future it is not past at all.
fn plain_past_claims(before: &str, verb: &str, after: &str) -> bool {
    if verb.starts_with("確認") {
        return REPORTED.is_match(after) && is_unseen(before);
    }
    let theirs = verb.contains("され") && !before.ends_with(['が', 'は']);
    !theirs && (REPORTED.is_match(after) || JUST_NOW.is_match(before))
}

/// Japanese puts the head of a phrase last, so the last noun that is known decides.
fn is_unseen(object: &str) -> bool {
    match (UNSEEN.last_end(object), SEEN.last_end(object)) {
        (None, None) => OTHER_OBJECT.is_match(object),
        (unseen, seen) => unseen > seen || UNSEEN_AMONG_OTHERS.is_match(object),
    }
}
