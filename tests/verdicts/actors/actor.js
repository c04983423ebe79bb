// Does what its first argument says. Called as a checker or an interactor, it asks for 3 + 4.
const fs = require("fs");
const readline = require("readline");

const mode = process.argv[2] ?? "count";
const sum = (line) => line.trim().split(" ").reduce((total, word) => total + Number(word), 0);
const depth = (left) => (left ? depth(left - 1) + 1 : 0);
const lines = (output) => readline.createInterface({ input: process.stdin, output });

function act(line) {
  let answer = sum(line);
  const kept = [];
  if (mode === "mute") return;
  if (mode === "wrong") answer++;
  if (mode === "spin") for (;;);
  if (mode === "sleep") return setTimeout(() => {}, 600_000);
  if (mode === "flood") for (;;) console.log("7".repeat(500));
  if (mode === "small") for (let i = 0; i < 8e6; i++) kept.push([i, i, i, i, i, i, i, i, {}]);
  if (mode === "huge") kept.push(new Float64Array(5e7).fill(1));
  if (mode === "array") kept.push(new Array(3e7).fill(0.5));
  if (mode === "vast") kept.push("x".repeat(3e8).split(""));
  if (mode === "fits") kept.push(new Uint8Array(100 << 20).fill(1));
  if (mode === "garbage") for (let i = 0; i < 300_000; i++) kept[i % 20_000] = new Array(200).fill(i);
  if (mode === "deep") answer += depth(200_000) - 200_000;
  if (mode === "threads") for (let i = 0; i < 2; i++) new (require("worker_threads").Worker)("", { eval: true });
  if (mode === "crash") throw new Error("last words");
  if (mode === "exit") process.exit(3);
  if (mode === "noisy") for (let i = 0; i < 4096; i++) console.error("x".repeat(1023));
  if (mode === "fork") {
    try {
      answer += require("child_process").execFileSync(process.execPath, ["-v"]).length;
    } catch {}
  }
  console.log(answer);
  process.stdin.destroy();
}

if (process.argv.length === 5) {
  console.log("3 4");
  lines().on("line", (line) => process.exit(line === "7" ? 42 : 43)).on("close", () => process.exit(43));
} else if (mode === "count") {
  let count = 0;
  lines().on("line", () => count++).on("close", () => console.log(count));
} else if (mode === "whole") {
  console.log(fs.readFileSync(0, "utf8").split("\n").length - 1);
} else if (mode === "greet") {
  const terminal = lines(process.stdout);
  terminal.question("Name: ", (name) => {
    console.log(`Hello\n${name.length} letters\nBye`);
    terminal.close();
  });
} else if (mode === "beside") {
  const timer = setInterval(() => {}, 5);
  setTimeout(() => console.log("Numbers?"), 50);
  lines().once("line", (line) => (clearInterval(timer), act(line)));
} else if (mode === "devices") {
  fs.writeFileSync("/dev/stdout", `${sum(fs.readFileSync("/dev/stdin", "utf8"))}\n`);
} else {
  lines().once("line", act);
}
