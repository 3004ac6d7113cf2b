//! The blog under the real programs: Hugo, Astro and Cloudflare's own server.

use std::assert_matches;
use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use henshubu::services::browser::{Browser, Options};
use henshubu::stop::Stop;
use henshubu::{document, picture, readable};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::blog::rig::{Article, Rig, plain_picture};
use crate::support::{corpus, tools};

/// What has broken, or been silently changed by, some generator.
const AWKWARD: &str = r#"これは**「重要」**です。{{< unknown >}} と {{% other %}} と {{ x }} と {% raw %} は文字です。

```go-html-template
{{< figure src="a.png" >}}
{{</* escaped */>}}
```

`{{< inline >}}` も $5と$10 も <Component /> も、そのまま読めます。
"#;

/// The real articles, each with a stand-in for every picture, and an awkward one from the future.
fn articles(rig: &Rig) -> Vec<Article> {
    let texts = corpus::articles().into_iter().map(|article| article.text());
    let mut articles = Vec::new();
    for (number, text) in [AWKWARD.to_owned()].into_iter().chain(texts).enumerate() {
        let mut article = rig.article(&format!("2026-01-02-post-{number}"));
        let document = document::parse(&text).unwrap();
        for (shade, picture) in (0..=255).cycle().zip(document.pictures()) {
            article.add_picture(&picture.src, plain_picture(shade));
        }
        article.revision.title = document.front.title.unwrap_or(article.revision.title);
        article.revision.tags = document.front.tags;
        article.revision.markdown = text;
        articles.push(article);
    }
    articles[0].revision.title = r#"引用符 " と: {{< x >}} # C:\new"#.into();
    articles[0].revision.date = "2999-01-01T09:00+09:00".parse().unwrap();
    articles
}

/// Publishes every article, has `build` make the site in the given folder, and reads each page.
fn survives(rig: &Rig, build: impl Fn(&Path, &Path) -> Command) -> String {
    let articles = articles(rig);
    let addresses: Vec<_> = rig.publish_all(&articles).into_iter().map(Result::unwrap).collect();
    assert_matches!(rig.served(&articles[0], false), Err(Stop::Later(_)));
    let (source, site) = (rig.clone_to("source"), rig.path("host/site"));
    let output = build(&source, &site).current_dir(&source).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );

    let mut faults = Vec::new();
    for article in &articles {
        let (expected, _) = rig.publisher().expect(article.post(), &rig.cx()).unwrap();
        let defects = readable::over_http(&expected, &rig.cx()).unwrap().defects;
        faults.extend(defects.iter().map(|defect| format!("{}: {defect}", article.revision.slug)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let mut articles = articles;
    rig.served(&articles[0], false).unwrap();
    articles[0].revise(&format!("{AWKWARD}\nまだ配信されていない段落です。"));
    assert_matches!(rig.served(&articles[0], false), Err(Stop::Later(_)));
    let page = fs::read_to_string(site.join(&addresses[0][1..]).join("index.html")).unwrap();
    let text: String = scraper::Html::parse_document(&page).root_element().text().collect();
    for literal in [
        "{{< unknown >}}",
        r#"{{< figure src="a.png" >}}"#,
        "{{</* escaped */>}}",
        "{{< inline >}}",
    ] {
        assert!(text.contains(literal), "{literal} in {text}");
    }
    assert!(page.contains("重要") && page.contains("<strong>") && !text.contains("**"), "{page}");
    addresses[0].clone()
}

#[test]
#[ignore = "conformance"]
fn hugo_builds_every_real_article() {
    let hugo = tools::install("hugo").join("bin/hugo");
    let rig = Rig::remote("layout: hugo");
    rig.owner_pushes(&[
        ("hugo.toml", "disableKinds = ['home', 'section', 'taxonomy', 'term']"),
        (
            "layouts/single.html",
            "<title>{{ .Title }}</title><article><h1>{{ .Title }}</h1>{{ .Content }}</article>",
        ),
    ]);
    let address = survives(&rig, |_, site| {
        let mut command = Command::new(&hugo);
        command.arg("--destination").arg(site);
        command
    });
    assert_eq!(address, "/posts/2026-01-02-post-0/");
}

#[test]
#[ignore = "conformance"]
fn astro_builds_every_real_article() {
    const COLLECTION: &str = "import { defineCollection, z } from 'astro:content';
import { glob } from 'astro/loaders';
export const collections = { blog: defineCollection({
  loader: glob({ base: './src/content/blog', pattern: '**/*.md' }),
  schema: ({ image }) => z.object({
    title: z.string(), description: z.string(), pubDate: z.date(), heroImage: image() }),
}) };";
    const ROUTE: &str = "---
import { getCollection, render } from 'astro:content';
export const getStaticPaths = async () =>
  (await getCollection('blog')).map((post) => ({ params: { id: post.id }, props: post }));
const { Content } = await render(Astro.props);
---
<meta charset='utf-8' /><div class='prose'><h1>{Astro.props.data.title}</h1><Content /></div>";
    let modules = tools::install("astro").join("node_modules");
    let rig = Rig::remote("layout: astro, selector: .prose");
    rig.owner_pushes(&[
        ("package.json", r#"{"type": "module"}"#),
        ("astro.config.mjs", "export default { cacheDir: './cache' };"),
        ("src/content.config.ts", COLLECTION),
        ("src/pages/blog/[id].astro", ROUTE),
    ]);
    survives(&rig, |source, site| {
        std::os::unix::fs::symlink(&modules, source.join("node_modules")).unwrap();
        let mut command = Command::new(modules.join(".bin/astro"));
        command.env("ASTRO_TELEMETRY_DISABLED", "1").args(["build", "--outDir"]).arg(site);
        command
    });
}

/// `wrangler pages dev` on loopback, with everything that would leave this machine turned off.
struct Pages(Child);

impl Pages {
    fn serve(site: &Path, port: u16, scratch: &Path) -> Self {
        let wrangler = tools::install("wrangler").join("node_modules/.bin/wrangler");
        let mut command = Command::new(wrangler);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", scratch);
        for off in [
            "WRANGLER_SEND_METRICS",
            "WRANGLER_SEND_ERROR_REPORTS",
            "CLOUDFLARE_CF_FETCH_ENABLED",
            "X_LOCAL_EXPLORER",
        ] {
            command.env(off, "false");
        }
        command.envs([("WRANGLER_HIDE_BANNER", "true"), ("CI", "1")]).current_dir(scratch);
        command.args(["pages", "dev"]).arg(site).args([
            "--ip",
            "127.0.0.1",
            "--compatibility-date",
            "2026-04-01",
        ]);
        command.arg(format!("--port={port}")).arg(format!("--inspector-port={}", free_port()));
        let pages = Self(command.process_group(0).stdout(Stdio::null()).spawn().unwrap());
        let is_up = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        assert!(is_up, "wrangler did not start");
        pages
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        kill_process_group(Pid::from_child(&self.0), Signal::KILL).unwrap();
        self.0.wait().unwrap();
    }
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
#[ignore = "conformance"]
fn the_built_in_blog_is_readable_under_cloudflares_server() {
    let (mut rig, port) = (Rig::remote("layout: site"), free_port());
    rig.configure(&format!(
        "blog: {{repo: ../remote.git, url: 'http://127.0.0.1:{port}', layout: site}}"
    ));
    let mut articles: Vec<_> = articles(&rig).into_iter().step_by(11).collect();
    for (article, real) in
        articles.iter_mut().skip(1).zip(corpus::articles().iter().skip(10).step_by(11))
    {
        for (src, path) in &real.pictures {
            let bytes = fs::read(corpus::data("corpus").join(path)).unwrap();
            article.add_picture(src, picture::for_web(&bytes).unwrap());
        }
    }
    assert!(rig.publish_all(&articles).iter().all(Result::is_ok));
    let withdrawn = articles.pop().unwrap();
    rig.withdraw(&withdrawn).unwrap();
    let _pages = Pages::serve(&rig.clone_to("deployed"), port, rig.folder.path());

    rig.served(&withdrawn, true).unwrap();
    let expect = |article: &Article| {
        rig.served(article, false).unwrap();
        rig.publisher().expect(article.post(), &rig.cx()).unwrap().0
    };
    let pages: Vec<_> = articles.iter().map(expect).collect();
    let browser = Browser::launch(&Options::default(), &rig.cx()).unwrap();
    for (page, report) in pages.iter().zip(readable::check(&browser, &pages, &rig.cx())) {
        assert_eq!(report.unwrap().defects, [], "{}", page.url);
    }
}
