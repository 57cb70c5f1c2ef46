//! The records in which the kernel of macOS describes a process. `libc` declares none of them.

/// The size of `kinfo_proc`, and the offsets of its fields, on both kinds of processor.
pub const RECORD_SIZE: usize = 648;
const START_SECONDS: usize = 0;
const START_MICROSECONDS: usize = 8;
const STATE: usize = 36;
const PID: usize = 40;
const NAME: usize = 243;
const USER: usize = 420;
const PARENT: usize = 560;
const TTY: usize = 572;

/// The same for `socket_fdinfo`.
pub const SOCKET_SIZE: usize = 792;
const SOCKET_KIND: usize = 256;
const LOCAL_PORT: usize = 268;

const TCP: u8 = 2;
const ZOMBIE: u8 = 5;
const NO_DEVICE: u32 = u32::MAX;

#[derive(Debug, PartialEq)]
pub struct Record {
    pub pid: u32,
    /// In milliseconds since 1970.
    pub started: u64,
    /// Of the file behind any links, and cut after 16 bytes.
    pub name: String,
    pub user: u32,
    pub parent: Option<u32>,
    /// The device number of the controlling terminal.
    pub tty: Option<u32>,
}

/// What a process was started with.
#[derive(Debug, Default, PartialEq)]
pub struct Invocation {
    /// As it was given, which may be a link.
    pub program: String,
    pub arguments: Vec<String>,
    /// Empty for Apple's own programs, whose environment the kernel withholds.
    pub environment: Vec<String>,
}

impl Record {
    /// `None` for a process that has ended.
    pub fn parse(bytes: &[u8; RECORD_SIZE]) -> Option<Self> {
        let number = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
        (bytes[STATE] != ZOMBIE).then(|| Self {
            pid: number(PID),
            started: u64::from(number(START_SECONDS)) * 1000
                + u64::from(number(START_MICROSECONDS)) / 1000,
            name: strings(&bytes[NAME..=NAME + 16]).next().unwrap_or_default(),
            user: number(USER),
            parent: Some(number(PARENT)).filter(|parent| *parent != 0),
            tty: Some(number(TTY)).filter(|device| *device != NO_DEVICE),
        })
    }
}

impl Invocation {
    /// From the number of arguments and then strings: the program, padding, the arguments, the
    /// environment, padding, and the loader's own.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (count, rest) = bytes.split_first_chunk()?;
        let mut strings = strings(rest);
        let program = strings.next()?;
        let mut strings = strings.skip_while(String::is_empty);
        let arguments = strings.by_ref().take(u32::from_le_bytes(*count) as usize).collect();
        // A program that sets its title fills the rest of its arguments with zeros.
        let environment = strings.skip_while(String::is_empty).take_while(|it| !it.is_empty());
        Some(Self { program, arguments, environment: environment.collect() })
    }
}

pub fn local_tcp_port(socket: &[u8]) -> Option<u16> {
    let socket = socket.first_chunk::<SOCKET_SIZE>().filter(|it| it[SOCKET_KIND] == TCP)?;
    Some(u16::from_be_bytes([socket[LOCAL_PORT], socket[LOCAL_PORT + 1]]))
}

pub fn strings(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.split(|byte| *byte == 0).map(|string| String::from_utf8_lossy(string).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_is_finer_than_a_second_and_a_zombie_has_ended() {
        let mut bytes = [0; RECORD_SIZE];
        for (at, number) in [(0, 1_800_000_000), (8, 250_999), (40, 7), (420, 501), (572, u32::MAX)]
        {
            bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
        }
        bytes[243..248].copy_from_slice(b"login");
        let (started, name) = (1_800_000_000_250, "login".into());
        let expected = Record { pid: 7, started, name, user: 501, parent: None, tty: None };
        assert_eq!(Record::parse(&bytes), Some(expected));
        bytes[36] = 5;
        assert_eq!(Record::parse(&bytes), None);
    }

    #[test]
    fn only_a_tcp_socket_has_a_port_which_is_in_the_networks_byte_order() {
        let mut socket = [0; SOCKET_SIZE];
        (socket[268], socket[269]) = (0xc3, 0x50);
        assert_eq!([local_tcp_port(&socket), local_tcp_port(&[])], [None, None]);
        socket[256] = 2;
        assert_eq!(local_tcp_port(&socket), Some(50000));
    }

    #[test]
    fn arguments_and_environment_are_told_apart_by_the_count() {
        let parsed = |bytes: &[u8]| {
            let Invocation { program, arguments, environment } = Invocation::parse(bytes).unwrap();
            format!("{program} {arguments:?} {environment:?}")
        };
        let whole = b"\x03\0\0\0/bin/env\0\0\0env\0\0A=1\0B=2\0\0\0ptr_munge=\0";
        assert_eq!(parsed(whole), r#"/bin/env ["env", "", "A=1"] ["B=2"]"#);
        assert_eq!(
            parsed(b"\x02\0\0\0/bin/sleep\0\0sleep\0x\0"),
            r#"/bin/sleep ["sleep", "x"] []"#
        );
        assert_eq!(parsed(b"\x02\0\0\0node\0pi\0\0\0\0\0B=2\0"), r#"node ["pi", ""] ["B=2"]"#);
        assert_eq!(Invocation::parse(b"\x02"), None);
    }
}
