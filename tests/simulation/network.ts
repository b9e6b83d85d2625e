import { AppError } from '#ports/errors.ts';
import { demand } from './violation.ts';

export const INJECTED = 'An injected fault.';

/** Nothing is in flight for longer than a function may run. */
const TIMEOUT_MS = 70_000;
/** Far above the longest sweep. A call that goes round in circles would otherwise hang the run, and not fail it. */
const MOST_PORT_CALLS = 5000;
const STALL_STEPS = 4;
const LANDS_LATE = ['payments', 'write'];

const RESOLVED = Promise.resolve();
const injected = () => new AppError('unavailable', INJECTED);

/** Resolves once every promise that can make progress has. */
const settle = () => new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));

/**
 * What lies between the code under test and its ports. Each port call waits there until fast-check's scheduler gives
 * it a turn, and may meet its call's fault.
 */
export function createNetwork(scheduler, clock, count) {
  const inFlight = new Set();
  const outages = new Set();
  let stalled = [];
  let steps = 0;
  let hurrying = false;
  let failure = null;

  /** The code under test would swallow an error thrown through it, so it is kept for the end of the step. */
  function guard(check) {
    try {
      check();
    } catch (error) {
      failure ??= error;
    }
  }

  function start(call, work, onAnswer = () => {}) {
    call.startedAt = clock.now().getTime();
    if (inFlight.size > 0) count('outcome', 'calls overlapped');
    for (const other of inFlight) other.overlapped = call.overlapped = true;
    inFlight.add(call);
    const finish = (answer) => {
      inFlight.delete(call);
      if (!call.crashed) guard(() => onAnswer(answer));
    };
    work().then(
      (result) => finish({ result }),
      (error) => finish({ error }),
    );
  }

  function faultFor(call, port) {
    if (outages.has(port)) return 'outage';
    const { fault } = call;
    if (fault?.port !== port) return null;
    call.portCalls = (call.portCalls ?? 0) + 1;
    return call.portCalls === fault.skip + 1 ? fault.kind : null;
  }

  const stall = () => new Promise((resume) => stalled.push({ until: steps + STALL_STEPS, resume }));

  /** Waits for a turn and fails if the fault comes first. Resolves to what to do once the effect is made. */
  async function depart(call, port, landLate?) {
    call.departures = (call.departures ?? 0) + 1;
    if (call.departures > MOST_PORT_CALLS) {
      guard(() => demand(false, 'Every call ends', call.command));
      call.crashed = true;
    }
    const planned = call.crashed ? null : faultFor(call, port);
    const kind = planned === 'late' && !landLate ? 'before' : planned;
    if (kind) count('fault', `${port}: ${kind}`);
    if (kind === 'stall') await stall();
    // A call that is alone has nothing to interleave with.
    if (!hurrying || inFlight.size > 1 || call.branches) await scheduler.schedule(RESOLVED);
    const strike = () => {
      call.faulted = true;
      // A crashed call reaches no port again, and nobody hears its answer.
      call.crashed ||= kind?.startsWith('crash');
      throw injected();
    };
    if (kind === 'late')
      start({ command: call.command }, () => stall().then(() => scheduler.schedule(RESOLVED).then(landLate)));
    if (call.crashed || ['before', 'crash-before', 'outage', 'late'].includes(kind)) strike();
    return kind?.endsWith('after') ? strike : null;
  }

  async function through(call, port, effect) {
    const loseReply = await depart(call, port, LANDS_LATE.includes(port) ? effect : undefined);
    const result = await effect();
    loseReply?.();
    return result;
  }

  function resume(isDue) {
    const due = stalled.filter(isDue);
    stalled = stalled.filter((each) => !isDue(each));
    for (const each of due) each.resume();
  }

  async function giveTurns(turns) {
    hurrying = turns === Infinity;
    await settle();
    for (let given = 0; given < turns && scheduler.count() > 0; given++) {
      await (hurrying ? scheduler.waitIdle() : scheduler.waitNext(1));
      await settle();
    }
    hurrying = false;
    if (failure) throw failure;
  }

  async function drain() {
    do {
      resume(() => true);
      await giveTurns(Infinity);
    } while (stalled.length > 0);
    demand(inFlight.size === 0, 'Every call ends');
  }

  return {
    start,
    depart,
    through,
    guard,
    drain,
    outages,
    isInFlight: (command) => [...inFlight].some((call) => call.command === command),

    endStep(turns) {
      steps++;
      resume(({ until }) => until <= steps);
      return giveTurns(turns);
    },

    async moveClock(toMs) {
      if ([...inFlight].some(({ startedAt }) => toMs - startedAt > TIMEOUT_MS)) await drain();
      if (inFlight.size > 0) count('outcome', 'time passed during a call');
      clock.set(new Date(toMs));
    },
  };
}
