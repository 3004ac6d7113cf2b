//! `site build` beside Hugo, and the cost of one more post on a small blog and a large one.

#[path = "../../tests/suite/blog/rig.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod rig;

use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use self::rig::{Article, Rig};
use crate::measure::{judge, median, report, time};
use crate::support::tools;

const POSTS: usize = 10_000;
const CHARACTERS: usize = 6_000;

/// The same pages as the built-in blog's: posts with contents, paged lists, tags, feed and sitemap.
const HUGO_SITE: [(&str, &str); 5] = [
    (
        "hugo.toml",
        "baseURL = 'https://example.com/'\nhasCJKLanguage = true\ndisableKinds = ['section']\n\
         [taxonomies]\ntag = 'tags'\n[outputs]\nterm = ['html']\ntaxonomy = ['html']\n\
         [pagination]\ndisableAliases = true\n[services.rss]\nlimit = 20\n\
         [markup.highlight]\nnoClasses = false\n",
    ),
    (
        "layouts/single.html",
        "<!doctype html><title>{{ .Title }}</title><link rel=canonical href='{{ .Permalink }}'>\
         <meta name=description content='{{ .Summary | plainify | truncate 120 }}'>\
         <article><time>{{ .Date.Format \"2006年1月2日\" }}</time>{{ .ReadingTime }}\
         <h1>{{ .Title }}</h1>{{ .TableOfContents }}{{ .Content }}\
         {{ range .GetTerms \"tags\" }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ end }}</article>",
    ),
    (
        "layouts/home.html",
        "{{ range (.Paginate site.RegularPages 18).Pages }}<a href='{{ .RelPermalink }}'>\
         {{ .Date }}<h2>{{ .Title }}</h2>{{ .Summary | plainify | truncate 120 }}</a>{{ end }}",
    ),
    (
        "layouts/term.html",
        "{{ range (.Paginate .Pages 50).Pages }}<a href='{{ .RelPermalink }}'>{{ .Date }}{{ .Title }}</a>{{ end }}",
    ),
    (
        "layouts/taxonomy.html",
        "{{ range .Pages }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ end }}",
    ),
];

pub fn run() {
    beside_hugo();
    one_more_post("a remote", || {
        Rig::remote("layout: site, max_files: 100000, builds_per_month: 5000")
    });
    one_more_post("the local blog", Rig::local);
}

fn beside_hugo() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    let write = |path: String, text: &str| {
        fs::create_dir_all(at(&path).parent().unwrap()).unwrap();
        fs::write(at(&path), text).unwrap();
    };
    for number in 0..POSTS {
        let Sample { title, date, tags, body } = Sample::new(number);
        let keys = format!("title: {title}\ndate: {date}\ntags: [{}]\n", tags.join(", "));
        write(format!("articles/post-{number}/manifest.yaml"), &keys);
        write(format!("articles/post-{number}/article.md"), &body);
        write(format!("hugo/content/posts/post-{number}.md"), &format!("---\n{keys}---\n{body}"));
    }
    HUGO_SITE.iter().for_each(|(path, text)| write(format!("hugo/{path}"), text));

    let hugo = tools::install("hugo").join("bin/hugo");
    let build = |program: &OsStr, arguments: &[&str], out: &str| {
        let cost =
            Cost::of(folder.path(), program, &[arguments, &[at(out).to_str().unwrap()]].concat());
        assert_eq!(fs::read_dir(at(out).join("posts")).unwrap().count(), POSTS);
        cost
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for run in 0..3 {
        let henshubu = env!("CARGO_BIN_EXE_henshubu").as_ref();
        ours.push(build(
            henshubu,
            &["site", "build", "--from", "articles", "--out"],
            &format!("ours-{run}"),
        ));
        theirs.push(build(
            hugo.as_ref(),
            &["--source", "hugo", "--destination"],
            &format!("theirs-{run}"),
        ));
    }
    let [ours, theirs] = [ours, theirs].map(|mut costs| {
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        costs[1]
    });
    report(&format!("site build, {POSTS} posts of {CHARACTERS} characters"), ours);
    report("Hugo, the same text", theirs);
    let (faster, leaner) = (theirs.seconds / ours.seconds, theirs.megabytes / ours.megabytes);
    judge("Hugo's time over ours", format_args!("{faster:.1}x"), "3x", faster >= 3.0);
    judge("Hugo's peak memory over ours", format_args!("{leaner:.1}x"), "10x", leaner >= 10.0);
}

/// The blog's part alone: fetch, render, commit and push, with the server's work if there is one.
fn one_more_post(blog: &str, rig: impl Fn() -> Rig) {
    let rig = rig();
    let mut made = 0..;
    let mut article = || -> Article {
        let number = made.next().unwrap();
        let (mut article, sample) = (rig.article(&format!("post-{number}")), Sample::new(number));
        let revision = &mut article.revision;
        (revision.title, revision.tags, revision.markdown) =
            (sample.title, sample.tags, sample.body);
        revision.date = sample.date.parse().unwrap();
        article
    };
    for (size, batches) in [(100, 1), (POSTS, POSTS / 100 - 1)] {
        for _ in 0..batches {
            let batch: Vec<_> = (0..100).map(|_| article()).collect();
            assert!(rig.publish_all(&batch).iter().all(Result::is_ok));
        }
        let took: Duration = median(9, || {
            let article = article();
            time(|| drop(rig.publish(&article).unwrap()))
        });
        let files = rig.git(&["diff", "--name-only", "main~", "main"]).lines().count();
        report(
            &format!("one more post to {blog} at {size}"),
            format_args!("{took:.0?}, {files} of {} files", rig.files().len()),
        );
    }
}

/// What a process took.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

impl Cost {
    fn of(folder: &Path, program: &OsStr, arguments: &[&str]) -> Self {
        // The standard library cannot ask for a child's peak memory.
        const METER: &str = "import resource, subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
unit = 1 if sys.platform == 'darwin' else 1024
print([time.monotonic() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6])";
        let mut python = Command::new("python3");
        let output = python
            .current_dir(folder)
            .args(["-c", METER])
            .arg(program)
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let [seconds, cpu_seconds, megabytes] = serde_json::from_slice(&output.stdout).unwrap();
        Self { seconds, cpu_seconds, megabytes }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.1} s ({:.1} s of CPU), {:.0} MB",
            self.seconds, self.cpu_seconds, self.megabytes
        )
    }
}

/// A made-up post, the same for the same number: headings, styled prose, lists, a table, and in
/// every fourth some code.
struct Sample {
    title: String,
    date: String,
    tags: Vec<String>,
    body: String,
}

impl Sample {
    fn new(number: usize) -> Self {
        const NOUNS: [&str; 12] = [
            "編集部",
            "原稿",
            "締め切り",
            "挿絵",
            "読者",
            "自動化",
            "校正",
            "見出し",
            "サーバー",
            "下書き",
            "公開の手順",
            "エージェント",
        ];
        const ENDINGS: [&str; 4] = [
            "を見直すきっかけになりました。",
            "について考えてみます。",
            "とは別に扱うべきでしょう。",
            "を毎朝確かめています。",
        ];
        let mut random = fastrand::Rng::with_seed(number as u64);
        let noun = |random: &mut fastrand::Rng| NOUNS[random.usize(..NOUNS.len())];
        let title = format!("{}と{}の話 その{number}", noun(&mut random), noun(&mut random));
        let mut body = String::new();
        for paragraph in 0.. {
            let [a, b] = [(); 2].map(|()| noun(&mut random));
            match paragraph % 16 {
                0 | 6 | 11 => writeln!(body, "## {a}から{b}へ {paragraph}"),
                3 => writeln!(body, "- {a}を決める\n- {b}を直す\n- 結果を記録する"),
                9 => writeln!(body, "| 項目 | 件数 |\n|---|--:|\n| {a} | 12 |\n| {b} | 340 |"),
                13 if paragraph == 13 && number.is_multiple_of(4) => writeln!(
                    body,
                    "```python\ndef count(posts):\n    # {a}を数える\n    return sum(1 for p in posts if p.tag == \"{b}\") + {number}\n```"
                ),
                _ => {
                    for _ in 0..8 {
                        let [a, b] = [(); 2].map(|()| noun(&mut random));
                        write!(body, "今回の{a}は、これまでの{b}{}", ENDINGS[random.usize(..4)]).unwrap();
                    }
                    writeln!(body, "とくに**{a}**は[{b}の記録](https://example.com/{paragraph})と`run`で分かります。")
                }
            }
            .unwrap();
            body.push('\n');
            if body.chars().count() >= CHARACTERS {
                break;
            }
        }
        let date = jiff::Timestamp::from_second(1_750_000_000 + 1200 * number as i64).unwrap();
        let tags = [5, 40, 150].map(|kinds| format!("話題{kinds}-{}", random.usize(..kinds)));
        Self { title, date: date.to_string(), tags: tags.into(), body }
    }
}
