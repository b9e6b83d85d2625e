/** Smaller histories than this one, the boldest first. */
function* simplifications(history, width) {
  const { steps } = history;
  const withSteps = (changed) => ({ ...history, steps: changed });
  for (let end = steps.length; end > 0; end -= width) {
    const start = Math.max(0, end - width);
    yield withSteps(steps.toSpliced(start, end - start));
  }
  if (width > 1) return;
  for (const [index, step] of steps.entries()) {
    if (step.fault) yield withSteps(steps.with(index, { ...step, fault: null }));
    if (step.turns !== Infinity) yield withSteps(steps.with(index, { ...step, turns: Infinity }));
  }
}

/** Removes steps, faults and overlaps for as long as the history still fails. */
export async function shrink(history, stillFails) {
  let smallest = history;
  for (const width of [16, 8, 4, 2, 1, 3, 2, 1]) {
    for (let shrunk = true; shrunk;) {
      shrunk = false;
      for (const candidate of simplifications(smallest, width)) {
        shrunk = await stillFails(candidate);
        if (!shrunk) continue;
        smallest = candidate;
        break;
      }
    }
  }
  return smallest;
}
