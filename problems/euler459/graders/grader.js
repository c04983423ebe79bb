// Runs a script in freeCodeCamp's form, calls its euler459 with N, and prints what that returns.
'use strict';

const fs = require('fs');
const path = require('path');
const util = require('util');
const vm = require('vm');

const side = Number(fs.readFileSync(0, 'utf8'));
const file = path.join(__dirname, 'submission.js');
const source = fs.readFileSync(file, 'utf8').replace(/^\uFEFF?#!/, '//');
const exit = process.exit.bind(process);

// As a function's body, the script keeps its top-level names to itself, and they are as fast as
// any local variable. The globals of a vm context are many times slower.
function compile(body) {
  return vm.compileFunction(body, [], { filename: 'submission.js' });
}

// Asks the parser, which forbids `with` in strict code alone. A syntax error of the script's own
// is reported by the real compilation.
function isStrict() {
  try {
    compile(`${source}\n;with ({});`);
    return false;
  } catch {
    return true;
  }
}

// Never returns, so nothing that the script does afterwards can change the result.
function callAndReport(euler459) {
  let result;
  try {
    result = euler459(side);
  } catch (error) {
    fs.writeSync(2, `${util.inspect(error)}\n`);
    exit(1);
  }
  const text =
    typeof result === 'number'
      ? String(result === 0 ? 0 : result)
      : `${typeof result} ${util.inspect(result)} (euler459 must return a number)`;
  fs.writeSync(1, `${text}\n`);
  exit(0);
}

let readBinding;

// Runs before the script's first statement, when a declared function already exists. If the script
// calls it, the grader's call takes the place of that one. So the work is done once, on fresh
// state, and the script never sees a made-up result.
function interceptCall(read, write) {
  readBinding = read;
  let declared;
  try {
    declared = read();
  } catch {
    return; // Missing, or a `const` or `let` that has no value yet.
  }
  if (typeof declared !== 'function') return;
  let called = false;
  const standIn = new Proxy(declared, {
    apply(target, receiver, args) {
      if (called) return Reflect.apply(target, receiver, args);
      called = true;
      if (read() === standIn) write(declared);
      return callAndReport(declared);
    },
  });
  write(standIn);
}

// Whatever the script prints is for debugging.
Object.defineProperty(process, 'stdout', { get: () => process.stderr });
Object.assign(globalThis, { require, module: { exports: {} } });

// All on the script's first line, so that errors keep their line numbers.
const prologue =
  (isStrict() ? "'use strict';" : '') + 'arguments[0](() => euler459, (f) => { euler459 = f; });';
compile(prologue + source).call(globalThis, interceptCall);

callAndReport((n) => readBinding()(n));
