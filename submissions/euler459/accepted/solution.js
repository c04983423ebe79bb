// The reference's method, one coin at a time, in freeCodeCamp's form.
'use strict';

const VALUES = 512;

function nimProduct(a, b, bits) {
  if (a < 2 || b < 2) return a * b;
  const half = bits >> 1;
  const mask = (1 << half) - 1;
  const low = nimProduct(a & mask, b & mask, half);
  const high = nimProduct(a >> half, b >> half, half);
  const mixed = nimProduct((a & mask) ^ (a >> half), (b & mask) ^ (b >> half), half);
  return ((mixed ^ low) << half) ^ low ^ nimProduct(high, 1 << (half - 1), half);
}

// The gaps between lengths grow by `growth`: 2 gives the squares, and 1 the triangular numbers.
function tallyStarts(tally, prefix, coin, growth) {
  let start = coin - 1;
  let gap = 1;
  // Four at a time, because V8 checks each array again on every turn of a loop.
  while (start >= 3 * gap + 6 * growth) {
    const a = prefix[start];
    const b = prefix[(start -= gap += growth)];
    const c = prefix[(start -= gap += growth)];
    const d = prefix[(start -= gap += growth)];
    start -= gap += growth;
    tally[a]++;
    tally[b]++;
    tally[c]++;
    tally[d]++;
  }
  for (; start >= 0; start -= gap += growth) tally[prefix[start]]++;
}

function solveStrip(coins, growth) {
  const prefix = new Uint16Array(coins + 1);
  const tally = new Int32Array(VALUES);
  const movesWorth = new Int32Array(VALUES);
  let inUse = 1;
  for (let coin = 1; coin <= coins; coin++) {
    tallyStarts(tally, prefix, coin, growth);
    let value = 0;
    while (tally[prefix[coin - 1] ^ value] > 0) value++;
    const end = prefix[coin - 1] ^ value;
    prefix[coin] = end;
    for (let start = 0; start < inUse; start++) {
      movesWorth[start ^ end] += tally[start];
      tally[start] = 0;
    }
    inUse = Math.max(inUse, end + 1);
  }
  return { value: prefix[coins], movesWorth };
}

function euler459(n) {
  const widths = solveStrip(n, 2);
  const heights = solveStrip(n, 1);
  const board = nimProduct(widths.value, heights.value, 16);
  let winning = 0;
  widths.movesWorth.forEach((across, a) => {
    heights.movesWorth.forEach((down, b) => {
      if (across > 0 && down > 0 && nimProduct(a, b, 16) === board) winning += across * down;
    });
  });
  return winning;
}

console.log(euler459(1000000));
