// What a diagram draws: lanes, steps and edges, from a finding's picture, chart or trace.

import { placeOf } from './dom.js';

const kMostChartSteps = 10_000; // as for a picture

function lanesOfThreads(threads) {
  // A litmus test calls its threads P0, P1 and so on.
  return threads.map(({ id, function: name }) =>
    name === `P${id}` ? { title: name, detail: '' } : { title: `T${id}`, detail: name },
  );
}

function stepOfThread(threads, line) {
  const [text, ...remarks] = line.text.split('  <- ');
  const lane = threads.findIndex((thread) => thread.id === line.thread);
  return { ...line, lane, text, remark: remarks.join('; ') };
}

function executionOfPicture({ threads, steps, edges, names, omitted }, trace) {
  // The trace's lines may have gained remarks since the picture was drawn.
  const all = steps.map((step) =>
    stepOfThread(threads, { ...step, text: trace.lines[step.number - 1]?.text ?? step.text }),
  );
  return {
    lanes: lanesOfThreads(threads),
    steps: all,
    edges: [...edges],
    names,
    omitted,
    isWhole: omitted === 0,
  };
}

function executionOfTrace({ threads, lines, steps }) {
  const edges = lines.flatMap(({ number, text, source, synchronises }) => {
    const origin = source ?? Number(/, from \((\d+)\)/.exec(text)?.[1]);
    const kind = synchronises ? 'synchronises' : 'reads-from';
    return lines[origin - 1] ? [{ kind, from: origin - 1, to: number - 1 }] : [];
  });
  return {
    lanes: lanesOfThreads(threads),
    steps: lines.map((line) => stepOfThread(threads, line)),
    edges,
    names: [],
    omitted: Math.max(steps - lines.length, 0),
  };
}

function executionOfChart({ processes, steps }) {
  const received = new Set(steps.map((step) => step.cause));
  const edges = [];
  const omitted = Math.max(steps.length - kMostChartSteps, 0);
  const all = steps.slice(omitted).map((step, index) => {
    if (step.cause !== null && step.cause >= omitted)
      edges.push({ kind: 'message', from: step.cause - omitted, to: index });
    const isStray = step.kind === 'send' && !received.has(omitted + index);
    if (isStray && step.peer !== null) {
      edges.push({
        kind: step.lost ? 'lost' : 'unreceived',
        from: index,
        to: index,
        lane: step.peer,
      });
    }
    const peer =
      step.peer === null ? '' : ` ${step.kind === 'send' ? 'to' : 'from'} ${processes[step.peer]}`;
    const isMessage = step.kind === 'send' || step.kind === 'receive';
    return {
      lane: step.process,
      number: omitted + index + 1,
      verb: step.kind === 'note' ? '' : step.kind,
      text: isMessage ? step.text + peer : step.text,
      remark: step.lost ? 'lost' : '',
      position: step.position,
      mark: { failure: 'primary', wait: 'secondary', crash: 'secondary' }[step.kind],
    };
  });
  const lanes = processes.map((title) => ({ title, detail: '' }));
  return { lanes, steps: all, edges, names: [], omitted, isWhole: omitted === 0 };
}

// Marks the steps that the finding labels, and keeps those that it cites out of any fold.
function markSteps(execution, finding) {
  const indexOf = (number) => execution.steps.findIndex((step) => number && step.number === number);
  const labelled = finding.labels.map((label) => indexOf(label.story_line));
  labelled.forEach((index, rank) => {
    if (index >= 0) execution.steps[index].mark ??= rank === 0 ? 'primary' : 'secondary';
  });
  const isConflict = ['race', 'use-after-free', 'double-free'].includes(finding.kind);
  if (isConflict && labelled[0] >= 0 && labelled[1] >= 0) {
    execution.steps[labelled[1]].mark = 'primary';
    // A read that races has no one source.
    execution.edges = execution.edges.filter(
      (edge) => edge.kind !== 'plain' || edge.to !== labelled[0],
    );
    execution.edges.push({ kind: 'conflict', from: labelled[1], to: labelled[0] });
  }
  for (const { relation, from, to } of finding.cycle ?? []) {
    const link = { kind: 'cycle', relation, from: indexOf(from), to: indexOf(to) };
    if (link.from < 0 || link.to < 0) continue;
    const isAlongside = (edge) =>
      [edge.from, edge.to].every((end) => end === link.from || end === link.to);
    execution.edges = execution.edges.filter((edge) => edge.kind === 'cycle' || !isAlongside(edge));
    execution.edges.push(link);
    execution.steps[link.to].mark ??= 'secondary';
  }
  const words = [finding.message, ...finding.why, finding.help, ...finding.notes].join(' ');
  const cited = new Set(Array.from(words.matchAll(/\((\d+)\)/g), (match) => Number(match[1])));
  for (const step of execution.steps) step.isCited = Boolean(step.mark) || cited.has(step.number);
  // A stale read is common, and matters only if the report speaks of it.
  execution.edges = execution.edges.filter(
    (edge) =>
      edge.kind !== 'misses' ||
      (execution.steps[edge.from].isCited && execution.steps[edge.to].isCited),
  );
  const first = labelled.find((index) => index >= 0);
  const failure = execution.steps.findIndex((step) => step.mark === 'primary');
  const placed = execution.steps.findLastIndex((step) => step.position && !step.bookkeeping);
  execution.start =
    first ?? [failure, placed, execution.steps.length - 1].find((index) => index >= 0);
}

// The runs of a library's steps within one of the user's calls, as ranges of steps.
function findFolds(steps) {
  const canFold = (step) => !step.isCited && (step.bookkeeping || step.within);
  const isAlike = (one, other) =>
    one.lane === other.lane && placeOf(one.position) === placeOf(other.position);
  const folds = [];
  for (let first = 0, end = 1; first < steps.length; first = end++) {
    const head = steps[first];
    if (!canFold(head)) continue;
    const joins = (step) =>
      isAlike(head, step) || (head.lane === step.lane && head.bookkeeping && step.bookkeeping);
    while (end < steps.length && canFold(steps[end]) && joins(steps[end])) end++;
    if (end - first > 1 || head.bookkeeping) folds.push({ first, end, isOpen: false });
  }
  return folds;
}

// Null if the finding has no steps.
export function executionOf(finding) {
  let execution = executionOfTrace(finding.story);
  if (finding.picture) execution = executionOfPicture(finding.picture, finding.story);
  if (finding.chart) execution = executionOfChart(finding.chart);
  if (execution.steps.length === 0) return null;
  // Each leads forwards, so one pass from the last follows every chain.
  const orderings = execution.edges
    .filter((edge) => ['synchronises', 'thread', 'message'].includes(edge.kind))
    .sort((one, other) => other.to - one.to);
  markSteps(execution, finding);
  return { ...execution, orderings, folds: findFolds(execution.steps) };
}

// Only the numbered steps and their lanes, which brings the ends of a far conflict together. Null
// if that would hide nothing but folds.
export function excerptOf({ lanes, steps, edges, names, omitted }) {
  if (steps.every((step) => step.number || step.bookkeeping)) return null;
  const kept = [...steps.keys()].filter((index) => steps[index].number);
  if (kept.length === 0) return null;
  const places = new Map(kept.map((index, place) => [index, place]));
  const used = [...lanes.keys()].filter((lane) => kept.some((index) => steps[index].lane === lane));
  return {
    lanes: used.map((lane) => lanes[lane]),
    steps: kept.map((index) => ({ ...steps[index], lane: used.indexOf(steps[index].lane) })),
    edges: edges
      .filter(({ from, to }) => places.has(from) && places.has(to))
      .map((edge) => ({ ...edge, from: places.get(edge.from), to: places.get(edge.to) })),
    names,
    omitted: omitted + steps.length - kept.length,
    folds: [],
  };
}

// For each lane, the last step that happens before this one. Only a whole execution tells.
export function pastOf({ lanes, steps, orderings, isWhole }, index) {
  const past = lanes.map(() => -1);
  if (!isWhole) return past;
  past[steps[index].lane] = index;
  for (const { from, to } of orderings) {
    const { lane } = steps[from];
    if (to <= past[steps[to].lane]) past[lane] = Math.max(past[lane], from);
  }
  return past;
}
