//! Does what its first argument says. Called as a checker or an interactor, it asks for 3 + 4.
use std::hint::black_box;
use std::io::{stdin, stdout, BufRead, BufWriter, Write};
use std::{fs, process, thread, time::Duration};

static mut TABLE: [u8; 140 << 20] = [0; 140 << 20];

fn line() -> String {
    stdin().lines().next().map_or(String::new(), Result::unwrap)
}

fn sum(line: String) -> i32 {
    line.split_whitespace().filter_map(|word| word.parse::<i32>().ok()).sum()
}

fn depth(left: i32) -> i32 {
    let frame = black_box([1; 16]);
    if left == 0 { 0 } else { black_box(depth(left - 1)) + black_box(&frame)[0] }
}

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let pause = |milliseconds| thread::sleep(Duration::from_millis(milliseconds));
    let mode = args.get(1).map_or("count", String::as_str);
    match mode {
        _ if args.len() == 4 => {
            println!("3 4");
            process::exit(if sum(line()) == 7 { 42 } else { 43 });
        }
        "count" => return println!("{}", stdin().lock().split(b'\n').count()),
        "greet" => {
            print!("Name: ");
            stdout().flush().unwrap();
            return println!("Hello\n{} letters\nBye", line().len());
        }
        "beside" => {
            let reader = thread::spawn(line);
            pause(50);
            println!("Numbers?");
            while !reader.is_finished() {
                pause(5);
            }
            return println!("{}", sum(reader.join().unwrap()));
        }
        "devices" => {
            let answer = sum(fs::read_to_string("/dev/stdin").unwrap());
            return fs::write("/dev/stdout", answer.to_string()).unwrap();
        }
        _ => {}
    }
    let mut answer = sum(line());
    let mut output = BufWriter::new(stdout());
    match mode {
        "wrong" => answer += 1,
        "spin" => while black_box(true) {},
        "sleep" => pause(600_000),
        "flood" => while writeln!(output, "{answer:050}").is_ok() {},
        "small" => (0..4_000_000).for_each(|_| std::mem::forget(black_box(Box::new([1u8; 100])))),
        "huge" => drop(black_box(vec![1u8; 400 << 20])),
        "vast" => drop(black_box(vec![1u8; 1 << 50])),
        // SAFETY: there is no other thread, and no other reference.
        "static" => unsafe { black_box(&mut *std::ptr::addr_of_mut!(TABLE)).fill(1) },
        "garbage" => (0..400).for_each(|_| drop(black_box(vec![1u8; 1 << 20]))),
        "deep" => answer += depth(200_000) + thread::spawn(|| depth(200_000)).join().unwrap() - 400_000,
        "threads" => {
            let parts = [(); 4].map(|()| thread::spawn(|| depth(1)));
            answer += parts.map(|part| part.join().unwrap()).iter().sum::<i32>() - 4;
        }
        "crash" => panic!("last words"),
        "stray" => return drop(thread::spawn(|| panic!("stray")).join()),
        "exit" => process::exit(3),
        "noisy" => (0..4096).for_each(|_| eprintln!("{}", "x".repeat(1023))),
        "fork" => answer += i32::from(process::Command::new(&args[0]).output().is_ok()),
        _ => {}
    }
    writeln!(output, "{answer}").unwrap();
    if mode == "mute" {
        line();
    }
}
