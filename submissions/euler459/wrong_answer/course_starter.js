// The course's empty version. In JavaScript true == 1, and W(1) is 1.
function euler459() {
  return true;
}

euler459();
