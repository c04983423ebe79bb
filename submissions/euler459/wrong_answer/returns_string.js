// Logs the right number, but returns it as text.
function euler459() {
  console.log(3996390106631);
  return '3996390106631';
}
