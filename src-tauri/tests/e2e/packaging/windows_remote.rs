//! A link from the Windows app, under Wine, to a Linux host.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io, thread};

use super::wine::{DELIVER_TO_FILE, Wine};
use crate::harness::events::{asks, ran};
use crate::harness::{wait_until, wait_until_equal};
use crate::remote::FarHost;

/// The other end of `tunnel.c`: a shell on the host for each connection. Gives the port.
fn serve(wine: &Wine, host: &FarHost) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let (enter, drive) = (host.command[0].clone(), wine.path(r"C:\"));
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (enter, drive) = (enter.clone(), drive.clone());
            thread::spawn(move || run_shell(&enter, &stream, &drive));
        }
    });
    port
}

fn run_shell(enter: &str, mut stream: &TcpStream, drive: &Path) -> io::Result<()> {
    let mut shell =
        Command::new(enter).arg("sh").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut stdin) = (stream.try_clone()?, shell.stdin.take().unwrap());
    // On the plain types `copy` would splice, which locks the pipe while it waits for the socket.
    thread::spawn(move || io::copy(&mut input as &mut dyn io::Read, &mut stdin));
    let _ = io::copy(&mut shell.stdout.take().unwrap() as &mut dyn io::Read, &mut stream);
    let code = shell.wait()?.code().unwrap_or(255);
    fs::write(drive.join(format!("exit-{}", stream.peer_addr()?.port())), code.to_string())?;
    stream.shutdown(Shutdown::Write)
}

#[test]
#[ignore = "needs Wine and the .msi"]
fn slow_the_windows_app_follows_a_linux_host_with_the_bridge_in_its_package() {
    let (wine, host) = (Wine::installed(), FarHost::new());
    wine.write_config(DELIVER_TO_FILE);
    wine.compile("tunnel.c", r"C:\tunnel.exe", &["-lws2_32"]);
    host.write(".claude/settings.json", "{}");
    let (_app, port) = (wine.start_app(), serve(&wine, &host).to_string());

    wine.cli(&["remote", "add", "box", "--", r"C:\tunnel.exe", &port]).ok();
    assert!(host.read(".claude/settings.json").contains("hook claude-code"));
    wait_until_equal(
        || wine.cli(&["remote", "list", "--json"]).json()[0]["connected"].take(),
        true,
    );
    host.tell(&asks("s", "make deploy"));
    wait_until("the banner", || wine.read(r"C:\banners.txt").contains("make deploy"));
    assert_eq!(wine.status()["waiting"][0]["host"], "box");
    host.tell(&ran("s", "make deploy"));
    wait_until_equal(|| wine.status()["sessions"][0]["state"].take(), "working");

    wine.cli(&["remote", "remove", "box"]).ok();
    assert!(!host.program().exists() && !host.read(".claude/settings.json").contains("deskpoke"));
}
