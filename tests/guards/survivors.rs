//! Nothing outlives a run, however the run or the judge ends.

use crate::probe::{DONE, FORKING, Lab};
use rustix::process::{Pid, Signal, kill_process_group};
use std::collections::BTreeSet;
use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

/// Shorter than the life of the probe's children, so that they cannot pass by expiring.
const PATIENCE: Duration = Duration::from_secs(60);
const BUILD_PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, PartialEq)]
struct Process {
    pid: u32,
    name: String,
    started: String,
}

/// Each living process, with its parent.
fn processes() -> Vec<(Process, u32)> {
    let read = |entry: fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let fields: Vec<_> = rest.split(' ').collect();
        let process = Process { pid, name: name.into(), started: fields[19].into() };
        (!["Z", "X"].contains(&fields[0])).then_some((process, fields[1].parse().ok()?))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

fn descendants(top: u32) -> Vec<Process> {
    let (all, mut pending, mut found) = (processes(), vec![top], Vec::new());
    while let Some(pid) = pending.pop() {
        for (child, _) in all.iter().filter(|(_, parent)| *parent == pid) {
            pending.push(child.pid);
            found.push(child.clone());
        }
    }
    found
}

/// The folders of the cgroups that juiz made and put this process in.
fn cgroups_of(process: &Process) -> Vec<PathBuf> {
    let groups = fs::read_to_string(format!("/proc/{}/cgroup", process.pid)).unwrap_or_default();
    let mounts = fs::read_to_string("/proc/self/mountinfo").unwrap();
    let mut folders = Vec::new();
    for group in groups.lines().filter_map(|line| line.splitn(3, ':').nth(2)) {
        if !group.rsplit('/').next().unwrap().starts_with("juiz-") {
            continue;
        }
        let before = folders.len();
        for mount in mounts.lines().filter(|line| line.contains(" - cgroup")) {
            let fields: Vec<_> = mount.split(' ').collect();
            let beneath = Path::new(group).strip_prefix(fields[3]).ok();
            let folder = beneath.map(|beneath| Path::new(fields[4]).join(beneath));
            folders.extend(folder.filter(|folder| folder.exists()));
        }
        assert!(folders.len() > before, "cannot find the cgroup {group}");
    }
    folders
}

fn wait_until(patience: Duration, mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > patience {
            return false;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    true
}

/// A judge in the middle of a run whose children do their best to stay.
struct Scene {
    lab: Lab,
    judge: Child,
    processes: Vec<Process>,
    cgroups: BTreeSet<PathBuf>,
    scratch: PathBuf,
}

/// An answer that is not a plain file makes the judge keep a copy in its scratch folder.
const OWN_TEST: &[&str] = &["--input", "input", "--answer", "/dev/null"];

impl Scene {
    fn start() -> Self {
        let lab = Lab::new(FORKING);
        let temp = lab.path("temp");
        fs::create_dir(&temp).unwrap();
        let lab = lab.starting(move |judge| _ = judge.env("TMPDIR", &temp));
        lab.plan(&[(&[DONE], DONE)]);
        lab.bench.write("input", "children\n3\nlingering\n100\n");
        let judge = lab.command(OWN_TEST).process_group(0).stdout(Stdio::null()).spawn().unwrap();
        let (processes, cgroups, scratch) = Default::default();
        let mut scene = Self { lab, judge, processes, cgroups, scratch };
        let has_started = wait_until(BUILD_PATIENCE, || {
            assert_eq!(scene.judge.try_wait().unwrap(), None);
            scene.processes = descendants(scene.judge.id());
            scene.processes.iter().filter(|process| process.name == "lingering").count() == 4
        });
        assert!(has_started, "{:#?}", scene.processes);
        scene.cgroups = scene.processes.iter().flat_map(cgroups_of).collect();
        let descriptors = fs::read_dir(format!("/proc/{}/fd", scene.judge.id())).unwrap();
        scene.scratch = descriptors
            .filter_map(|entry| fs::read_link(entry.ok()?.path()).ok())
            .find(|path| path.parent().is_some_and(|parent| parent.ends_with("cache/scratch")))
            .expect("the judge holds its scratch folder open");
        scene
    }

    /// Signals the judge's whole group, as a terminal does.
    fn interrupt(&mut self, signal: Signal) {
        kill_process_group(Pid::from_child(&self.judge), signal).unwrap();
        assert_eq!(self.judge.wait().unwrap().signal(), Some(signal.as_raw()));
    }

    fn remains(&self) -> Vec<String> {
        let living = processes().into_iter().map(|(process, _)| process);
        let living = living.filter(|process| self.processes.contains(process));
        let files = fs::read_dir(self.lab.path("temp")).unwrap().map(|entry| entry.unwrap().path());
        let folders = self.cgroups.iter().filter(|folder| folder.exists()).cloned().chain(files);
        let folders = folders.map(|folder| folder.display().to_string());
        living.map(|process| format!("{process:?}")).chain(folders).collect()
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        let _ = self.judge.kill();
        let _ = self.judge.wait();
    }
}

#[test]
fn nothing_is_left_by_the_time_an_interrupted_judge_ends() {
    for signal in [Signal::INT, Signal::TERM] {
        let mut scene = Scene::start();
        assert!(scene.remains().len() >= 4);
        scene.interrupt(signal);
        assert_eq!(scene.remains(), [""; 0]);
        assert!(!scene.scratch.exists());
    }
}

#[test]
fn nothing_is_left_soon_after_the_judge_is_killed() {
    let mut scene = Scene::start();
    assert!(scene.remains().len() >= 4);
    scene.interrupt(Signal::KILL);
    assert!(wait_until(PATIENCE, || scene.remains().is_empty()), "{:#?}", scene.remains());

    // Its scratch folder, in the cache, is removed by the next judge that needs one.
    scene.lab.bench.write("input", DONE);
    scene.lab.judge(OWN_TEST).has_verdict("WA");
    assert!(!scene.scratch.exists());
}

#[test]
fn children_end_with_their_run() {
    let lab = Lab::new(FORKING);
    let name = format!("left-{}", std::process::id());
    lab.plan(&[(&["children", "3", &name, "0"], DONE), (&["children", "0", "next", "100"], DONE)]);
    let mut judge = lab.command(&[]).stdout(Stdio::null()).spawn().unwrap();
    let is_in_next_run = wait_until(BUILD_PATIENCE, || {
        judge.try_wait().unwrap().is_some()
            || descendants(judge.id()).iter().any(|process| process.name == "next")
    });
    let left: Vec<_> = processes().into_iter().filter(|(left, _)| left.name == name).collect();
    let was_running = judge.try_wait().unwrap().is_none();
    judge.kill().unwrap();
    judge.wait().unwrap();
    assert!(is_in_next_run && was_running);
    assert_eq!(left, []);
    lab.allows(&[&["children", "3", &name, "0"]]);
}
