//! Eleven writers share one GPU: 33 articles of four pictures each, published to three targets and
//! read there by Chrome. The GPU is the stand-in, at one second a picture.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::IntoResponse;
use git2::{Oid, Repository};
use parking_lot::Mutex;

use crate::measure;
use crate::standins::comfyui::Comfyui;
use crate::standins::note::{self, NoteStandin};
use crate::standins::server::Server;
use crate::standins::substack::{self, SubstackStandin};
use crate::support::{Daemon, TestDesk, samples};

const WRITERS: usize = 11;
const ARTICLES: usize = 3 * WRITERS;
const PICTURE: Duration = Duration::from_secs(1);
const DEPLOY: Duration = Duration::from_secs(4);

pub fn run() {
    let office = Office::open();
    let together = measure::time(|| {
        let desk = &office.desk;
        thread::scope(|scope| {
            for writer in 0..WRITERS {
                scope.spawn(move || {
                    (writer..ARTICLES).step_by(WRITERS).for_each(|nth| write(desk, nth))
                });
            }
        });
        (0..ARTICLES).for_each(|nth| office.await_done(nth));
    });
    office.report_gpu();
    measure::report("33 articles dropped at once", format_args!("{together:.1?}"));
    drop(office);

    let office = Office::open();
    let in_turn = measure::time(|| {
        for nth in 0..ARTICLES {
            write(&office.desk, nth);
            office.await_done(nth);
        }
    });
    measure::report("the same, each dropped when the last is done", format_args!("{in_turn:.1?}"));
    let ratio = in_turn.div_duration_f64(together);
    measure::judge("the batch ends sooner by", format_args!("{ratio:.1}x"), "2x", ratio >= 2.0);
}

fn write(desk: &TestDesk, nth: usize) {
    let genre = ["photo", "draft", "editorial", "anime"][nth % 4];
    let pictures =
        [1, 2, 3].map(|chapter| format!("{{chapter: {chapter}, prompt: scene {chapter}}}"));
    let manifest = format!(
        "title: 第{nth}報\nauthor: writer-{}\ngenre: {genre}\ncover: {{prompt: a cover}}\nillustrations: [{}]\n",
        nth % WRITERS,
        pictures.join(", "),
    );
    desk.drop_article(&format!("article-{nth}"), &manifest, &samples::prose(nth as u64, 3000));
}

/// A running desk and all that it talks to.
struct Office {
    _daemon: Daemon,
    desk: TestDesk,
    comfyui: Comfyui,
    note: NoteStandin,
    substack: SubstackStandin,
    _host: Server,
}

impl Office {
    fn open() -> Self {
        let (comfyui, note, substack) =
            (Comfyui::start(PICTURE), NoteStandin::start(), SubstackStandin::start());
        let desk = (TestDesk::new().with_browser())
            .with_env("HENSHUBU_NOTE_SESSION", note::SESSION)
            .with_env("HENSHUBU_SUBSTACK_SID", substack::SID);
        let host = host(desk.outside("blog.git"));
        // The empty `retry` brings back the default waits.
        let blog = format!(
            "retry: {{}}\nblog: {{repo: ../blog.git, url: '{}', layout: site}}\n",
            host.url()
        );
        desk.configure(
            &[blog, comfyui.settings(), note.settings(), substack.settings(false)].concat(),
        );
        let daemon = desk.watch();
        daemon.url();
        Self { _daemon: daemon, desk, comfyui, note, substack, _host: host }
    }

    fn await_done(&self, nth: usize) {
        let path = self.desk.path(&format!("packages/article-{nth}/manifest.yaml"));
        let start = Instant::now();
        loop {
            let manifest = std::fs::read_to_string(&path).unwrap_or_default();
            match manifest.lines().find_map(|line| line.strip_prefix("state: ")) {
                Some("done") => return,
                Some("failed" | "needs_review") => panic!("{manifest}"),
                _ => assert!(start.elapsed() < Duration::from_mins(30), "{manifest}"),
            }
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Everything was dropped at the start, so work waited from the first job to the last.
    fn report_gpu(&self) {
        let gpu = self.comfyui.gpu();
        let posts = (self.note.site().published().len(), self.substack.site().published().len());
        assert_eq!((gpu.jobs.len(), posts), (4 * ARTICLES, (ARTICLES, ARTICLES)));

        let depth = gpu.deepest_queue;
        measure::judge("most jobs on the server at once", depth, "1", depth == 1);
        let span = gpu.jobs.last().unwrap().ended.unwrap() - gpu.jobs[0].arrived;
        let busy = 100.0 * (PICTURE * gpu.jobs.len() as u32).div_duration_f64(span);
        measure::judge(
            "GPU busy while work waited",
            format_args!("{busy:.1}%"),
            "95%",
            busy >= 95.0,
        );
        let mut gaps = [Vec::new(), Vec::new()];
        for (nth, [last, next]) in gpu.jobs.array_windows().enumerate() {
            gaps[usize::from(nth % 4 == 3)].push(next.arrived - last.ended.unwrap());
        }
        for (place, gaps) in ["within an article", "between articles"].into_iter().zip(gaps) {
            let mean = gaps.iter().sum::<Duration>() / gaps.len() as u32;
            measure::report(&format!("mean gap {place}"), format_args!("{mean:.0?}"));
        }
        let loads = gpu.jobs.chunk_by(|a, b| a.input("ckpt_name") == b.input("ckpt_name")).count();
        measure::report("checkpoint loads, for four genres dropped in rotation", loads);
    }
}

/// A static host that serves each push to a new repository [`DEPLOY`] after it arrives.
fn host(repository: PathBuf) -> Server {
    Repository::init_bare(&repository).unwrap();
    let pushes = Arc::new(Mutex::new(Vec::<(Instant, Oid)>::new()));
    let (watched, seen) = (repository.clone(), Arc::downgrade(&pushes));
    thread::spawn(move || {
        let repository = Repository::open_bare(watched).unwrap();
        while let Some(pushes) = seen.upgrade() {
            let last = pushes.lock().last().map(|(_, commit)| *commit);
            let head =
                repository.refname_to_id("refs/heads/main").ok().filter(|head| Some(*head) != last);
            pushes.lock().extend(head.map(|head| (Instant::now(), head)));
            thread::sleep(Duration::from_millis(20));
        }
    });
    Server::start(Router::new().fallback(async move |uri: Uri| {
        let live = pushes.lock().iter().rfind(|(at, _)| at.elapsed() >= DEPLOY).copied();
        let index = if uri.path().ends_with('/') { "index.html" } else { "" };
        let path = format!("{}{index}", &uri.path()[1..]);
        let mime = mime_guess::from_path(&path).first_or_octet_stream().to_string();
        match live.and_then(|(_, commit)| file_at(&repository, commit, &path)) {
            Some(bytes) => ([(header::CONTENT_TYPE, mime)], bytes).into_response(),
            None => StatusCode::NOT_FOUND.into_response(),
        }
    }))
}

fn file_at(repository: &Path, commit: Oid, path: &str) -> Option<Vec<u8>> {
    let repository = Repository::open_bare(repository).ok()?;
    let object = repository.revparse_single(&format!("{commit}:{path}")).ok()?;
    Some(object.as_blob()?.content().to_vec())
}
