fn main() -> std::process::ExitCode {
    juiz::main()
}
