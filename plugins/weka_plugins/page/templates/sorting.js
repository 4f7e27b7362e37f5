// A click on a column's head sorts by it; a second click turns the order round.
for (const head of document.querySelectorAll("table.sortable th")) {
  head.tabIndex = 0;
  head.onkeydown = (event) => event.key === "Enter" && head.click();
  head.onclick = () => {
    const body = head.closest("table").tBodies[0];
    const descending = head.ariaSort !== "descending";
    const sign = descending ? -1 : 1;
    const text = (row) => row.cells[head.cellIndex].textContent;
    const undefinedLast = (row) => Number(isNaN(parseFloat(text(row))));
    const compare = head.className === "n"
      ? (a, b) => undefinedLast(a) - undefinedLast(b) || sign * (parseFloat(text(a)) - parseFloat(text(b)))
      : (a, b) => sign * text(a).localeCompare(text(b));
    body.append(...[...body.rows].sort(compare));
    for (const other of head.parentNode.cells) other.ariaSort = null;
    head.ariaSort = descending ? "descending" : "ascending";
  };
}
