export const figure = (value) =>
  value.toLocaleString(
    "en-US",
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );

export function table(title, [headings, ...rows]) {
  const cells = [headings, ...rows].map((row) => row.map((cell) => (typeof cell === "number" ? figure(cell) : cell)));
  const widths = headings.map((_, column) => Math.max(3, ...cells.map((row) => row[column]?.length ?? 0)));
  const line = (row) => `| ${widths.map((width, column) => (row[column] ?? "").padEnd(width)).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  console.log([`\n### ${title}\n`, ...[cells[0], rule, ...cells.slice(1)].map(line)].join("\n"));
}

export const atLeast = (value, target) => [`at least ${target}`, value >= target ? "met" : "MISSED"];
export const atMost = (value, target) => [`at most ${target}`, value <= target ? "met" : "MISSED"];

export const TARGET_HEADINGS = ["Measure", "Hushport", "Best peer", "Peer", "Ratio", "Target", "Verdict"];

export function targetRow(measure, ours, peer, theirs, bound, target) {
  const comparison = theirs > 0 ? [ours / theirs, ...(bound?.(ours / theirs, target) ?? [])] : ["", "", "within noise"];
  return [measure, ours, peer, theirs, ...comparison];
}

/** One row for each measure and one column for each size, with the growth from the first size to the second. */
export function bySize(sizes, results) {
  const growth = ([usual, large]) => (large === undefined ? [] : [`${figure(large / usual)}x`]);
  const rows = Object.keys(results[0]).map((measure) => {
    const values = results.map((result) => result[measure]);
    return [measure, ...values, ...growth(values)];
  });
  return [["Measure", ...sizes.map(({ name }) => name), ...(sizes.length > 1 ? ["Growth"] : [])], ...rows];
}
