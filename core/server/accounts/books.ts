// A released path. New code imports from `./bookkeeping.ts`.
export { beingDeleted, nextDue, readBookkeeping as readBooks } from './bookkeeping.ts';
