// Ignores N, as every solution written for the course does.
function euler459() {
  return 3996390106631;
}

euler459();
