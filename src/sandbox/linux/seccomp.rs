//! Compiles a table of system calls into a seccomp filter.
//!
//! `seccompiler` is not used because a filter of its making has one action for all of its rules and
//! kills on a foreign ABI, and here every refusal is an error with a number of its own.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_MISC, BPF_OR,
    BPF_RET, BPF_TAX, BPF_W, BPF_X, BPF_XOR, sock_filter,
};
use rustix::process::Pid;
use std::collections::BTreeMap;
use std::os::fd::{FromRawFd, OwnedFd};

#[cfg(target_arch = "x86_64")]
const NATIVE_ABI: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const NATIVE_ABI: u32 = 0xC000_00B7;

/// Offsets in `struct seccomp_data`. Arguments are 64 bits wide, low half first.
const NUMBER: u32 = 0;
const ABI: u32 = 4;
const ARGUMENTS: u32 = 16;

/// No call that takes a key reads its third argument.
const KEY_ARGUMENT: u32 = 2;

/// Calls from here on are recent enough that libraries fall back when they are "not implemented".
const FIRST_RECENT_CALL: u32 = 424;

/// Stand-ins, in a rule, for the filtered process's id and for its negation.
pub const OWN_PID: u32 = 0x7fff_fff0;
pub const OWN_GROUP: u32 = 0x7fff_fff1;

#[derive(Clone, PartialEq)]
pub enum Rule {
    Allow,
    /// Returns this error number without making the call; 0 reports success.
    Fail(i32),
    /// Waits for the answer of whoever holds the filter's listener.
    Ask,
    /// Takes `then` if an argument's low half, masked, is one of the values.
    If {
        argument: u32,
        mask: u32,
        among: Vec<u32>,
        then: Box<Rule>,
        otherwise: Box<Rule>,
    },
    /// Allows the call if [`KEY_ARGUMENT`] is the key.
    Keyed {
        key: u64,
        otherwise: Box<Rule>,
    },
}

/// The rule for each call, by its number.
pub type Table = BTreeMap<u32, Rule>;

pub fn rule_in(table: &Table, number: u32) -> Rule {
    let refusal = if number < FIRST_RECENT_CALL { libc::EPERM } else { libc::ENOSYS };
    table.get(&number).cloned().unwrap_or(Rule::Fail(refusal))
}

fn end_of(table: &Table) -> u32 {
    table.keys().last().map_or(0, |last| last + 1).max(FIRST_RECENT_CALL)
}

pub struct Filter {
    code: Vec<sock_filter>,
    /// Instructions that compare with a stand-in, and the sign that the pid takes there.
    pid_uses: Vec<(usize, i32)>,
}

impl Filter {
    /// Calls that are not in the table are refused.
    pub fn compile(table: &Table) -> Self {
        Self::of_rules(end_of(table), |number| rule_in(table, number))
    }

    /// Returns the filter that leaves only `table` to a process that is filtered by `wider`.
    pub fn narrowing(wider: &Table, table: &Table) -> Self {
        Self::of_rules(end_of(wider).max(end_of(table)), |number| {
            let rule = rule_in(table, number);
            if rule == rule_in(wider, number) { Rule::Allow } else { rule }
        })
    }

    /// The rule for `end` holds for all later calls too.
    fn of_rules(end: u32, rule_for: impl Fn(u32) -> Rule) -> Self {
        let mut ranges: Vec<(u32, Rule)> = Vec::new();
        for number in 0..=end {
            let rule = rule_for(number);
            if ranges.last().is_none_or(|(_, last)| *last != rule) {
                ranges.push((number, rule));
            }
        }
        let mut assembler = Assembler::default();
        let foreign = assembler.rule(&Rule::Fail(libc::ENOSYS));
        let search = assembler.search(&ranges);
        let native = assembler.before(search, load(NUMBER));
        let check = assembler.jump(BPF_JEQ, NATIVE_ABI, native, foreign);
        assembler.before(check, load(ABI));
        let code: Vec<_> = assembler.reversed.into_iter().rev().collect();
        let pid_use = |(index, instruction): (usize, &sock_filter)| match instruction.k {
            _ if u32::from(instruction.code) != BPF_JMP | BPF_JEQ => None,
            OWN_PID => Some((index, 1)),
            OWN_GROUP => Some((index, -1)),
            _ => None,
        };
        let pid_uses = code.iter().enumerate().filter_map(pid_use).collect();
        Self { code, pid_uses }
    }

    pub fn allowing_all() -> Self {
        Self {
            code: vec![instruction(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0)],
            pid_uses: Vec::new(),
        }
    }

    fn fill_in(&mut self, pid: Pid) {
        for &(index, sign) in &self.pid_uses {
            self.code[index].k = (sign * pid.as_raw_pid()) as u32;
        }
    }

    /// Returns the instructions for that process to install, as they lie in memory.
    pub fn in_hex(&mut self, pid: Pid) -> String {
        self.fill_in(pid);
        let step = |&sock_filter { code, jt, jf, k }: &sock_filter| {
            format!("{:04x}{jt:02x}{jf:02x}{:08x}", code.to_be(), k.to_be())
        };
        self.code.iter().map(step).collect()
    }

    /// Filters the calling process from now on. Returns the listener, if a rule asks for one.
    pub fn install(&mut self) -> rustix::io::Result<Option<OwnedFd>> {
        self.fill_in(rustix::process::getpid());
        let asks = |step: &sock_filter| {
            (step.code, step.k) == (BPF_RET as u16, libc::SECCOMP_RET_USER_NOTIF)
        };
        if self.code.iter().any(asks) {
            if let Ok(listener) = self.load(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER) {
                // SAFETY: with that flag the call returns a new descriptor, which has no other owner.
                return Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) }));
            }
            // A process can have one listener, and some containers take it. The calls then do nothing.
            self.code
                .iter_mut()
                .filter(|step| asks(step))
                .for_each(|step| step.k = libc::SECCOMP_RET_ERRNO);
        }
        self.load(0).map(|_| None)
    }

    fn load(&mut self, flags: libc::c_ulong) -> rustix::io::Result<i32> {
        let program =
            libc::sock_fprog { len: self.code.len() as u16, filter: self.code.as_mut_ptr() };
        // Without this flag, kernels before 5.16 slow filtered programs with Spectre mitigations.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` points at `len` live instructions, which the kernel copies.
        match unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
        } {
            result @ 0.. => Ok(result as i32),
            _ => Err(super::last_errno()),
        }
    }
}

/// Writes a filter from its end to its start, since jumps go only forwards. Equal rules share their
/// code: the kernel compiles a filter as it is installed, at a cost that grows with its length.
#[derive(Default)]
struct Assembler {
    reversed: Vec<sock_filter>,
    written: Vec<(Rule, Label)>,
}

/// An instruction's place, counted from the end.
type Label = usize;

impl Assembler {
    /// A binary search over ranges of call numbers, each given by its first number.
    fn search(&mut self, ranges: &[(u32, Rule)]) -> Label {
        if let [(_, rule)] = ranges {
            return self.rule(rule);
        }
        let (low, high) = ranges.split_at(ranges.len() / 2);
        let (then, otherwise) = (self.search(high), self.search(low));
        self.jump(BPF_JGE, high[0].0, then, otherwise)
    }

    fn rule(&mut self, rule: &Rule) -> Label {
        if let Some((_, label)) = self.written.iter().find(|(known, _)| known == rule) {
            return *label;
        }
        let label = match rule {
            Rule::Allow => self.emit(instruction(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0)),
            Rule::Ask => self.emit(instruction(BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0, 0)),
            Rule::Fail(errno) => {
                self.emit(instruction(BPF_RET, libc::SECCOMP_RET_ERRNO | *errno as u32, 0, 0))
            }
            Rule::If { argument, mask, among, then, otherwise } => {
                let (then, mut next) = (self.rule(then), self.rule(otherwise));
                for value in among {
                    next = self.jump(BPF_JEQ, *value, then, next);
                }
                if *mask != u32::MAX {
                    next = self.before(next, instruction(BPF_ALU | BPF_AND, *mask, 0, 0));
                }
                self.before(next, load(ARGUMENTS + 8 * argument))
            }
            Rule::Keyed { key, otherwise } => {
                let (then, otherwise) = (self.rule(&Rule::Allow), self.rule(otherwise));
                let check = self.jump(BPF_JEQ, 0, then, otherwise);
                // One jump decides for both halves, so its time tells nothing about either.
                let steps = [
                    load(ARGUMENTS + 8 * KEY_ARGUMENT),
                    instruction(BPF_ALU | BPF_XOR, *key as u32, 0, 0),
                    instruction(BPF_MISC | BPF_TAX, 0, 0, 0),
                    load(ARGUMENTS + 8 * KEY_ARGUMENT + 4),
                    instruction(BPF_ALU | BPF_XOR, (*key >> 32) as u32, 0, 0),
                    instruction(BPF_ALU | BPF_OR | BPF_X, 0, 0, 0),
                ];
                steps.into_iter().rev().fold(check, |next, step| self.before(next, step))
            }
        };
        self.written.push((rule.clone(), label));
        label
    }

    fn jump(&mut self, test: u32, value: u32, then: Label, otherwise: Label) -> Label {
        // A conditional jump reaches 255 instructions, and the second detour moves the first.
        let [then, otherwise] =
            [then, otherwise].map(|target| self.within(u8::MAX as usize - 1, target));
        self.emit(instruction(
            BPF_JMP | test,
            value,
            self.distance(then) as u8,
            self.distance(otherwise) as u8,
        ))
    }

    fn before(&mut self, next: Label, instruction: sock_filter) -> Label {
        self.within(0, next);
        self.emit(instruction)
    }

    /// Returns the target, or a detour to it if it is farther than that.
    fn within(&mut self, reach: usize, target: Label) -> Label {
        match self.distance(target) {
            distance if distance <= reach => target,
            distance => self.emit(instruction(BPF_JMP | BPF_JA, distance as u32, 0, 0)),
        }
    }

    fn distance(&self, target: Label) -> usize {
        self.reversed.len() - 1 - target
    }

    fn emit(&mut self, instruction: sock_filter) -> Label {
        self.reversed.push(instruction);
        self.reversed.len() - 1
    }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { code: code as u16, jt, jf, k }
}

#[cfg(test)]
mod tests {
    use super::{Filter, Rule, Table};

    #[test]
    fn a_keyed_call_needs_every_bit_of_the_key() {
        const KEY: u64 = 0x7fff_fff0_1234_5678;
        let mut table: Table = (0..super::FIRST_RECENT_CALL).map(|it| (it, Rule::Allow)).collect();
        let otherwise = Rule::Fail(libc::EPERM).into();
        table.insert(libc::SYS_getpgid as u32, Rule::Keyed { key: KEY, otherwise });
        // A filter ends with its thread.
        let tries = std::thread::spawn(move || {
            rustix::thread::set_no_new_privs(true).unwrap();
            Filter::compile(&table).install().unwrap();
            // SAFETY: the call takes and returns plain numbers.
            let works =
                |key: u64| unsafe { libc::syscall(libc::SYS_getpgid, 0u64, 0u64, key) } >= 0;
            (works(KEY), works(0), (0..64).any(|bit| works(KEY ^ 1 << bit)))
        });
        assert_eq!(tries.join().unwrap(), (true, false, false));
    }
}
