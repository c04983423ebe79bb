//! What a submission can learn from other processes, or do to them.

use crate::probe::{DONE, FORKING, Lab, PATIENT, REFUSED, SECRET, UNGUARDED, set_mode};
use std::fs::File;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

#[test]
fn no_listener_can_be_reached() {
    let lab = Lab::new(PATIENT);
    lab.secret("sockets/marker");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (stream, datagram) = (lab.path("sockets/stream"), lab.path("sockets/datagram"));
    let _named = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
    let _abstract =
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&stream).unwrap()).unwrap();
    for socket in [&stream, &datagram] {
        set_mode(socket.as_ref(), 0o777);
    }
    lab.guards_against(&[
        &["tcp", &tcp.local_addr().unwrap().port().to_string()],
        &["udp", &udp.local_addr().unwrap().port().to_string()],
        &["unix", &stream],
        &["abstract", &stream],
        &["datagram-pair", &datagram],
    ]);
}

#[test]
fn the_environment_of_the_judge_is_not_passed_on() {
    let lab = Lab::new(PATIENT).starting(|judge| _ = judge.env("TOKEN", SECRET));
    lab.allows(&[&["variable", "PATH"]]);
    lab.expect(REFUSED, &[&["variable", "TOKEN"], &["variable", "JUIZ_CACHE_DIR"]], &[]);
}

#[test]
fn the_descriptors_of_the_judge_are_not_passed_on() {
    let lab = Lab::new(PATIENT);
    let file = File::open(lab.secret("file")).unwrap();
    let lab = lab.starting(move |judge| crate::machine::leave_open(judge, &file));
    lab.expect(REFUSED, &[&["descriptor"]], &[]);
}

#[test]
fn only_its_own_proc_entries_can_be_read() {
    let lab = Lab::new(PATIENT);
    let entry = |name: &str| format!("/proc/{}/{name}", std::process::id());
    lab.allows(&[&["read", "/proc/self/status"], &["read", "/proc/self/maps"]]);
    lab.guards_against(&[
        &["read", &entry("cmdline")],
        &["read", &entry("status")],
        &["list", &entry("fd")],
        &["read-parent"],
        &["read", "/proc/meminfo"],
    ]);
}

#[test]
fn other_processes_cannot_be_signalled_or_limited() {
    let this_test = std::process::id().to_string();
    for settings in [PATIENT, FORKING] {
        let lab = Lab::new(settings);
        lab.allows(&[&["signal-itself"]]);
        lab.guards_against(&[
            &["signal", &this_test],
            &["signal-thread", &this_test],
            &["signal-by-descriptor", &this_test],
            &["limits", &this_test],
        ]);
    }
}

#[test]
fn the_process_that_meters_a_run_cannot_be_killed_by_it() {
    let lab = Lab::new(PATIENT);
    lab.attempt(&["kill-parent"]).has_verdict("AC");
    lab.judge(UNGUARDED).has_status(3);
}

#[test]
fn a_run_is_what_the_kernel_kills_when_memory_runs_out() {
    Lab::new(PATIENT).allows(&[&["first-to-be-killed"], &["first-to-be-killed"]]);
}

#[test]
fn processes_can_be_started_only_if_the_package_allows_it() {
    let one_child: &[&str] = &["children", "1", "child", "0"];
    Lab::new(PATIENT).expect(REFUSED, &[one_child], &[]);
    Lab::new(FORKING).expect(DONE, &[one_child], &[]);
}
