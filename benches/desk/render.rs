//! `henshubu render` beside python-substack's conversion, each as a whole process.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::measure::{judge, median, report, time};
use crate::support::tools;

const PEER: &str = "
import json, sys
from substack.post import Post
post = Post('title', '', 1)
post.from_markdown(open(sys.argv[1], encoding='utf-8').read())
json.dump(post.draft_body, sys.stdout, ensure_ascii=False)
";

/// One chapter of a technical article, in syntax that both programs know. `N` is its number.
const CHAPTER: &str = "## 第N章 締め切りを機械に守らせる

原稿はフォルダに置くだけでよい。編集部は **届いた順** に読み、*急ぎ* の印があっても順番は変えない。
詳しい手順は[運用の手引き](https://example.com/guide/N)にまとめてあり、`status` でいつでも確かめられる[^N]。

夜のあいだに三十本の記事が届いても、朝には公開の済んだものと、人の判断を待つものとに分かれている。
途中で電源が落ちたときは、控えを読み直して続きから始めるので、同じ記事が二度出ることはない。

- 受け取った原稿は書き換えない
- 公開の前に、**相手の側** にも尋ねる
  - 返事がなければ待つ
- 迷ったら止めて知らせる

> 読めないページは、公開したことにならない。

![第N章の図](https://example.com/figures/N.png)

```python
def publish(article, receipts):
    if article.id not in receipts:  # never twice
        receipts[article.id] = send(article, retries=N)
```

[^N]: 表示は一秒ごとに新しくなる。

";

/// Text that makes careless parsers take quadratic time, each repeated to fill a file.
const PATHOLOGICAL: [&str; 17] = [
    "<p><b a=1></p>",
    "\\(a ",
    "==a ",
    "*a _b ",
    "あ**「",
    "[a](",
    "[[a",
    "^[a",
    "$a ",
    "$$\n",
    "`a``",
    "<a ",
    "<b>a</b>",
    "{{ ",
    "https://a.b/あ",
    "# a\n",
    "|a|b|\n|-|-|\n",
];

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("article.md");
    let python = tools::install("python-substack").join("bin/python");

    for (size, bytes, runs) in [("10 KB", 10_000, 15), ("1 MB", 1_000_000, 5)] {
        fs::write(&file, article(bytes)).unwrap();
        let peer = whole_process(runs.min(5), Command::new(&python).args(["-c", PEER]).arg(&file));
        report(&format!("{size}: python-substack"), format_args!("{peer:.1?}"));
        for target in ["substack", "note", "blog"] {
            let ours = render(runs, &file, target);
            let times = peer.div_duration_f64(ours);
            let result = format_args!("{ours:.1?}, {times:.0} times faster");
            judge(&format!("{size}: render --to {target}"), result, "20 times", times >= 20.0);
        }
    }

    for (size, bytes) in [("10 KB", 10_000), ("1 MB", 1_000_000)] {
        fs::write(&file, article(bytes).replace("```python", "```ruby")).unwrap();
        let took = render(5, &file, "blog");
        report(&format!("{size}: render --to blog, by a grammar"), format_args!("{took:.1?}"));
    }

    let growth = |text: &dyn Fn(usize) -> String, target| {
        let [small, large] = [250_000, 1_000_000].map(|bytes| {
            fs::write(&file, text(bytes)).unwrap();
            render(3, &file, target)
        });
        (large.div_duration_f64(small), large)
    };
    let linear = |what: &str, (ratio, _): (f64, Duration)| {
        judge(what, format_args!("{ratio:.1} times"), "linear, under 6", ratio < 6.0);
    };
    linear("time for 4 times the article", growth(&article, "substack"));
    let all = PATHOLOGICAL.iter().flat_map(|piece| {
        ["note", "blog"].map(|target| growth(&|bytes| piece.repeat(bytes / piece.len()), target))
    });
    let (ratio, slowest) =
        all.fold((0.0, Duration::ZERO), |worst, it| (it.0.max(worst.0), it.1.max(worst.1)));
    linear("time for 4 times the pathological input, at worst", (ratio, slowest));
    report("1 MB of pathological input, at worst", format_args!("{slowest:.1?}"));
}

fn article(bytes: usize) -> String {
    (1..=bytes.div_ceil(CHAPTER.len()))
        .map(|number| CHAPTER.replace('N', &number.to_string()))
        .collect()
}

fn render(runs: usize, file: &Path, target: &str) -> Duration {
    let mut command = Command::new(env!("CARGO_BIN_EXE_henshubu"));
    whole_process(runs, command.arg("render").arg(file).args(["--to", target]))
}

fn whole_process(runs: usize, command: &mut Command) -> Duration {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    median(runs, || time(|| assert!(command.status().unwrap().success(), "{command:?}")))
}
