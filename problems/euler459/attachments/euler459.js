// Returns W(n) as a number.
function euler459(n) {
  return true;
}

euler459(5);
