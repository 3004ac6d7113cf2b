//! Faults to plant in articles. Credentials are drawn at run time, so that none stands here.

use fastrand::Rng;
use henshubu::desk::settings::guards::Guards;
use henshubu::guard::article::{self, Subject};
use henshubu::problem::Problem;
use henshubu::{document, yaml};

/// The findings in a lone Markdown text, on a desk that denies `denied.example`.
pub fn inspect(markdown: &str) -> Vec<Problem> {
    let guards: Guards = yaml::read("deny_hosts: denied.example").unwrap();
    let document =
        document::parse(markdown).unwrap_or_else(|problem| panic!("{problem}\n{markdown:.400}"));
    let subject = Subject {
        markdown,
        document: &document,
        title: document.front.title.as_deref().unwrap_or("A title"),
        description: document.front.description.as_deref(),
        tags: &document.front.tags,
        genre: None,
        manifest: "",
    };
    article::inspect(&subject, &guards)
}

/// A text that holds a credential.
pub struct Credential {
    pub text: String,
    /// The random part, which no message may repeat.
    pub secret: String,
    /// Part of what the scan calls it.
    pub kind: &'static str,
}

/// One credential of each sort.
pub fn credentials(seed: u64) -> Vec<Credential> {
    const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    const BASE32: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    const HEX: &str = "0123456789abcdef";
    let sorts = [
        (
            "-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----",
            BASE62,
            64,
            "private key",
        ),
        (
            r#"{"k": "-----BEGIN PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----\n"}"#,
            BASE62,
            64,
            "private key",
        ),
        ("-----BEGIN PGP PRIVATE KEY BLOCK-----\nComment: mine\n\n§", BASE62, 64, "private key"),
        ("Private-Lines: 1\n§\nPrivate-MAC: 0", BASE62, 48, "private key"),
        ("AKIA§", BASE32, 16, "AWS"),
        ("トークンはghp_§です。", BASE62, 36, "GitHub"),
        ("next=%2F%3Fkey%3Dgithub_pat_§", BASE62, 82, "GitHub"),
        ("glpat-§", BASE62, 20, "GitLab"),
        ("sk-ant-api03-§", BASE62, 95, "Anthropic"),
        ("client = OpenAI(api_key=\"sk-proj-§\")", BASE62, 120, "API key"),
        ("The key is sk-§.", HEX, 32, "API key"),
        ("hf_§", BASE62, 34, "Hugging Face"),
        ("https://maps.example/js?key=AIza§&v=3", BASE62, 35, "Google"),
        ("xoxb-2810-5573-§", BASE62, 24, "Slack token"),
        ("sk_live_§", BASE62, 24, "Stripe"),
        ("npm_§", BASE62, 36, "npm"),
        ("eyJhbGciOiJub25lIn0.eyJpZCI6MX0.§", BASE62, 43, "JSON Web Token"),
        ("https://hooks.slack.com/services/T0A1B2C3D/B4E5F6G7H/§", BASE62, 24, "Slack webhook"),
        ("https://discord.com/api/webhooks/918273645091827364/§", BASE62, 68, "Discord"),
        (
            "https://calendar.google.com/calendar/ical/me%40example.com/private-§/basic.ics",
            HEX,
            32,
            "calendar",
        ),
        ("Cookie: _note_session_v5=§; a=b", HEX, 32, "note session"),
        (r#"{"name": "_note_session_v5", "value": "§"}"#, HEX, 32, "note session"),
        ("substack.sid=s%3Aa1.§", BASE62, 70, "cookie"),
        ("postgres://desk:§@db.example:5432/desk", BASE62, 9, "password in a URL"),
        ("export HENSHUBU_LLM_KEY=§", BASE62, 32, "secret key"),
        ("aws_secret_access_key = §", BASE62, 40, "secret key"),
        ("curl -H 'Authorization: Bearer §'", HEX, 40, "secret key"),
        (r#"{"clientSecret":"§"}"#, BASE62, 24, "secret key"),
        ("**APIキー**：§", BASE62, 32, "secret key"),
        ("db_password: '§'", BASE62, 20, "a password"),
        ("パスワードは § です", BASE62, 24, "a password"),
        ("トークンは「§」です", BASE62, 32, "secret key"),
        ("The password is §", BASE62, 24, "a password"),
        ("| API_KEY | § |", BASE62, 32, "secret key"),
        ("curl -u me:§ https://api.example/", BASE62, 24, "a password"),
        ("mysql -u root -p§ shop", BASE62, 24, "a password"),
        ("deploy --api-token '§'", BASE62, 32, "secret key"),
    ];
    let mut rng = Rng::with_seed(seed);
    (sorts.into_iter())
        .map(|(template, alphabet, length, kind)| {
            let letters = (0..length).map(|_| alphabet.as_bytes()[rng.usize(..alphabet.len())]);
            let secret: String = letters.map(char::from).collect();
            Credential { text: template.replace('§', &secret), secret, kind }
        })
        .collect()
}

/// Paragraphs that are faults at the start of an article.
pub const PREAMBLES: &[&str] = &[
    "以下が記事です",
    "以下が記事です：",
    "承知しました。ご希望の内容でまとめます。",
    "はい、かしこまりました！",
    "以下が記事です。参考にしてください。",
    "以下が記事です：\n[川](https://river.example/)を歩いた。",
    "以下は、朝の散歩についてのブログ記事です。",
    "以下に、在宅勤務をテーマにした記事を作成しました。",
    "ご依頼いただいたテーマで記事を執筆しました。",
    "申し訳ありませんが、そのリクエストにはお応えできません。",
    "Sure! Here's a friendly take on sourdough.",
    "はい、朝の散歩についての記事を作成しました。",
    "以下に記事を示します。",
    "お待たせしました。修正版の記事です。",
    "Here's the revised article with your changes.",
    "Great topic! Here's a draft:",
    "Okay, the user wants a blog post about walking. Let me think.",
    "Certainly, here is the article.",
    "Here is the article:",
    "Here’s a 900-word blog post about tide pools:",
    "Below is the draft you asked for.",
    "I'm sorry, but I can't help with that.",
    "もちろんです！朝の散歩は良い習慣です。",
    "いいテーマですね！さっそく記事にしてみます。",
    "お任せください！読みやすく仕上げます。",
    "Got it. I'll keep it under 800 words.",
    "ご指摘を反映して書き直しました。",
    "Here is a blog post about morning walks.",
    "I've written an essay on ferns for you.",
];

/// Paragraphs that are faults at the end of an article.
pub const OFFERS: &[&str] = &[
    "修正が必要な点があればお知らせください。",
    "トーンの調整や加筆のご希望があれば、お気軽にお申し付けください！",
    "必要であれば、英語版も作成できます。",
    "SNS用の要約も作成しましょうか？",
    "他に何かお手伝いできることはありますか？",
    "（文字数：約3,000字）",
    "（約1,200文字）",
    "必要に応じて調整しますので、お知らせください。",
    "Want me to make it shorter?",
    "タイトル案も必要ですか？",
    "Do you want a more formal tone?",
    "続きを書きますか？",
    "Shall I add a conclusion?",
    "Let me know if you'd like any changes!",
    "Would you like me to add a section on pricing?",
    "If you’d like, I can also shorten it for a newsletter.",
];

/// Blocks that are faults anywhere, each with part of its finding.
pub const BLOCKS: &[(&str, &str)] = &[
    ("<think>\nThe user wants an article.\n</think>", "left by a model"),
    ("では書こう。</think>", "left by a model"),
    ("おしまい。<|im_end|>", "left by a model"),
    ("売上は伸びた【4:0†source】。", "left by a model"),
    ("<think>タグの話を書こう。</think>", "left by a model"),
    ("[ここに具体例]", "placeholder"),
    ("Meet {{ product.name }}.", "`{{ product.name }}` is an unfilled"),
    ("Dear [Name],", "`[Name]` is an unfilled"),
    ("売上はXX%増えた。", "`XX%` is an unfilled"),
    ("[公式](https://a.example/your-link)", "placeholder"),
    ("[詳しくはこちら](リンク先URL)", "placeholder"),
    ("#見出し\n本文。", "heading"),
    ("#1. はじめに\n本文。", "heading"),
    ("#iPhoneの設定\n本文。", "heading"),
    ("#Node.jsとは\n本文。", "heading"),
    ("-りんご\n-みかん", "list"),
    ("これは__重要__です。", "`__`"),
    ("まず `npm install を実行する。", "backtick"),
    (r"一行目。\n\n二行目。", "line break"),
    ("詳しくは（ここにリンクを挿入）を参照。", "placeholder"),
    ("[会社名]の新製品です。", "placeholder"),
    ("[画像挿入]", "placeholder"),
    ("[画像: 川の写真]", "placeholder"),
    ("【画像：朝の川】", "placeholder"),
    ("【ここに体験談】", "placeholder"),
    ("Welcome to {company_name}.", "placeholder"),
    ("| 名前 | 値 |\n| a | 1 |", "table"),
    ("![[a.png を参照。", "embedded picture"),
    ("本文。\n[//]: # (内緒)", "comment would be published"),
    ("[Chart goes here]", "placeholder"),
    ("Thanks, [Your Name]", "placeholder"),
    ("- [Insert statistic here]", "placeholder"),
    ("## {{ title }}", "placeholder"),
    ("TODO: 結論を書く", "placeholder"),
    ("Lorem ipsum dolor sit amet.", "placeholder"),
    ("[公式サイト](URL)を参照。", "placeholder"),
    ("これは**閉じ忘れた太字です。", "`**`"),
    ("This is ** not bold ** at all.", "`**`"),
    ("これは~~ 取り消し ~~です。", "`~~`"),
    ("##見出し", "heading"),
    ("[資料](https://docs.example/a を参照。", "brackets"),
    ("[資料]（https://docs.example/a）", "brackets"),
    ("See [the manual][nowhere] first.", "reference"),
    ("根拠はある[^987]。", "footnote"),
    ("| 名前 | 値 |\n|---|---|---|\n| a | 1 |", "table"),
    ("次のとおり。```sh", "code fence"),
    ("[安い](https://denied.example/sale)", "denied.example"),
    ("https://WWW.Denied.example./", "denied.example"),
    ("![図](//cdn.denied.example/a.png)", "denied.example"),
    ("詳細はhttps://denied.example/aを参照。", "denied.example"),
];
